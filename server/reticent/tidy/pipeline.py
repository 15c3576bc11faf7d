"""Turns a model's raw output into a suggestion."""

from reticent.text.pause import Pause
from reticent.text.suggestion import Suggestion


def is_finished(pause: Pause, raw: str, block: bool) -> bool:
    return ("\n\n" if block else "\n") in raw.lstrip()


def tidy(pause: Pause, raw: str, block: bool) -> Suggestion | None:
    start = len(raw) - len(raw.lstrip())
    text = (raw[:start] + raw[start:].partition("\n\n" if block else "\n")[0]).rstrip()
    return Suggestion(text) if text else None
