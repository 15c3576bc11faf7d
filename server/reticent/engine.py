"""The way of a keystroke, from a pause in typing to a suggestion or to silence."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from reticent.context.exclusions import Exclusions
from reticent.gate.keeper import Gatekeeper, Ruling
from reticent.generate.draft import Draft
from reticent.generate.drafter import Drafter
from reticent.generate.generator import BackendError
from reticent.settings import Settings
from reticent.telemetry.decisions import Decisions
from reticent.telemetry.outcomes import Outcomes
from reticent.telemetry.record import Record
from reticent.text.pause import Pause
from reticent.text.suggestion import Suggestion
from reticent.text.syntax import syntax_at

MAX_LINE_CHARS = 2000
NO_MATCH = "Nothing in the workspace matches the code before the cursor."
NOTHING_TO_ADD = "The model has nothing to add here."


@dataclass(frozen=True)
class Answer:
    suggestion: Suggestion | None = None
    """What to display."""
    silence: str = ""
    """Why there is nothing to display, unless the reason is the gate's ruling."""
    ruling: Ruling | None = None
    record: Record | None = None
    draft: Draft | None = None

    @property
    def is_held_back(self) -> bool:
        return bool(self.record and self.ruling and self.ruling.holds_back)


@dataclass
class Engine:
    settings: Settings
    exclusions: Exclusions
    gatekeeper: Gatekeeper
    drafter: Drafter
    outcomes: Outcomes
    decisions: Decisions
    clock: Callable[[], float]
    last: Answer = Answer()

    async def suggest(self, pause: Pause, *, override: bool = False) -> Answer:
        if reason := self.exclusions.reason(pause.uri, pause.language):
            self.outcomes.withdraw(pause.time)
            self.last = Answer(silence=reason)
        elif remainder := self.outcomes.remainder_at(pause):
            return Answer(remainder)
        elif reason := self._reason_for_quiet(pause, override):
            self.last = Answer(silence=reason)
        elif override or not self._was_held_at(pause):
            self.last = await self._decide(pause, override)
        return self.last

    async def _decide(self, pause: Pause, override: bool) -> Answer:
        ruling = self.gatekeeper.before_generating(pause, self.drafter.source, override=override)
        if ruling.holds_back:
            return Answer(ruling=ruling, record=self.decisions.note(ruling, self.clock()))

        try:
            gives_up = partial(self.gatekeeper.gives_up, ruling)
            draft = await self.drafter.draft(pause, ruling.source, gives_up)
        except BackendError as error:
            return Answer(silence=str(error))
        if (suggestion := draft.suggestion()) is None:
            if ruling.is_against:  # An audited skip counts even so: it lost nothing.
                self.decisions.note(ruling, self.clock(), draft)
            is_workspace = self.drafter.model is None or ruling.source != self.drafter.model.source
            return Answer(silence=NO_MATCH if is_workspace else NOTHING_TO_ADD, draft=draft)

        ruling = self.gatekeeper.after_generating(ruling, suggestion, is_whole=draft.is_whole)
        held = self.last.record if override and self._was_held_at(pause) else None
        forced = held.id if held else None
        record = self.decisions.note(ruling, self.clock(), draft, suggestion, forced)
        shown = None if ruling.holds_back else suggestion
        return Answer(shown, ruling=ruling, record=record, draft=draft)

    def _reason_for_quiet(self, pause: Pause, override: bool) -> str | None:
        if len(pause.line_before) + len(pause.line_after) > MAX_LINE_CHARS:
            return f"Lines of over {MAX_LINE_CHARS:,} characters are not completed."
        if override:
            return None
        if self.settings.gate.mode == "manual":
            return "In manual mode, only the override suggests."
        if not self.settings.completion.in_comments and syntax_at(pause).in_comment:
            return "Suggestions in comments are switched off."
        if (dismissed := self.outcomes.dismissed) and dismissed.remainder_at(pause):
            return "You dismissed the suggestion here."
        return None

    def _was_held_at(self, pause: Pause) -> bool:
        """Editors ask again about the same pause, which is no new decision."""
        if not (self.last.ruling and self.last.is_held_back):
            return False
        held = self.last.ruling.pause
        is_same_list = pause.selected in ("", held.selected)
        return is_same_list and held == replace(pause, time=held.time, selected=held.selected)
