"""The operating points that a gate file offers, from which the user's promises pick one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from reticent.gate.second_chance import at_stake
from reticent.gate.thresholds import OperatingPoint, Thresholds, choose
from reticent.gate.utility import TYPICAL, Times, break_even, seconds_saved
from reticent.learn.search import Floats, Goal, Scored, Search
from reticent.settings import GateSettings

CONFIDENCE = 0.9
"""Of the one-sided bound on the characters lost."""
RESAMPLES = 500
PRECISIONS = (0.0, 0.7, 0.8, 0.85, 0.9, 0.91, 0.92, 0.95, 0.98)
LOSSES = (*np.arange(0, 0.1, 0.01), 0.12, 0.14, 0.16, 0.18, 0.2, 0.25, 0.3, 0.4, 0.5, 1.0)
"""The goals searched. They are finest where the default promises bind."""
STEP1, STEP2 = 0.1, 0.03
"""Each stage's scores are rounded to this on a log scale: finer differences only cost time."""
JOINT_ROWS = 1_000
"""With fewer, R is fixed at 0. Three free thresholds fit the noise, and on unseen programmers of
the Copilot study they broke the first promise, where one threshold kept it."""
HALFWAY_ROWS = 5_000
"""With this many, following P* halfway is tried too. Following it wholly hides short accepts,
which strains the first promise, and ignoring it hides long ones, which strains the second."""
MIN_HIDDEN = 20
"""Among fewer rows, nine rejections in ten turn up by chance."""
UNKNOWN_SOURCE_CAUTION = 2.0
"""A gate transfers poorly, so for an unknown source it is assumed to lose this much more."""


@dataclass(frozen=True)
class Trial:
    """One source's suggestions, with scores from models that never saw their group."""

    p1: Floats
    p2: Floats
    accepted: NDArray[np.bool_]
    weights: Floats
    chars: Floats
    taken: Floats
    groups: NDArray[np.intp]
    """People, or one person's sessions."""
    second_chances: bool = False

    def take(self, rows: NDArray[Any]) -> Self:
        columns = (getattr(self, name)[rows] for name in list(self.__dataclass_fields__)[:-1])
        return replace(type(self)(*columns), second_chances=self.second_chances)

    def held_back(self, thresholds: Thresholds) -> NDArray[np.bool_]:
        return thresholds.holds_back(self.p1, self.p2, self.chars)

    def measure(self, thresholds: Thresholds, hiding_weight: float) -> OperatingPoint:
        hidden = self.held_back(thresholds)
        weight = self.weights @ hidden
        share = weight / self.weights.sum()
        skipped = self.weights @ thresholds.skips(self.p1) / self.weights.sum()
        rejected = (self.weights * ~self.accepted) @ hidden / weight if weight else 1.0
        objective = hiding_weight * share + (1 - hiding_weight) * skipped
        numbers = (objective, share, rejected, self._loss_bound(hidden))
        return OperatingPoint(thresholds, *(round(float(number), 6) for number in numbers))

    def seconds_gained(self, hidden: NDArray[np.bool_], times: Times = TYPICAL) -> float:
        """For each suggestion, over showing everything, by Proposition 1."""
        worth = seconds_saved(self.chars, self.taken / self.chars, times=times)
        return -float(np.average(worth * hidden, weights=self.weights))

    def _loss_bound(self, hidden: NDArray[np.bool_]) -> float:
        taken = self.weights * self.taken
        stakes = self.weights * at_stake(self.taken, self.second_chances)
        # One more typical accept is counted as lost. Without it, resampling a handful of rows
        # in which nothing was lost would prove that nothing ever is.
        doubt = max(stakes.sum() / max(self.accepted.sum(), 1), 1.0)
        lost = self._resamples @ np.bincount(self.groups, stakes * hidden) + doubt
        total = self._resamples @ np.bincount(self.groups, taken * ~hidden) + lost
        return float(np.quantile(lost / total, CONFIDENCE))

    @cached_property
    def _resamples(self) -> Floats:
        """How often each group is drawn, in each resample.

        Drawing half as many doubles the variance: the promise must hold for new people, whose
        luck adds to that of the people it was measured on.
        """
        present = np.bincount(self.groups) > 0
        drawn = (present.sum() + 1) // 2
        draws = np.random.default_rng(0).multinomial(drawn, present / present.sum(), RESAMPLES)
        return np.asarray(draws * (present.sum() / drawn))


def frontier_of(trial: Trial, hiding_weight: float) -> tuple[OperatingPoint, ...]:
    """With constant thresholds, unless those that follow P* both hide more and save more time."""
    routed = 0.0 if len(trial.p1) < JOINT_ROWS else None
    powers = (0.0, 1.0) if len(trial.p1) < HALFWAY_ROWS else (0.0, 0.5, 1.0)
    constant, *by_length = (
        _undominated(
            trial.measure(each, hiding_weight)
            for each in found
            if trial.held_back(each).sum() >= MIN_HIDDEN
        )
        for found in (candidates(trial, hiding_weight, kind, routed) for kind in powers)
    )

    def merits(frontier: tuple[OperatingPoint, ...]) -> Floats:
        if not (point := choose(frontier, GateSettings())):
            return np.zeros(2)
        return np.array([point.objective, trial.seconds_gained(trial.held_back(point.thresholds))])

    better = (each for each in by_length if (merits(each) > merits(constant)).all())
    return max(better, key=lambda each: merits(each)[0], default=constant)


def cautious_frontier(trials: list[Trial]) -> tuple[OperatingPoint, ...]:
    """For a source that training never saw: no skips, and the worst of what each source shows."""
    points = []
    for t2 in expit(np.arange(-5, 0, STEP1)):
        each = [trial.measure(Thresholds(t2=round(float(t2), 4)), 1.0) for trial in trials]
        hidden = round(float(np.mean([point.hidden for point in each])), 6)
        rejected = min(point.rejected for point in each)
        lost = min(UNKNOWN_SOURCE_CAUTION * max(point.lost for point in each), 1.0)
        points.append(OperatingPoint(each[0].thresholds, hidden, hidden, rejected, lost))
    return _undominated(points)


def candidates(
    trial: Trial, hiding_weight: float, by_length: float, routed: float | None
) -> Iterator[Thresholds]:
    """The optimal thresholds for each of a ladder of goals."""
    cells = _cells(trial, trial.p2 / break_even(trial.chars) ** by_length)
    search = Search(cells)
    met: list[tuple[Goal, Goal]] = []
    for goal in (Goal(p, loss, hiding_weight, routed) for p in PRECISIONS for loss in LOSSES[::-1]):
        # An optimum also answers each stricter goal that it happens to meet.
        if any(_is_within(reached, goal) and _is_within(goal, asked) for asked, reached in met):
            continue
        thresholds = search.best(goal)
        hidden = thresholds.holds_back(cells.p1, cells.p2, cells.weights)
        weights = cells.weights * hidden
        rejected = float(weights @ ~cells.accepted / weights.sum()) if hidden.any() else 1.0
        met.append((goal, Goal(rejected, float(cells.taken @ hidden / max(cells.taken.sum(), 1)))))
        yield replace(thresholds, by_length=by_length)


def _is_within(strict: Goal, loose: Goal) -> bool:
    return strict.min_rejected >= loose.min_rejected and strict.max_lost <= loose.max_lost


def _cells(trial: Trial, score2: Floats) -> Scored:
    """Rows merged by their rounded scores, so that a million search as fast as a thousand."""
    level1 = np.rint(logit(trial.p1) / STEP1).astype(np.int64)
    level2 = np.rint(np.log(score2) / STEP2).astype(np.int64)
    keys = ((level1 - level1.min()) * (np.ptp(level2) + 1) + level2 - level2.min()) * 2
    _, first, cells = np.unique(keys + trial.accepted, return_index=True, return_inverse=True)
    stakes = at_stake(trial.taken, trial.second_chances)
    return Scored(
        p1=expit(level1[first] * STEP1),
        p2=np.exp(level2[first] * STEP2),
        accepted=trial.accepted[first],
        weights=np.bincount(cells, trial.weights).astype(np.float64),
        taken=np.bincount(cells, trial.weights * stakes).astype(np.float64),
    )


def _undominated(points: Iterable[OperatingPoint]) -> tuple[OperatingPoint, ...]:
    """The points that hide something, and that some pair of promises would pick."""
    kept: list[OperatingPoint] = []
    for point in sorted(points, key=lambda point: (-point.objective, point.lost)):
        beaten = any(each.rejected >= point.rejected and each.lost <= point.lost for each in kept)
        if point.hidden and not beaten:
            kept.append(point)
    return tuple(kept)
