"""Reads the last lines before the cursor, knowing which comment or string they start in."""

import re
from dataclasses import dataclass
from functools import lru_cache

from reticent.text.languages import Language, language_for
from reticent.text.lexer import Opening, Scan, Stack, innermost_span, scan, spans_after
from reticent.text.pause import Pause

# The first delimiters of a text are enough to tell whether it starts inside a span.
_WITNESS_LINES = 6
_BEFORE_AN_OPENER = re.compile(
    r"([=(,\[{:+]|\breturn|=>)\s*[a-zA-Z]{0,2}$|^\s*[rRbBfF]{1,2}$"
    r"|\b(html|css|sql|gql|graphql|raw|dedent|styled\S+)$"
)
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
        stack = _open_at_start(language, prefix[:line_start], pause)
    stack = _spans_after(language, prefix[:start], stack)
    text = prefix[start:]
    return Surroundings(text, stack, scan(language, text, stack, after=pause.line_after))


# The lines above the cursor stay the same while one line is typed.
_spans_after = lru_cache(maxsize=8)(spans_after)


def _open_at_start(language: Language, above: str, pause: Pause) -> Stack:
    """The span that a text cut out of a long file starts in, judging by how it ends."""
    for span in language.spans:
        if not span.delimiters:
            continue
        opener, closer = span.delimiters
        # The lines above are the better witness, since the user isn't in the middle of them.
        text = above if closer in above else pause.prefix + pause.suffix
        starts_inside = _has_odd_quote if opener == closer else _has_lone_closer
        if closer in text and starts_inside(language, text, opener, closer):
            return (Opening(opener, 0, span),)
    return ()


def _has_lone_closer(language: Language, text: str, opener: str, closer: str) -> bool:
    head, _, tail = text.partition(closer)
    line = head[head.rfind("\n") + 1 :] + closer + tail.partition("\n")[0]
    # A pattern such as "**/" also holds a comment's closer.
    is_quoted = closer not in scan(language, line).code and _is_plain_code(language, line)
    return opener not in head + closer[0] and not is_quoted


@lru_cache(maxsize=8)
def _has_odd_quote(language: Language, text: str, opener: str, closer: str) -> bool:
    """Quotes open and close by turns, so each one that stands alone on its line has a vote."""
    votes, sign, witnesses, at = 0, 1, 0, text.find(opener)
    while at >= 0 and witnesses < _WITNESS_LINES:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) % (len(text) + 1)
        line = text[start:end].replace(f"\\{closer}", "")
        if line.count(closer) % 2 and not _is_plain_code(language, line):
            before, _, after = line.partition(closer)
            line_above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
            votes += sign * _closes(line_above, before, after)
            sign, witnesses = -sign, witnesses + 1
        at = text.find(closer, end)
    return votes > 0


def _is_plain_code(language: Language, line: str) -> bool:
    """Whether every comment and string on the line also ends there."""
    result = scan(language, f"{line}\n")
    return not innermost_span(result.stack) and len(line) not in result.strays


def _closes(line_above: str, before: str, after: str) -> int:
    """1 if a quote with this around it looks like a closer, -1 if like an opener, else 0."""
    if _AFTER_A_CLOSER.match(after):
        return 1
    if _BEFORE_AN_OPENER.search(before[-20:]):
        return -1
    if after.strip():
        return 0 if before.strip() else -1
    return -1 if not before.strip() and line_above.rstrip().endswith((":", "(", ",")) else 1
