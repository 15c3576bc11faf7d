"""A suggestion, and what its generator knew about it."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Likelihood:
    """A summary of the log-probabilities of a suggestion's tokens. NaN stands for unknown."""

    mean: float = math.nan
    tokens: float = math.nan
    first: float = math.nan
    last: float = math.nan
    lowest: float = math.nan
    highest: float = math.nan
    median: float = math.nan
    spread: float = math.nan
    """The population standard deviation."""

    @classmethod
    def of(cls, logprobs: Sequence[float]) -> Self:
        if not logprobs:
            return cls()
        mean = statistics.fmean(logprobs)
        return cls(
            mean=mean,
            tokens=len(logprobs),
            first=logprobs[0],
            last=logprobs[-1],
            lowest=min(logprobs),
            highest=max(logprobs),
            median=statistics.median(logprobs),
            spread=math.sqrt(statistics.fmean((each - mean) ** 2 for each in logprobs)),
        )

    @property
    def confidence(self) -> float:
        """The generator's probability that every token is right."""
        return math.exp(self.mean * self.tokens)


@dataclass(frozen=True)
class Suggestion:
    text: str
    """What is inserted at the cursor. Line ends are always `\\n`."""
    overtypes: int = 0
    """How many characters after the cursor it replaces. They are a subsequence of `text`."""
    likelihood: Likelihood = Likelihood()
    evidence: Mapping[str, float] = field(default_factory=dict)
    """Named numbers that only some generators have. Each becomes a feature under its name."""
