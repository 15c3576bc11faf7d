"""The `reticent` command.

Each module here defines one subcommand as `command`. They import what they need when they run,
so that `--help` and the server start quickly.
"""

import pkgutil
from importlib import import_module
from typing import Any

import click

from reticent.errors import ReticentError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return [name for name in names if not name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReticentError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reticent")
@click.option(
    "--settings",
    type=click.Path(exists=True, dir_okay=False),
    metavar="FILE.json",
    help="Settings, as one nested object. It may also follow the command.",
)
def main(settings: str | None) -> None:
    """Code completion that knows when to keep quiet."""
