"""`pip install`, into a new environment outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.editing import CURSOR, Editor

ROOT = Path(__file__).parents[2]
# It repeats itself so plainly that the shipped gate shows what comes next.
SAMPLE = "".join(
    f"def price_{n}(order):\n    return sum(item.price * item.quantity for item in order.items)\n"
    for n in range(9)
).removesuffix("item.quantity for item in order.items)\n")


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def built_wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.large
@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_install_ends_in_a_gated_completion(source, tmp_path, monkeypatch):
    programs, work = tmp_path / "my énv" / "bin", tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("RETICENT_HOME", str(tmp_path / "home"))
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "python", "-m", "pip", "install", "--no-compile", source(tmp_path))

    assert "ok      Completion" in run(programs / "reticent", "doctor")

    (work / "prices.py").write_text(SAMPLE)
    lines = SAMPLE.splitlines()
    place = f"prices.py:{len(lines)}:{len(lines[-1]) + 1}"
    answer = json.loads(run(programs / "reticent", "complete", place, "--json"))
    assert answer["decision"] == "show"
    assert 0 < answer["p2"] < 1

    monkeypatch.setattr(sys, "executable", str(programs / "python"))
    with Editor(tmp_path / "home", work) as editor:
        item = editor.open("prices.py", SAMPLE + CURSOR).item()
        assert item["insertText"].startswith("item.quantity")
        assert editor.status["gate"]
