"""Names for fitted states, from what people do in them and never from how fast they do it."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from reticent.review.events import Floats, Response
from reticent.review.model import Model


class State(StrEnum):
    ENGAGED = "engaged"
    SKIM = "skim"
    RUBBER_STAMP = "rubber-stamp"


# These are all shares of suggestions accepted unchanged. The paper's rubber-stamp state has 94%.
RUBBER_STAMP_FROM = 0.8
SKIM_FROM = 0.5
SKIM_FROM_RANGE = (0.35, 0.65)
# States this close differ only in speed, as when some people wait before pressing Tab.
ALIKE = 0.06

# Anyone whose accepts are quicker than their rejects gets a state that holds just the accepts, but
# it comes and goes at random. A real state lasts: its chance of doing so is this much of the way
# from luck to certainty, and this many standard errors above luck.
LEAST_PERSISTENCE = 0.15
LEAST_ERRORS = 2.5
# A state that holds nearly everything has no room to beat luck.
PERVASIVE_SHARE = 0.8


def name_states(model: Model, moves: Floats) -> list[State]:
    """Several states may get one name, and a name may go unused.

    `moves` counts the transitions in the data, from the row's state to the column's.
    """
    unchanged = model.responses[:, Response.ACCEPT]
    stamps = (unchanged >= RUBBER_STAMP_FROM) & (unchanged >= unchanged.max() - ALIKE)
    stamps &= _lasts(stamps, moves)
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
