import pytest

from reticent.settings import GateSettings, Settings, parse_settings


def test_nothing_gives_the_defaults():
    assert parse_settings(None) == parse_settings({"gate": {"mode": None}}) == (Settings(), [])


def test_a_wrong_setting_is_named_and_its_neighbours_are_kept():
    settings, (mistake,) = parse_settings({"gate": {"mode": "off", "maxLost": 7}})
    assert settings.gate == GateSettings(mode="off")
    assert "reticent.gate.maxLost is wrong: expected a number from 0 to 1" in str(mistake)
    assert not mistake.blocks_completions


@pytest.mark.parametrize(
    "raw",
    [
        {"exclude": "*.key"},
        {"excludes": ["*.key"]},
        {"languages": {"python": "no"}},
        {"backend": "ollama"},
        {"backend": {"url": "user:hunter2@localhost"}},
        ["not an object"],
    ],
)
def test_a_mistake_without_a_safe_default_stops_completions(raw):
    (mistake,) = parse_settings(raw)[1]
    assert mistake.blocks_completions
    assert "hunter2" not in str(mistake)
