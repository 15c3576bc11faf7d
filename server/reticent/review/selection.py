"""How many states the events support: by BIC, or with few events by leaning on the prior."""

import math
from dataclasses import replace

import numpy as np

from reticent.review.baum_welch import Fit, Prior, baum_welch
from reticent.review.events import Events, Response, is_timed
from reticent.review.inference import Lanes
from reticent.review.model import PRIOR, Model, normalised

# Below this, BIC often can't afford a state that is really there.
ENOUGH_EVENTS = 3_000
# One more than there are names, so that a state that comes at two speeds can split.
MOST_STATES = 4
# Restarts are compared on a sample and after a few iterations. Only the best one goes on.
RESTARTS = 3
TRIAL_EVENTS = 10_000
TRIAL_ITERATIONS = 12


def fit_by_size(events: Events) -> list[Fit]:
    """The best model that was found with each number of states, from one up."""
    everything, sample = Lanes(events), Lanes(events.sample(TRIAL_EVENTS))
    random = np.random.default_rng(0)
    fits = []
    for states in range(1, MOST_STATES + 1):
        starts = _starts(events, states, random)
        # Only enough to keep every probability above zero.
        prior = Prior(starts[0], events=0.5, dwells=0.1)
        trials = [baum_welch(start, sample, prior, TRIAL_ITERATIONS) for start in starts]
        best = max(trials, key=lambda trial: trial.log_likelihood)
        settled = baum_welch(best.model, sample, prior)
        fits.append(baum_welch(settled.model, everything, prior))
    return fits


def fit_with_prior(events: Events) -> Fit:
    """The prior, adapted. It keeps a skim or rubber-stamp state only if the events call for it."""
    lanes = Lanes(events)
    # The prior all but fixes a state's other parameters, so it is charged only for its dwell.
    price = math.log(len(events))
    fits = [_adapted(PRIOR.only(states), lanes) for states in ([0, 1], [0, 2], [0, 1, 2])]
    return max(fits, key=lambda fit: fit.log_likelihood - price * len(fit.model))


def _adapted(model: Model, lanes: Lanes) -> Fit:
    # People differ most in speed, so the prior says least about that, and starts vary it.
    prior = Prior(model, events=15, dwells=1)
    speeds = [model.mu, np.full(len(model), model.mu.mean()), np.roll(model.mu, -1)]
    fits = [baum_welch(replace(model, mu=mu), lanes, prior) for mu in speeds]
    return max(fits, key=lambda fit: fit.log_likelihood)


def _starts(events: Events, states: int, random: np.random.Generator) -> list[Model]:
    """Lasting states that range from careful to careless, with speeds in several orders."""
    timed = np.log(events.dwell[is_timed(events.dwell)])
    log_dwell = timed if len(timed) else PRIOR.mu
    levels = np.linspace(0, 1, 2 * states + 1)[1::2]
    unchanged = 0.1 + levels
    responses = np.tile(1.1 - unchanged[:, None], len(Response)) / 2
    responses[:, Response.ACCEPT] = unchanged
    slow_to_fast = Model(
        initial=np.full(states, 1 / states),
        transitions=normalised(4 * states * np.eye(states) + 1),
        responses=normalised(responses),
        mu=np.quantile(log_dwell, levels[::-1]),
        sigma=np.full(states, max(log_dwell.std(), PRIOR.sigma[0]) / np.sqrt(states)),
    )
    shuffled = (random.permutation(slow_to_fast.mu) for _ in range(RESTARTS - 2))
    speeds = [slow_to_fast.mu, np.full(states, log_dwell.mean()), *shuffled]
    return [replace(slow_to_fast, mu=mu) for mu in speeds]
