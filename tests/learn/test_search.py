from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reticent.gate.thresholds import Thresholds, entropy
from reticent.learn.search import Goal, Scored, Search

# Few values, so that ties are common, and so are pairs of equal entropy.
SCORES = st.sampled_from([1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4, 7 / 8])
ROWS = st.lists(
    st.tuples(SCORES, SCORES, st.booleans(), st.sampled_from([1.0, 4.0]), st.integers(1, 9)),
    min_size=1,
    max_size=30,
)
GOALS = st.builds(
    Goal,
    min_rejected=st.sampled_from([0.0, 0.5, 0.6, 0.75, 0.9, 1.0]),
    max_lost=st.sampled_from([0.0, 0.1, 0.3, 0.6, 1.0]),
    hiding_weight=st.sampled_from([0.0, 0.5, 0.9, 1.0]),
    routed=st.sampled_from([None, None, None, 0.0, 0.4, 1.0]),
)


def value(rows, goal, thresholds):
    """Equation 5, or -1 if a promise is broken."""
    routed = entropy(rows.p1) <= thresholds.tr
    hidden = np.where(routed, rows.p1 < thresholds.t1, rows.p2 < thresholds.t2)
    weight, rejected = rows.weights @ hidden, rows.weights @ (hidden & ~rows.accepted)
    if rejected < goal.min_rejected * weight - 1e-9:
        return -1
    if rows.taken @ hidden > goal.max_lost * rows.taken.sum() + 1e-9:
        return -1
    return goal.hiding_weight * weight + (1 - goal.hiding_weight) * rows.weights @ (hidden & routed)


def brute_force(rows, goal):
    routers = [0, *np.unique(entropy(rows.p1))]
    if goal.routed is not None:
        shares = [np.average(entropy(rows.p1) <= tr, weights=rows.weights) for tr in routers]
        routers = [routers[np.abs(np.subtract(shares, goal.routed)).argmin()]]
    every = product([*set(rows.p1), 1], [*set(rows.p2), 1], routers)
    return max(value(rows, goal, Thresholds(*each)) for each in every)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(ROWS, GOALS)
def test_finds_the_optimum_that_brute_force_finds(listed, goal):
    p1, p2, accepted, weights, chars = map(np.array, zip(*listed, strict=True))
    rows = Scored(p1, p2, accepted, weights, weights * chars * accepted)
    assert value(rows, goal, Search(rows).best(goal)) == pytest.approx(brute_force(rows, goal))


@pytest.mark.parametrize("seed", range(6))
def test_is_exact_when_every_score_is_distinct_and_both_promises_bind(seed):
    random = np.random.default_rng(seed)
    p1, p2 = random.random((2, 20))
    accepted = random.random(20) < (p1 + p2) / 3
    rows = Scored(p1, p2, accepted, np.ones(20), accepted * random.integers(1, 30, 20) * 1.0)
    goal = Goal(min_rejected=0.75, max_lost=0.35, hiding_weight=0.7)
    assert value(rows, goal, Search(rows).best(goal)) == pytest.approx(brute_force(rows, goal))
