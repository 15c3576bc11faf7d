"""The hidden Markov model's parameters, and what is believed of them before any data."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reticent.review.events import Events, Floats, Response, is_timed


def statistics_of(events: Events) -> Floats:
    """A column for each event: its response, one-hot, then 1, x and x² for a known log dwell x.

    An event's log-likelihood is linear in these, and their weighted sums are all that a fit needs.
    """
    timed = is_timed(events.dwell)
    x = np.log(events.dwell, out=np.zeros(len(events)), where=timed)
    return np.array([*(events.responses == response for response in Response), timed, x, x * x])


@dataclass(frozen=True)
class Model:
    """Every array has one row for each state."""

    initial: Floats
    transitions: Floats
    responses: Floats
    """The paper's θ: the chance of each `Response`."""
    mu: Floats
    """The mean of log dwell."""
    sigma: Floats
    """The standard deviation of log dwell."""

    def __len__(self) -> int:
        return len(self.initial)

    @property
    def free_parameters(self) -> int:
        """K(K − 1) for transitions, K − 1 initial, 2K for responses and 2K for dwell."""
        states = len(self)
        return states * (states - 1) + (states - 1) + 2 * states + 2 * states

    @property
    def mean_dwell(self) -> Floats:
        return np.exp(self.mu + self.sigma**2 / 2)

    @property
    def emission_weights(self) -> Floats:
        """Times `statistics_of` an event, the log-likelihood of its response and log dwell."""
        precision = self.sigma**-2
        constant = -(np.log(2 * np.pi / precision) + self.mu**2 * precision) / 2
        return np.column_stack(
            [np.log(self.responses), constant, self.mu * precision, -precision / 2]
        )

    def only(self, states: list[int]) -> Self:
        """The model that never enters the other states."""
        return type(self)(
            initial=normalised(self.initial[states]),
            transitions=normalised(self.transitions[np.ix_(states, states)]),
            responses=self.responses[states],
            mu=self.mu[states],
            sigma=self.sigma[states],
        )


def normalised(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


# Engaged, skim and rubber-stamp. The mean dwells and the last row of responses are the paper's.
# It gives no more, so the rest are round guesses, with wide spreads of dwell.
_SIGMA = np.full(3, 0.6)
PRIOR = Model(
    initial=np.array([0.5, 0.35, 0.15]),
    transitions=np.array([[0.85, 0.12, 0.03], [0.1, 0.8, 0.1], [0.03, 0.12, 0.85]]),
    responses=np.array([[0.45, 0.25, 0.3], [0.25, 0.6, 0.15], [0.03, 0.94, 0.03]]),
    mu=np.log([6.0, 2.2, 0.9]) - _SIGMA**2 / 2,
    sigma=_SIGMA,
)
