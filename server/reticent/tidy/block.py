"""Decides whether the syntax at the cursor calls for a whole block."""

from reticent.text.pause import Pause
from reticent.text.syntax import Place, syntax_at


def wants_block(pause: Pause) -> bool:
    return syntax_at(pause).place is Place.BLOCK_START and not pause.line_after.strip()
