import json
from pathlib import Path

import pytest

from tests.tidy.check import accepted, pause_in, streamed

CASES = json.loads(Path(__file__).with_name("completions.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_gives_an_expected_result_however_the_chunks_are_split(case):
    pause, whole = pause_in(case["text"], case["language"]), "".join(case["model"])
    expected = [text and text.replace("\r\n", "\n") for text in case["expect"]]
    for chunks in (case["model"], [whole], list(whole)):
        assert accepted(pause, streamed(pause, chunks)) in expected
