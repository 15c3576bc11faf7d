"""Reads the last lines before the cursor, knowing which comment or string they start in."""

import re
from dataclasses import dataclass
from functools import lru_cache

from reticent.text.languages import Language, language_for
from reticent.text.lexer import Opening, Scan, Stack, scan, spans_after
from reticent.text.pause import Pause
from reticent.text.spans import Span

# The first delimiters of a text are enough to tell whether it starts inside a span.
_WITNESS_LINES = 6
_BEFORE_AN_OPENER = re.compile(r"([=(,\[{:+]|\breturn|=>)\s*[a-zA-Z]{0,2}$|^\s*[rRbBfF]{1,2}$")
_AFTER_A_CLOSER = re.compile(r"[),;\]}]|\.\w+\(|\s[%+]\s")


@dataclass(frozen=True)
class Surroundings:
    text: str
    """Whole lines, and then the cursor's line up to the cursor."""
    start: Stack
    """The comments and strings that are open where `text` starts."""
    scan: Scan


def surroundings(pause: Pause, chars: int) -> Surroundings:
    """Read the cursor's line, and the whole lines within `chars` characters above it."""
    language, prefix = language_for(pause.language), pause.prefix
    line_start = len(prefix) - len(pause.line_before)
    start = prefix.find("\n", line_start - chars - 1) + 1 if line_start > chars else 0
    stack: Stack = ()
    if pause.position.line != prefix.count("\n"):
        stack = _open_at_start(language, prefix[:line_start], pause.suffix)
    stack = _spans_after(language, prefix[:start], stack)
    text = prefix[start:]
    return Surroundings(text, stack, scan(language, text, stack, after=pause.line_after))


# The lines above the cursor stay the same while one line is typed.
_spans_after = lru_cache(maxsize=8)(spans_after)


@lru_cache(maxsize=8)
def _open_at_start(language: Language, above: str, below: str) -> Stack:
    """The span that a text cut out of a long file starts in, judging by how it ends."""
    for span in language.spans:
        if span.delimiters and _starts_inside(language, span, span.delimiters, above, below):
            return (Opening(span.delimiters[0], 0, span),)
    return ()


def _starts_inside(
    language: Language, span: Span, delimiters: tuple[str, str], above: str, below: str
) -> bool:
    opener, closer = delimiters
    # Quotes after the cursor say nothing while the user may have left one unclosed before it.
    text = above if closer in above or opener == closer == '"' else above + below
    if (at := text.find(closer)) < 0:
        return False
    if opener != closer:
        line = text[text.rfind("\n", 0, at) + 1 : at + len(closer)]
        is_code = scan(language, line).code.endswith(closer) or not line.rstrip(closer).strip()
        return opener not in text[:at] and (is_code or line.endswith(f" {closer}"))
    votes, sign, witnesses = 0, 1, 0
    while at >= 0 and witnesses < _WITNESS_LINES:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) % (len(text) + 1)
        line = text[start:end].replace(f"\\{closer}", "").replace(f"'{closer}'", "")
        if line.count(closer) % 2 and not line.lstrip().startswith(language.comment):
            before, _, after = line.partition(closer)
            line_above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
            votes += sign * _closes(line_above, before, after)
            sign, witnesses = -sign, witnesses + 1
        at = text.find(closer, end)
    return votes > 0


def _closes(line_above: str, before: str, after: str) -> int:
    """1 if a quote with this around it looks like a closer, -1 if like an opener, else 0."""
    if _AFTER_A_CLOSER.match(after):
        return 1
    if _BEFORE_AN_OPENER.search(before[-20:]):
        return -1
    if after.strip():
        return 0 if before.strip() else -1
    return -1 if not before.strip() and line_above.rstrip().endswith((":", "(", ",")) else 1
