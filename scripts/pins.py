"""Pins the dependencies in `pyproject.toml`, for every platform at once.

Pins that still fit are kept. `python -m scripts.pins --upgrade` moves them to the newest releases.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "requirements" / "runtime.txt"
DEV = ROOT / "requirements" / "dev.txt"


def pin(output: Path, *options: str | Path) -> None:
    command = "-m uv pip compile pyproject.toml --quiet --universal --no-header --no-annotate"
    subprocess.run(
        [sys.executable, *command.split(), "--python-version=3.11", "-o", output, *options],
        cwd=ROOT,
        check=True,
    )


if __name__ == "__main__":
    pin(RUNTIME, "--generate-hashes", *sys.argv[1:])
    pin(DEV, "--group=dev", "--constraints", RUNTIME, *sys.argv[1:])
