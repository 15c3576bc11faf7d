"""The gate paper's cascade: decide from the code alone when that is sure, else from both."""

from collections.abc import Mapping
from dataclasses import dataclass

from reticent.gate.file import ANY_SOURCE, GateFile
from reticent.gate.stage import Stage, calibrated
from reticent.gate.thresholds import Thresholds, choose
from reticent.settings import GateSettings
from reticent.telemetry.record import Decision

EARLY_MARGIN = 0.7
"""An unfinished suggestion is given up only when it scores under this share of the threshold."""
LIKELY_CHARS = 40.0
"""An unfinished suggestion may yet become a whole line, so it is held to that line's threshold."""


@dataclass(frozen=True)
class Verdict:
    decision: Decision | None
    """None when stage 1 leaves it to stage 2."""
    p1: float
    p2: float | None = None


class Gate:
    """A gate file, set up for one source and the user's promises.

    Raises:
        ValueError: if the file's models are damaged.
    """

    def __init__(self, file: GateFile, source: str, promises: GateSettings) -> None:
        self.version = file.version
        self.stage1, self.stage2 = Stage(file.stage1), Stage(file.stage2)
        self.policy = file.policies.get(source, file.policies[ANY_SOURCE])
        self.point = choose(self.policy.frontier, promises)
        self.thresholds = self.point.thresholds if self.point else Thresholds()

    @property
    def hides_nothing(self) -> bool:
        """Whether no thresholds keep the promises."""
        return self.point is None

    def before_generating(self, features: Mapping[str, float]) -> Verdict:
        p1 = float(calibrated(self.stage1.margin(self.stage1.row(features)), self.policy.stage1))
        if not self.thresholds.routes(p1):
            return Verdict(None, p1)
        return Verdict(Decision.SKIP if p1 < self.thresholds.t1 else Decision.SHOW, p1)

    def after_generating(self, features: Mapping[str, float], verdict: Verdict) -> Verdict:
        """Stage 2's score is always recorded, but a decision of stage 1 stands."""
        p2 = self._p2(features)
        falls_short = p2 < self.thresholds.bar(max(features["chars"], 1.0))
        decision = verdict.decision or (Decision.HIDE if falls_short else Decision.SHOW)
        return Verdict(decision, verdict.p1, p2)

    def hides_already(self, features: Mapping[str, float], verdict: Verdict) -> bool:
        """Whether the suggestion so far is poor enough that generating the rest is a waste."""
        bar = self.thresholds.bar(max(features["chars"], LIKELY_CHARS))
        return verdict.decision is None and self._p2(features) < EARLY_MARGIN * bar

    def _p2(self, features: Mapping[str, float]) -> float:
        return float(calibrated(self.stage2.margin(self.stage2.row(features)), self.policy.stage2))
