"""Names for fitted states, from what people do in them and never from how fast they do it."""

from enum import StrEnum

import numpy as np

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

# How much of the way from chance to certainty a state's odds of lasting must be. Anyone whose
# accepts are quicker than their rejects gets a state that holds just the accepts, but it comes
# and goes at random.
LEAST_PERSISTENCE = 0.15
# A state that holds nearly everything has no room to last longer than chance.
PERVASIVE_SHARE = 0.9


def name_states(model: Model, shares: Floats) -> list[State]:
    """Several states may get one name, and a name may go unused.

    `shares` is each state's share of the events.
    """
    unchanged = model.responses[:, Response.ACCEPT]
    stamps = (unchanged >= RUBBER_STAMP_FROM) & (unchanged >= unchanged.max() - ALIKE)
    if stamps.any() and not _persists(model, shares * stamps):
        stamps[:] = False
    skim_from = _skim_from(unchanged[~stamps])
    return [
        State.RUBBER_STAMP if stamp else State.SKIM if share > skim_from else State.ENGAGED
        for stamp, share in zip(stamps, unchanged, strict=True)
    ]


def _persists(model: Model, shares: Floats) -> bool:
    """Whether the states with a share above zero, taken as one, come in runs."""
    share = shares.sum()
    stays = shares @ model.transitions @ (shares > 0)
    chance_of_lasting = share + LEAST_PERSISTENCE * (1 - share)
    return bool(share > PERVASIVE_SHARE or stays > share * chance_of_lasting)


def _skim_from(unchanged: Floats) -> float:
    """Halfway between the most and the least careful of these states, if they differ."""
    if len(unchanged) < 2 or np.ptp(unchanged) < ALIKE:
        return SKIM_FROM
    return float(np.clip((unchanged.min() + unchanged.max()) / 2, *SKIM_FROM_RANGE))
