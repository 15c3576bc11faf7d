"""Puts an engine together. The language server, the CLI and replay all get theirs here."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache, partial

from reticent.context.exclusions import Exclusions
from reticent.context.gatherer import Gatherer
from reticent.context.index import WorkspaceIndex
from reticent.engine import Engine
from reticent.gate.audit import Audit
from reticent.gate.keeper import Gatekeeper
from reticent.gate.library import Gates
from reticent.generate.drafter import Drafter
from reticent.generate.generator import Generator
from reticent.generate.picker import Picker
from reticent.generate.workspace import WorkspaceGenerator
from reticent.home import Home
from reticent.learn.schedule import Schedule
from reticent.settings import BackendSettings, Settings
from reticent.telemetry.decisions import Decisions
from reticent.telemetry.ledger import Ledger
from reticent.telemetry.outcomes import Outcomes
from reticent.telemetry.record import Recorder

LOADING_POLL_SECONDS = 0.05


def model_for(settings: BackendSettings, home: Home) -> Generator | None:
    if settings.kind == "workspace":
        return None
    # Imported here so that the default backend starts without an HTTP client.
    from reticent.generate.backends import open_model

    return open_model(settings, home)


@asynccontextmanager
async def ready_model(settings: BackendSettings, home: Home) -> AsyncIterator[Generator | None]:
    """For commands, which wait for a model to load where an editor would carry on."""
    model = model_for(settings, home)
    try:
        while model and model.waiting_for:
            await asyncio.sleep(LOADING_POLL_SECONDS)
        yield model
    finally:
        if model:
            await model.close()


class Assembly:
    """What is remembered of the user, which outlasts any change of settings."""

    def __init__(
        self,
        home: Home,
        clock: Callable[[], float],
        recorders: Sequence[Recorder] = (),
        seed: int | None = None,
    ) -> None:
        chance = random.Random(seed)
        self.home = home
        self.clock = clock
        self.audit = Audit(chance)
        self.schedule = Schedule(self.audit.outcomes)
        self._ledger = Ledger([self.audit, self.schedule, *recorders], chance)
        self.outcomes = Outcomes(self._ledger)
        # Reading a gate takes longer than a keystroke, so other settings leave it loaded.
        self._gates_under = lru_cache(maxsize=1)(partial(Gates, home))

    def engine(
        self,
        settings: Settings,
        exclusions: Exclusions,
        index: WorkspaceIndex,
        model: Generator | None,
    ) -> Engine:
        gates = self._gates_under(settings.gate)
        gatekeeper = Gatekeeper(gates, self.outcomes.history, self.audit, settings)
        gatherer = Gatherer(index, exclusions, settings)
        drafter = Drafter(WorkspaceGenerator(index), model, gatherer, self.clock)
        return Engine(
            settings,
            exclusions,
            gatekeeper,
            drafter,
            Picker(drafter, gatekeeper, settings.context, self.clock),
            self.outcomes,
            Decisions(self._ledger, self.outcomes, settings.telemetry),
            self.clock,
        )
