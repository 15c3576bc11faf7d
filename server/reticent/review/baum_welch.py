"""Baum-Welch, with a prior that enters as imagined events."""

import math
from dataclasses import dataclass

import numpy as np

from reticent.review.events import Response
from reticent.review.inference import Expectations, Lanes, expectations
from reticent.review.model import Model, normalised

# Without a floor, a state collapses onto one repeated dwell and the likelihood has no maximum.
NARROWEST_SIGMA = 0.1
MOST_ITERATIONS = 200
# In log-likelihood for each event. The estimates have settled to about 1% by then.
CONVERGED_GAIN = 1e-5


@dataclass(frozen=True)
class Prior:
    model: Model
    events: float
    """How many events in each state its transitions and responses are worth."""
    dwells: float
    """How many dwells in each state it is worth."""


@dataclass(frozen=True)
class Fit:
    model: Model
    log_likelihood: float
    events: int

    @property
    def bic(self) -> float:
        return self.model.free_parameters * math.log(self.events) - 2 * self.log_likelihood


def baum_welch(model: Model, lanes: Lanes, prior: Prior, iterations: int = MOST_ITERATIONS) -> Fit:
    """Improve `model` until it stops changing the likelihood."""
    expected = expectations(model, lanes)
    for _ in range(iterations):
        model = maximise(expected, prior)
        before, expected = expected, expectations(model, lanes)
        if abs(expected.log_likelihood - before.log_likelihood) < CONVERGED_GAIN * lanes.events:
            break
    return Fit(model, expected.log_likelihood, lanes.events)


def maximise(expected: Expectations, prior: Prior) -> Model:
    """The M-step."""
    believed = prior.model
    responses, moments = np.split(expected.statistics, [len(Response)], axis=1)
    imagined = np.array([np.ones(len(believed)), believed.mu, believed.mu**2 + believed.sigma**2])
    count, total, squares = moments.T + prior.dwells * imagined
    mu = total / count
    return Model(
        initial=normalised(expected.initial + prior.events * believed.initial),
        transitions=normalised(expected.transitions + prior.events * believed.transitions),
        responses=normalised(responses + prior.events * believed.responses),
        mu=mu,
        sigma=np.sqrt(np.maximum(squares / count - mu**2, NARROWEST_SIGMA**2)),
    )
