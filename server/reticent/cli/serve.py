"""`reticent serve`"""

from typing import TYPE_CHECKING

import click

from reticent.cli._options import settings_option

if TYPE_CHECKING:
    from reticent.settings import Settings


@click.command("serve")
@settings_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # LSP clients add it.
def command(settings: "Settings") -> None:
    """Run the language server over stdio."""
    import msgspec

    from reticent.lsp.lifecycle import serve

    serve(msgspec.to_builtins(settings))
