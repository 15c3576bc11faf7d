import numpy as np
import pytest

from reticent.review.inference import Expectations
from reticent.review.model import Model
from reticent.review.naming import name_states


def names(unchanged, stay=0.9):
    count = len(unchanged)
    responses = np.array([[(1 - share) / 2, share, (1 - share) / 2] for share in unchanged])
    transitions = stay * np.eye(count) + (1 - stay) / count
    model = Model(np.ones(count) / count, transitions, responses, np.zeros(count), np.ones(count))
    expected = Expectations(0, model.initial, 1000 * transitions, 1000 * responses)
    return " ".join(name_states(model, expected))


@pytest.mark.parametrize(
    ("unchanged", "expected"),
    [
        ([0.94, 0.3, 0.66], "rubber-stamp engaged skim"),
        ([0.55, 0.85, 0.96], "engaged skim rubber-stamp"),
        ([0.2, 0.33, 0.8], "engaged skim rubber-stamp"),
        ([0.3, 0.94], "engaged rubber-stamp"),
        ([0.3, 0.8], "engaged skim"),
        ([0.02, 0.2], "engaged engaged"),
        ([0.3, 0.31, 0.93, 0.95], "engaged engaged rubber-stamp rubber-stamp"),
        ([0.6], "skim"),
    ],
)
def test_names_follow_the_share_accepted_unchanged(unchanged, expected):
    assert names(unchanged) == expected


def test_a_state_that_does_not_last_is_not_rubber_stamping():
    assert names([0.1, 0.95], stay=0) == "engaged skim"
