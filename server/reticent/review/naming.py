"""Names for fitted states, from what people do in them and never from how fast they do it."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from reticent.review.events import Floats, Response
from reticent.review.inference import Expectations
from reticent.review.model import Model


class State(StrEnum):
    ENGAGED = "engaged"
    SKIM = "skim"
    RUBBER_STAMP = "rubber-stamp"


# These are all shares of suggestions accepted unchanged. The paper's rubber-stamp state has 94%.
RUBBER_STAMP_FROM = 0.83
# A state with two distinct levels of care above it can hardly be the middle one, and needs less.
THIRD_LEVEL_FROM = 0.77
DISTINCT = 0.1
SKIM_FROM = 0.5
SKIM_FROM_RANGE = (0.25, 0.65)
# States this close differ only in speed, as when some people wait before pressing Tab.
ALIKE = 0.04

# Fewer accepts than this are no habit, and the prior alone would be naming them.
FEWEST_STAMPS = 8

# Anyone whose accepts are quicker than their rejects gets a state that holds just the accepts, but
# it comes and goes at random. A real state lasts: its chance of doing so is this much of the way
# from luck to certainty, and this many standard errors above luck.
LEAST_PERSISTENCE = 0.15
LEAST_ERRORS = 2.5
# A state that holds nearly everything has no room to beat luck.
PERVASIVE_SHARE = 0.8


def name_states(model: Model, expected: Expectations) -> list[State]:
    """Several states may get one name, and a name may go unused."""
    unchanged = model.responses[:, Response.ACCEPT]
    levels = 1 + np.count_nonzero(np.diff(np.sort(unchanged)) > DISTINCT)
    stamp_from = THIRD_LEVEL_FROM if levels >= len(State) else RUBBER_STAMP_FROM
    stamps = unchanged >= max(stamp_from, unchanged.max() - ALIKE)
    stamps &= expected.statistics[stamps, Response.ACCEPT].sum() >= FEWEST_STAMPS
    stamps &= _lasts(stamps, expected.transitions)
    skim_from = _skim_from(unchanged[~stamps])
    return [
        State.RUBBER_STAMP if stamp else State.SKIM if share > skim_from else State.ENGAGED
        for stamp, share in zip(stamps, unchanged, strict=True)
    ]


def _lasts(states: NDArray[np.bool_], moves: Floats) -> bool:
    """Whether these states, taken as one, come in runs."""
    visits = moves[states].sum()
    if visits >= PERVASIVE_SHARE * moves.sum():
        return True
    luck = visits / moves.sum()
    surplus = moves[np.ix_(states, states)].sum() - visits * luck
    error = np.sqrt(visits * luck) * (1 - luck)
    return bool(surplus > max(LEAST_PERSISTENCE * visits * (1 - luck), LEAST_ERRORS * error))


def _skim_from(unchanged: Floats) -> float:
    """The usual boundary, moved if need be to part the most careful state from the least."""
    if len(unchanged) < 2 or np.ptp(unchanged) < ALIKE:
        return SKIM_FROM
    margin = np.ptp(unchanged) / 4
    parting = np.clip(SKIM_FROM, unchanged.min() + margin, unchanged.max() - margin)
    return float(np.clip(parting, *SKIM_FROM_RANGE))
