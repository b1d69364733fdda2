"""Targets of two classes: how they are recognised, scored and tabulated."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy.special import expit

from ridgelab.engine.errors import InputError
from ridgelab.engine.model.logistic import Logistic
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.selection.classification import Classification
from ridgelab.engine.task import Task
from tests.support import fit_of, predictions

X = np.arange(8.0)
PATTERN = np.array([0, 0, 1, 0, 1, 0, 1, 1])


def table(first, second):
    return {"x": X, "y": np.array([first, second])[PATTERN]}


@pytest.mark.parametrize(
    ("levels", "settings", "classes"),
    [
        ((0, 1), {}, ("0", "1")),
        ((0, 1), {"positive": "0"}, ("1", "0")),
        (("no", "yes"), {}, ("no", "yes")),
        (("Yes", "not sure"), {}, ("not sure", "Yes")),
        (("pass", "fail"), {}, ("fail", "pass")),
        (("pass", "fail"), {"positive": "FAIL"}, ("pass", "fail")),
        ((-1, 1), {"loss": "logistic"}, ("-1", "1")),
        ((2, 4), {"loss": "logistic"}, ("2", "4")),
        ((2, 4), {"positive": "2"}, ("4", "2")),
    ],
)
def test_the_positive_class_is_the_one_modelled(levels, settings, classes):
    fit, of_second = fit_of(table(*levels), "x", **settings), predictions(fit_of(table(0, 1), "x"))
    assert fit.design.loss.classes == classes
    expected = of_second if classes[1] == str(levels[1]) else 1 - of_second
    assert predictions(fit) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("levels", "settings"), [((2, 4), {}), ((0, 0), {}), ((0, 1), {"loss": "squared"})]
)
def test_other_targets_keep_squared_error(levels, settings):
    columns = table(*levels)
    fit = fit_of(columns, "x", **settings)
    assert [*fit.coefficients, fit.intercept] == pytest.approx(np.polyfit(X, columns["y"], 1))


@pytest.mark.parametrize(
    ("y", "settings", "message"),
    [
        (list("aaaaaaaa"), {}, "only one class, “a”"),
        (0 * X, {"loss": "logistic"}, "only one class, “0”"),
        (list("abcabcab"), {}, '3 classes .* y == "a"'),
        (X, {"loss": "logistic"}, "8 values .* y > 3"),
        (list("abababab"), {"positive": "c"}, "no class “c”. Choose “a” or “b”"),
        (X, {"loss": "hubber"}, "Did you mean “huber”"),
    ],
)
def test_a_target_that_does_not_suit_is_explained(y, settings, message):
    with pytest.raises(InputError, match=message):
        fit_of({"x": X, "y": y}, "x", **settings)


def test_a_filter_or_a_condition_makes_two_classes_of_three():
    columns = {"x": np.append(X, 9), "y": [*table("a", "b")["y"], "c"]}
    filtered = fit_of(columns, "x", where='y != "c"')
    assert filtered.coefficients == pytest.approx(fit_of(table(0, 1), "x").coefficients)
    asked = fit_of(columns, "x", 'y == "b"')
    assert asked.design.loss.classes == ("false", "true")
    assert predictions(asked).sum() == pytest.approx(4)


def test_bands_stay_within_0_and_1():
    model = fit_of(table(0, 1), "x").model
    estimates = model.estimate({"x": np.linspace(-30, 40, 50)}, 50, Task())
    assert list(estimates.intervals) == ["confidence"]
    low, high = estimates.intervals["confidence"]
    assert ((low >= 0) & (low < estimates.values) & (estimates.values < high) & (high <= 1)).all()


def test_the_odds_ratio_of_a_two_by_two_table():
    columns = {"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [30, 10, 15, 25]}
    model = fit_of(columns, "x", weights="n", weighting=Weighting.COUNTS).model
    assert model.loss.odds_ratios(model.coefficients) == pytest.approx([25 / 15 / (10 / 30)])
    woolf = np.sqrt(1 / 30 + 1 / 10 + 1 / 15 + 1 / 25)
    assert model.uncertainty.standard_errors()[1] == pytest.approx(woolf)


@pytest.mark.parametrize("weighted", [False, True])
def test_scores_and_tables_agree_with_scikit_learn(weighted):
    metrics, random = pytest.importorskip("sklearn.metrics"), np.random.default_rng(0)
    h = np.round(random.normal(size=300), 1) + 0.05  # With ties.
    p, w = expit(h), random.uniform(1, 3, 300) if weighted else None
    y = 1.0 * (random.random(300) < p)
    score, tables = Logistic().score(h, y, w), Classification(p, y, w)
    assert score.log_loss == pytest.approx(metrics.log_loss(y, p, sample_weight=w))
    assert score.accuracy == pytest.approx(metrics.accuracy_score(y, h > 0, sample_weight=w))
    assert score.auc == pytest.approx(metrics.roc_auc_score(y, p, sample_weight=w))
    roc = tables.roc()
    assert np.trapezoid(roc.true_positive_rates, roc.false_positive_rates) == pytest.approx(
        score.auc
    )
    for threshold in (0, p[0], 0.7, 1):
        expected = metrics.confusion_matrix(y, p >= threshold, sample_weight=w)
        assert astuple(tables.confusion(threshold)) == pytest.approx(expected.ravel())


def test_calibration_compares_each_bin_with_what_happened():
    p = np.repeat([0.2, 0.9], 10)
    calibration = Classification(p, np.repeat([1.0, 0, 1], [3, 7, 10]), None).calibration()
    assert calibration.predicted == pytest.approx([0.2, 0.9])
    assert calibration.observed == pytest.approx([0.3, 1])
    assert calibration.low == pytest.approx([0.1078, 0.7225], abs=1e-4)
    assert calibration.high == pytest.approx([0.6032, 1], abs=1e-4)
