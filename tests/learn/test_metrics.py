import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from reticent.learn import metrics


def test_auc_agrees_with_scikit_learn_under_ties_and_weights():
    random = np.random.default_rng(0)
    scores, weights = random.random(300).round(1), random.integers(1, 20, 300) * 1.0
    accepted = random.random(300) < scores
    expected = roc_auc_score(accepted, scores, sample_weight=weights)
    assert metrics.auc(scores, accepted)(weights) == pytest.approx(expected)


def test_removes_what_lies_below_the_second_of_ten_accepts():
    accepted = np.array([letter == "A" for letter in "rrArArAAAAAAAA"])
    assert metrics.removed_at_fixed_loss(np.arange(14.0), accepted)(np.ones(14)) == 3 / 4


def test_calibration_errors_in_different_bins_do_not_cancel():
    scores, accepted = np.array([0.25, 0.25, 0.75, 0.75]), np.array([True, False, True, False])
    assert metrics.calibration_error(scores, accepted)(np.ones(4)) == 0.25


def test_an_interval_resamples_people_and_not_rows():
    people = np.repeat(np.arange(6), 100)
    share = metrics.ratio(people % 2 == 0, np.ones(600))
    by_person = metrics.estimate(share, np.ones(600), people)
    by_row = metrics.estimate(share, np.ones(600), np.arange(600))
    assert by_person.low < 0.25 < 0.45 < by_row.low < by_row.value == by_person.value == 0.5
