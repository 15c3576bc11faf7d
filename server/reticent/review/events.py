"""What the review model observes: a response and a dwell for each suggestion, by coding session."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reticent.telemetry.record import Outcome

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# After this long the user was away, not reading.
LONGEST_DWELL_SECONDS = 300.0


class Response(IntEnum):
    """The paper's three outcomes. ACCEPT is an accept that was left unchanged."""

    REJECT = 0
    ACCEPT = 1
    EDIT = 2


# What the user typed out, or never saw, says nothing about how they review.
RESPONSES = {
    Outcome.REJECTED: Response.REJECT,
    Outcome.ACCEPTED: Response.ACCEPT,
    Outcome.PARTIAL: Response.EDIT,
}


def responses_to(outcomes: NDArray[Any], edited: Floats) -> tuple[Indices, Indices]:
    """Which of these records were reviewed, and the response to each that was."""
    responses = np.full(len(outcomes), -1)
    for outcome, response in RESPONSES.items():
        responses[outcomes == outcome.value] = response
    responses[(responses == Response.ACCEPT) & (edited > 0)] = Response.EDIT
    rows = np.flatnonzero(responses >= 0)
    return rows, responses[rows]


@dataclass(frozen=True)
class Events:
    """Coding sessions laid end to end."""

    responses: Indices
    dwell: Floats
    """Seconds. NaN stands for unknown."""
    first: NDArray[np.bool_]
    """Whether the event opens a session."""

    @classmethod
    def by_session(
        cls, people: NDArray[Any], sessions: NDArray[Any], responses: Indices, dwell: Floats
    ) -> tuple[Self, Indices]:
        """Gather rows whose sessions may be interleaved. Also gives the event of each row."""
        numbers: dict[tuple[object, object], int] = {}
        keys = zip(people.tolist(), sessions.tolist(), strict=True)
        session = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
        order = np.argsort(session, kind="stable")
        first = np.diff(session[order], prepend=-1) > 0
        return cls(responses[order], dwell[order], first), np.argsort(order)

    def __len__(self) -> int:
        return len(self.responses)

    @property
    def timed(self) -> NDArray[np.bool_]:
        """The events with a usable dwell. Zero is what tools write when they measured none."""
        return (self.dwell > 0) & (self.dwell <= LONGEST_DWELL_SECONDS)

    @property
    def positions(self) -> Indices:
        """Each event's place in its session, from 0."""
        index = np.arange(len(self))
        return index - np.maximum.accumulate(np.where(self.first, index, 0))

    def sample(self, size: int, stretches: int = 100) -> Self:
        """About `size` events, in unbroken stretches from all over the data."""
        if len(self) <= size:
            return self
        length = size // stretches
        starts = np.linspace(0, len(self) - length, stretches, dtype=np.intp)
        kept = (starts[:, None] + np.arange(length)).ravel()
        first = self.first[kept]
        first[::length] = True
        return type(self)(self.responses[kept], self.dwell[kept], first)
