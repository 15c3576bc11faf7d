"""What the user does besides typing: commands, and the extension's optional hints."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types

from reticent.engine import Answer
from reticent.lsp.completion import ACCEPTED
from reticent.lsp.server import Server
from reticent.lsp.status import problems
from reticent.lsp.sync import follow_accepts


def accepted(ls: Server, *arguments: str) -> None:
    workbench, engine = ls.workbench, ls.workbench.engine
    now = workbench.clock()
    offer = workbench.outcomes.confirm_accept(arguments[0], now) if arguments else None
    document = offer and ls.documents.open.get(offer.pause.uri)
    is_automatic = not ls.is_paused and workbench.settings.gate.mode != "manual"
    if engine and offer and document and is_automatic:
        engine.drafter.prefetch(ls.documents.pause_at(document, offer.span.end, now))
    follow_accepts(ls)


def pause(ls: Server, *arguments: float | None) -> None:
    """For so many seconds, or until resumed."""
    ls.schedule("resume", arguments[0] if arguments else None, partial(resume, ls))
    ls.is_paused = True
    ls.abandon_request()
    ls.workbench.outcomes.interrupt(ls.workbench.clock())
    ls.report()


def resume(ls: Server) -> None:
    ls.is_paused = False
    ls.report()


def explain(ls: Server) -> list[str]:
    ruling = ls.workbench.engine.last.ruling if ls.workbench.engine else None
    return ruling.reasons() if ruling else []


def show_context(ls: Server, *arguments: Any) -> str:
    """The arguments are a document's URI and a position in it."""
    match ls.workbench.engine, arguments:
        case None, _:
            return " ".join(problems(ls.workbench, ls.remote))
        case engine, (str(uri), {"line": int(line), "character": int(character)}) if (
            engine and uri in ls.documents.open and min(line, character) >= 0
        ):
            document = ls.documents.open[uri]
            position = ls.documents.position(document, types.Position(line, character))
            return engine.context_at(ls.documents.pause_at(document, position, 0.0))
    return "Put the cursor in a document that is open in Reticent, and ask again."


def hint(ls: Server, params: Any) -> None:
    outcomes, now = ls.workbench.outcomes, ls.workbench.clock()
    ls.abandon_request()
    match params.kind:
        case "escape":
            outcomes.dismiss(now)
        case "cursor" if _is_along_the_suggestion(ls, params):
            return
        case "cursor":
            outcomes.pass_over(now)
        case _:
            outcomes.interrupt(now)
    if ls.workbench.engine:
        ls.workbench.engine.last = Answer()
    follow_accepts(ls)


def _is_along_the_suggestion(ls: Server, params: Any) -> bool:
    """As when an arrow key passes a closer that the editor added."""
    shown, place = ls.workbench.outcomes.shown, getattr(params, "position", None)
    document = ls.documents.open.get(getattr(params, "uri", ""))
    if not (shown and document and place):
        return False
    position = ls.documents.position(document, types.Position(place.line, place.character))
    return shown.remainder_at(ls.documents.pause_at(document, position, 0.0)) is not None


COMMANDS: dict[str, Callable[..., object]] = {
    ACCEPTED: accepted,
    "reticent.server.pause": pause,
    "reticent.server.resume": resume,
    "reticent.server.explain": explain,
    "reticent.server.showContext": show_context,
}
