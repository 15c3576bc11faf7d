"""Runs the gate's lessons in a process of their own, so that typing never waits for one."""

import asyncio
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import msgspec

from reticent.learn.schedule import IDLE_SECONDS, Schedule
from reticent.settings import Settings

log = logging.getLogger(__name__)

# The recorder has everything on disk by then.
SETTLING_SECONDS = 1.0
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Learner:
    def __init__(self, schedule: Schedule, warn: Callable[[str], None]) -> None:
        self.settings = Settings()
        self._schedule = schedule
        self._warn = warn
        self._last_failure = ""
        self._idle: asyncio.TimerHandle | None = None
        self._running: asyncio.Task[None] | None = None

    def note_activity(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._start, True)
        self._start(False)

    def _start(self, is_idle: bool) -> None:
        is_on = self.settings.learning.automatic and self.settings.telemetry.enabled
        is_free = self._running is None or self._running.done()
        if is_on and is_free and (source := self._schedule.take_due(is_idle=is_idle)):
            self._running = asyncio.create_task(self._learn(source))

    async def _learn(self, source: str) -> None:
        await asyncio.sleep(SETTLING_SECONDS)
        try:
            lesson = json.loads(await self._run(source))
        except OSError as error:
            if (failure := f"The gate could not learn. {error}") != self._last_failure:
                self._warn(failure)
            self._last_failure = failure
            return
        if lesson:
            (self._warn if lesson["is_warning"] else log.info)(lesson["message"])

    async def _run(self, source: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            settings = Path(folder, "settings.json")
            settings.write_bytes(msgspec.json.encode({"gate": self.settings.gate}))
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "reticent", "learn", "--settings", settings),
                *("--", source),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | _ONE_THREAD,
                creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
            )
            try:
                output, errors = await process.communicate()
            except asyncio.CancelledError:
                process.kill()
                await process.wait()
                raise
        if process.returncode:
            last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise OSError(last_line.removeprefix("Error: ") or "Its process was stopped.")
        return output
