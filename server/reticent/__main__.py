"""`python -m reticent`, the same as the `reticent` command."""

from reticent.cli import main

main(prog_name="reticent")
