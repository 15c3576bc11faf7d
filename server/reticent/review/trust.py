"""How far a fit can be trusted, in plain sentences."""

from collections.abc import Iterator

import numpy as np

from reticent.review.events import LONGEST_DWELL_SECONDS, Floats, Response, Verdicts, is_timed
from reticent.review.model import Model
from reticent.review.selection import ENOUGH_EVENTS

# A state that rejects as rarely as rubber-stamping does, yet edits too often to be named so.
RARELY_REJECTS = 0.06
OFTEN_EDITS = 0.15
# A caveat about a smaller share of the events would only distract.
WORTH_SAYING = 0.05


def caveats(verdicts: Verdicts, model: Model, posteriors: Floats) -> Iterator[str]:
    count = len(posteriors)
    if count < ENOUGH_EVENTS:
        yield (
            f"With only {count:,} reviewed suggestion{'s' * (count > 1)}, this leans on a prior "
            f"and is a rough guess. From {ENOUGH_EVENTS:,} on, it rests on the data alone."
        )
    elif len(model) == 1:
        yield f"The {count:,} reviewed suggestions show no change of state."
    else:
        yield (
            f"Fitted to {count:,} reviewed suggestions, which support {len(model)} states. If the "
            f"model holds, about {posteriors.max(axis=1).mean():.0%} are named correctly."
        )

    if (untimed := np.mean(~is_timed(verdicts.dwell))) >= WORTH_SAYING:
        yield (
            f"For {untimed:.0%} the dwell is missing, zero or over {LONGEST_DWELL_SECONDS:.0f} "
            "seconds, so only the outcome counts."
        )

    stamping = posteriors[:, -1]
    if verdicts.obvious is not None and stamping.any():
        obvious = np.average(verdicts.obvious, weights=stamping)
        if obvious >= WORTH_SAYING:
            yield (
                f"{obvious:.0%} of the rubber-stamping was of short or very likely suggestions, "
                "which careful people also take at a glance."
            )

    rejects, edits = model.responses[:, Response.REJECT], model.responses[:, Response.EDIT]
    if np.any((rejects < RARELY_REJECTS) & (edits > OFTEN_EDITS)):
        yield (
            "One state almost never rejects but often edits. Outcomes can't tell whether that is "
            "careful reworking, or rubber-stamping with token edits."
        )
