"""Is it learning?"""

import math
from dataclasses import dataclass
from datetime import datetime
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from reticent.report.charts import Series, trend
from reticent.report.markup import counted, figure, percent, section, tag
from reticent.report.periods import day_name
from reticent.telemetry.promises import held_back, stand_in_weights
from reticent.telemetry.table import Table

# With fewer verdicts in a stretch, its AUC is uncertain by more than a tenth.
LEAST_VERDICTS = 100
MOST_STRETCHES = 10
# A change is called one when it is this many standard errors.
CLEAR = 2.0


@dataclass(frozen=True)
class Ranking:
    """How often a taken suggestion scored above a rejected one: the AUC."""

    auc: float
    error: float


def ranking(scores: NDArray[np.float64], positive: np.ndarray, weights: np.ndarray) -> Ranking:
    """The standard error is DeLong's, with weights."""
    if positive.all() or not positive.any():
        return Ranking(math.nan, math.nan)
    _, rank = np.unique(scores, return_inverse=True)
    taken, rejected = (weights * side / weights[side].sum() for side in (positive, ~positive))

    def share_below(shares: np.ndarray) -> np.ndarray:
        at_rank = np.bincount(rank, shares)
        return np.asarray(at_rank.cumsum() - at_rank / 2)[rank]

    beats, beaten_by = share_below(rejected), 1 - share_below(taken)
    auc = float(taken @ beats)
    influence = taken * (beats - auc) + rejected * (beaten_by - auc)
    return Ranking(auc, float(np.linalg.norm(influence)))


def learning_section(table: Table) -> Element:
    question = "Is it learning?"
    # Sources differ in how hard they are to judge, so a change of model is not progress.
    source = table["source"][-1]
    table = table.take(table["source"] == source)
    rows = np.flatnonzero((stand_in_weights(table) > 0) & table.seen & np.isfinite(table["p2"]))
    if len(rows) < 2 * LEAST_VERDICTS:
        answer = (
            f"Too early to say. It takes {2 * LEAST_VERDICTS} verdicts on gated suggestions from "
            f"{source} to see a trend, and there are {len(rows):,} so far."
        )
        return section("learning", question, answer)

    firsts = [part[0] for part in np.array_split(rows, _stretches(len(rows)))]
    stretches = [table.take(part) for part in np.split(np.arange(len(table)), firsts[1:])]
    rankings, gated, ungated = zip(*map(_measured, stretches), strict=True)
    starts = [datetime.fromtimestamp(table["time"][first]) for first in firsts]
    one_day = starts[0].date() == starts[-1].date()
    labels = [f"{start.hour}:{start:%M}" if one_day else day_name(start) for start in starts]

    aucs = [each.auc for each in rankings]
    skill = [Series("taken ranked above rejected (AUC)", "main", aucs)]
    taken = [Series("with the gate", "good", gated), Series("without it", "quiet", ungated)]
    return section(
        "learning",
        question,
        _answer(rankings[0], rankings[-1]),
        tag(
            "div.pair",
            figure("How well it tells them apart", trend(labels, skill, 0.5, 1))
            if not np.isnan(aucs).all()
            else None,
            figure("Share of suggestions that you take", trend(labels, taken, 0, 1)),
        ),
        tag(
            "p.note",
            "Each score was recorded before you answered, so the gate had not seen these verdicts. "
            f"This covers {counted(len(set(table['gate']) - {''}), 'version')} of the gate for "
            f"{source}.",
        ),
    )


def _stretches(verdicts: int) -> int:
    return min(MOST_STRETCHES, verdicts // LEAST_VERDICTS)


def _measured(table: Table) -> tuple[Ranking, float, float]:
    """The ranking, and the share taken of what was shown and of all that could have been."""
    weights, positive = stand_in_weights(table) * table.seen, table.positive
    scored = (weights > 0) & np.isfinite(table["p2"])
    shown = (weights > 0) & ~held_back(table)
    return (
        ranking(table["p2"][scored], positive[scored], weights[scored]),
        float(positive[shown].mean()) if shown.any() else math.nan,
        float(np.average(positive, weights=weights)),
    )


def _answer(first: Ranking, last: Ranking) -> str:
    if math.isnan(first.auc + last.auc):
        return "Too early to say. It needs both taken and rejected suggestions to compare."
    skill = f"ranks a suggestion you take above one you reject {percent(last.auc)} of the time"
    change = last.auc - first.auc
    if abs(change) <= CLEAR * math.hypot(first.error, last.error):
        return f"No clear change yet. The gate {skill}, against {percent(first.auc)} at first."
    if change > 0:
        return f"Yes. The gate now {skill}, up from {percent(first.auc)}."
    return f"Not lately. The gate now {skill}, down from {percent(first.auc)}."
