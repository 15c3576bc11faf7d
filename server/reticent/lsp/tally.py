"""Today's counts, for the status bar."""

from collections import Counter
from datetime import date

from reticent.telemetry.record import Decision, Outcome, Record


class Tally:
    """A recorder that only counts, so that it also works with telemetry off."""

    def __init__(self) -> None:
        self._day = date.today()
        self._counts: Counter[str] = Counter()
        self._last_accepted = ""

    @property
    def today(self) -> dict[str, int]:
        if self._day != date.today():
            self._day, self._counts = date.today(), Counter()
        return {name: self._counts[name] for name in ("shown", "accepted", "hidden", "skipped")}

    def add(self, counts: dict[str, int]) -> None:
        self._counts = Counter(self.today) + Counter(counts)

    def save(self, record: Record) -> None:
        if record.revision == 0:
            held = {Decision.SKIP: "skipped", Decision.HIDE: "hidden"}.get(record.decision)
            self.add({held if held and not record.audited else "shown": 1})
        elif (
            record.outcome in (Outcome.ACCEPTED, Outcome.PARTIAL)
            and record.edited is None
            and record.id != self._last_accepted
        ):
            self._last_accepted = record.id
            self.add({"accepted": 1})
