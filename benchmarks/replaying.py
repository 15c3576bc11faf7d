"""What the benchmarks that replay typing share: their options, their traces and one run."""

import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import click

from benchmarks.remembered import Remembered
from reticent.assembly import ready_model
from reticent.home import Home
from reticent.replay.commits import traces_of
from reticent.replay.player import Player
from reticent.replay.trace import read_trace
from reticent.settings import BackendSettings

ANSWERS = Path(__file__).parents[1] / ".tools" / "answers.db"


def replay_options(command):
    for option in [
        click.argument("inputs", nargs=-1, required=True, type=click.Path(path_type=Path)),
        click.option("--commits", default=300, help="How far back to start in a repository."),
        click.option("--edits", default=30_000, help="The most edits to play of each input."),
        click.option("--gguf", help="A model for the embedded backend to run."),
    ]:
        command = option(command)
    return command


def traces_in(path, commits, edits):
    """The first `edits` of a repository's history, or of a recorded trace of Rust."""
    traces = []
    for trace in traces_of(path, commits) if path.is_dir() else [read_trace(path, "rust")]:
        traces.append(type(trace)(**vars(trace) | {"changes": trace.changes[:edits]}))
        if (edits := edits - len(trace.changes)) <= 0:
            break
    return traces


@asynccontextmanager
async def generator_for(gguf):
    """None stands for the workspace generator."""
    backend = BackendSettings("embedded" if gguf else "workspace", model=gguf or "", timeout=300)
    async with ready_model(backend, Home.locate()) as model:
        ANSWERS.parent.mkdir(exist_ok=True)
        yield model and Remembered(model, ANSWERS)


async def play(traces, settings, model, prepare=lambda home: None, player=Player):
    """A newcomer's run through the traces. `prepare` may put a gate in their home folder."""
    with tempfile.TemporaryDirectory() as folder:
        prepare(Home(Path(folder)))
        programmer = player(Home(Path(folder)), settings, model, labels=True)
        for trace in traces:
            await programmer.play(trace)
    return programmer
