import json

import numpy as np
import pytest
import xgboost
from hypothesis import given, settings
from hypothesis import strategies as st

from reticent.gate.trees import Trees

WIDTH = 4


def trained(seed, depth, missing):
    random = np.random.default_rng(seed)
    # Rounded, so that many values fall exactly on a split.
    rows = random.normal(size=(200, WIDTH)).round(1).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] + random.normal(size=200) > 0
    rows[random.random(rows.shape) < missing] = np.nan
    parameters = {"objective": "binary:logistic", "base_score": 0.5, "max_depth": depth}
    booster = xgboost.train(parameters | {"nthread": 1}, xgboost.DMatrix(rows, labels), 8)
    rows[random.random(rows.shape) < 0.1] = np.nan
    rows[:2] = [[1e30], [-1e30]]
    return booster, rows


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 7), st.sampled_from([0, 0.3]))
def test_margins_and_contributions_equal_xgboosts_own(seed, depth, missing):
    booster, rows = trained(seed, depth, missing)
    trees, data = Trees(bytes(booster.save_raw("json")), WIDTH), xgboost.DMatrix(rows)

    margins = booster.predict(data, output_margin=True)
    assert trees.margin(rows) == pytest.approx(margins, abs=1e-5)
    assert [trees.margin(row) for row in rows] == pytest.approx(margins, abs=1e-5)
    contributions = booster.predict(data, pred_contribs=True, approx_contribs=True)[:, :WIDTH]
    np.testing.assert_allclose([trees.contributions(row) for row in rows], contributions, atol=1e-4)


@pytest.mark.parametrize(
    "damage",
    [
        {"left_children": 999, "right_children": 1000},
        {"left_children": 0, "right_children": 1},
        {"right_children": 1},
        {"split_indices": WIDTH},
        {"split_conditions": 1e300},
        {"default_left": "yes"},
        {"left_children": 10**400},
    ],
)
def test_refuses_a_damaged_tree(damage):
    document = json.loads(trained(0, 3, 0)[0].save_raw("json"))
    for field, value in damage.items():
        document["learner"]["gradient_booster"]["model"]["trees"][0][field][0] = value
    with pytest.raises(ValueError):
        Trees(json.dumps(document).encode(), WIDTH)
