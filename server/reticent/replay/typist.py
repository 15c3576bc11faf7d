"""Invents the keystrokes that turn one version of a file into the next."""

import random
import re
from collections.abc import Iterator, Set
from difflib import SequenceMatcher

from rapidfuzz.distance import Indel, Postfix, Prefix

from reticent.replay.trace import Change, Patch

# A line this much like the one it replaces was edited in place, not typed afresh.
ALIKE = 0.6
# The median seconds before a key, and the spread of their logarithm. These are invented.
IN_WORD_GAP, BETWEEN_WORDS_GAP, GAP_SPREAD = 0.16, 0.35, 0.8
_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'"}
_TOKEN = re.compile(r"\w+|\W")


def type_changes(
    old: str, new: str, moved: Set[str], start: float, chance: random.Random
) -> list[Change]:
    """`moved` holds the stripped lines that were cut elsewhere. Those are pasted."""
    changes: list[Change] = []
    time = start
    for patch in _patches(old, new, moved):
        is_in_word = changes and (changes[-1].patches[0].inserted + patch.inserted).isalnum()
        median = IN_WORD_GAP if is_in_word else BETWEEN_WORDS_GAP
        time += median * chance.lognormvariate(0, GAP_SPREAD)
        changes.append(Change(time, [patch]))
    return changes


def _patches(old: str, new: str, moved: Set[str]) -> Iterator[Patch]:
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]
    offset = 0  # Of the first line that is not yet as it will be.
    for kind, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        was, now = before[i:j], after[k:m]
        if kind == "equal":
            offset += sum(map(len, was)) + len(was)
            continue
        for line in now:
            if was and Indel.normalized_similarity(was[0], line) >= ALIKE:
                yield from _edit_line(offset, was.pop(0), line)
            else:
                yield from _delete_lines(offset, was)
                was = []
                yield from _add_line(offset, line, is_pasted=line.strip() in moved)
            offset += len(line) + 1
        yield from _delete_lines(offset, was)


def _delete_lines(offset: int, lines: list[str]) -> Iterator[Patch]:
    if lines:
        yield Patch(offset, sum(map(len, lines)) + len(lines), "")


def _add_line(offset: int, line: str, *, is_pasted: bool) -> Iterator[Patch]:
    """Enter is pressed at the end of the line above, and the editor indents."""
    code = "" if is_pasted else line.lstrip()
    ready = line.removesuffix(code)
    yield Patch(offset - 1, 0, f"\n{ready}") if offset else Patch(0, 0, f"{ready}\n")
    yield from _keys(offset + len(ready), code)


def _edit_line(offset: int, old: str, new: str) -> Iterator[Patch]:
    was, now = _TOKEN.findall(old), _TOKEN.findall(new)
    head = Prefix.similarity(was, now)
    tail = Postfix.similarity(was[head:], now[head:])
    offset += len("".join(was[:head]))
    if removed := "".join(was[head : len(was) - tail]):
        yield Patch(offset, len(removed), "")
    yield from _keys(offset, "".join(now[head : len(now) - tail]))


def _keys(offset: int, text: str) -> Iterator[Patch]:
    """One key per character. The editor adds closers, which are then typed over."""
    added: list[int] = []
    for index, key in enumerate(text):
        if added and added[-1] == index:
            yield Patch(offset + added.pop(), 1, key)
        elif (closer := _closer_of(text[: added[-1]] if added else text, index)) is not None:
            added.append(closer)
            yield Patch(offset + index, 0, key + text[closer])
        else:
            yield Patch(offset + index, 0, key)


def _closer_of(text: str, opener: int) -> int | None:
    depth = 0
    for index in range(opener + 1, len(text)) if text[opener : opener + 1] in _CLOSERS else ():
        if text[index] == _CLOSERS[text[opener]]:
            if not depth:
                return index
            depth -= 1
        elif text[index] == text[opener]:
            depth += 1
    return None
