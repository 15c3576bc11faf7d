"""How much of what a gate hides is really lost, when it is offered again a keystroke later.

The workspace generator proposes text that the user is about to type anyway. If that is hidden, they
type a character or two, the match grows, and the rest is shown. Adding up the lengths of hidden
suggestions counts all of it as lost, and counts it again at each keystroke.
"""

from collections.abc import Iterable

from reticent.gate.utility import Amount
from reticent.telemetry.record import WORKSPACE

LEAST_LOST = 0.35
"""Of the characters hidden, by a gate that hides few. Replay of the tuning repositories loses
about a fifth, and the rest is margin."""


def gets_second_chances(sources: Iterable[str]) -> bool:
    """People take from a language model what they would never have typed, so it gets none."""
    return set(sources) == {WORKSPACE}


def lost_share(hidden_share: Amount, second_chances: bool) -> Amount:
    """The more a gate hides, the likelier it hides the second chance too. At 1, all is lost."""
    if not second_chances:
        return hidden_share
    return hidden_share * (LEAST_LOST + (1 - LEAST_LOST) * hidden_share)
