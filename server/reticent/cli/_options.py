"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reticent.errors import ReticentError

if TYPE_CHECKING:
    from reticent.settings import Settings

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


def _read_settings(context: click.Context, _: click.Parameter, path: Path | None) -> "Settings":
    import json

    from reticent.settings import parse_settings

    file = path or context.find_root().params["settings"]
    try:
        raw = json.loads(Path(file).read_bytes()) if file else None
    except ValueError as error:
        raise ReticentError(f"{file} is not JSON: {error}.") from error
    settings, mistakes = parse_settings(raw)
    for mistake in mistakes:
        if mistake.blocks_completions:
            raise ReticentError(str(mistake))
        click.echo(mistake, err=True)
    return settings


settings_option = click.option(
    "--settings",
    type=INPUT_FILE,
    metavar="FILE.json",
    callback=_read_settings,
    help="Settings, as one nested object.",
)
