"""Validation and intervals against scikit-learn, statsmodels and brute force."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.selection.degree_map import degree_maps
from ridgelab.engine.task import Task
from tests.nist import NIST_SETS, read_nist
from tests.support import column_list, fit_of, plane, predictions, wave

LOO = Split(Scheme.LEAVE_ONE_OUT)


def validated(columns, features, **settings):
    return validate(fit_of(columns, features, **settings).solver, Task())


def matrix(columns, inputs):
    return np.column_stack([columns[f"x{number + 1}"] for number in range(inputs)])


@pytest.mark.parametrize(("rows", "inputs"), [(53, 4), (20, 30), (12_000, 45)])
@pytest.mark.parametrize(
    ("scaling", "scaler"), [("standard", StandardScaler), ("range", MinMaxScaler)]
)
@pytest.mark.parametrize("scheme", [Scheme.SHUFFLED, Scheme.GROUPS, Scheme.ORDERED])
def test_fold_errors_equal_a_brute_force_pipeline(rows, inputs, scaling, scaler, scheme):
    columns = plane(rows, inputs) | {"site": np.arange(rows) ** 2 % 7}
    x, y = matrix(columns, inputs), columns["y"]
    split = Split(scheme, 4, "site")
    validation = validated(columns, column_list(inputs), scaling=Scaling(scaling), split=split)
    tests = {
        Scheme.SHUFFLED: validation.solver.design.partition.folds,
        Scheme.GROUPS: [np.flatnonzero(columns["site"] == site) for site in (0, 1, 2, 4)],
    }.get(scheme, [])
    pairs = [(np.setdiff1d(np.arange(rows), test), test) for test in tests]
    for lam in (0.01, 30):
        model = make_pipeline(scaler(), Ridge(lam))
        errors = np.concatenate(
            [
                model.fit(x[train], y[train]).predict(x[test]) - y[test]
                for train, test in pairs or TimeSeriesSplit(4).split(x)
            ]
        )
        assert validation.score(lam).mse == approx(np.mean(errors**2), rel=1e-8)


@pytest.mark.parametrize("rows", [7, 100, 120_001])
def test_shuffled_folds_are_even_seeded_and_hold_each_row_once(rows):
    first, again, other = (
        fit_of(wave(rows), "x", split=Split(seed=seed)).design.partition.folds for seed in (1, 1, 2)
    )
    assert np.array_equal(np.sort(np.concatenate(first)), np.arange(rows))
    assert np.array_equal(np.concatenate(first), np.concatenate(again))
    assert not np.array_equal(np.concatenate(first), np.concatenate(other))
    assert np.ptp([len(fold) for fold in first]) <= max(1, rows // 200)


@pytest.mark.parametrize(("rows", "inputs"), [(25, 3), (10, 14)])
@pytest.mark.parametrize("lam", [0, 2])
def test_leave_one_out_equals_refitting(rows, inputs, lam):
    columns = plane(rows, inputs) | {"w": 1 + np.arange(rows) % 3}
    y, w = columns["y"], columns["w"]
    z = (
        StandardScaler()
        .fit(matrix(columns, inputs), sample_weight=w)
        .transform(matrix(columns, inputs))
    )
    errors = []
    for row in range(rows):
        rest = np.arange(rows) != row
        model = Ridge(lam or 1e-9, solver="svd").fit(z[rest], y[rest], w[rest])
        errors.append(model.predict(z[[row]])[0] - y[row])
    score = validated(columns, column_list(inputs), weights="w", split=LOO).score(lam)
    assert score.mse == approx(np.average(np.square(errors), weights=w), rel=1e-6)


def test_r2_is_pooled_not_scored_a_row_at_a_time():
    score = validated({"x": range(1, 7), "y": [2, 4, 5, 4, 5, 7]}, "x", split=LOO).score(0)
    assert (score.mse, score.r2) == approx((1.15961538, 0.48461539))


def test_the_best_lambda_is_never_cut_off():
    assert validated(wave(40, noise=0) | {"y": wave(40)["x"] * 3}, "x").best_lambda == 0
    tiny_units = {name: values * 1e9 for name, values in plane(30, 20).items()}
    validation = validated(tiny_units, column_list(20), scaling=Scaling.NONE)
    nearby = validation.best_lambda * np.geomspace(1e-3, 1e3, 601)
    assert validation.best_lambda > 1e15
    assert validation.errors.min() <= min(validation.score(lam).mse for lam in nearby) * 1.0001
    assert validation.one_se_lambda >= validation.best_lambda


def test_the_one_se_rule_follows_the_spread_between_folds():
    columns = plane(60, 12)
    x, y = matrix(columns, 12), columns["y"]
    validation = validated(columns, column_list(12), split=Split(folds=6))
    by_fold = []
    for fold in validation.solver.design.partition.folds:
        train = np.setdiff1d(np.arange(60), fold)
        scaler = StandardScaler().fit(x[train])
        targets = np.tile(y[train, None], len(validation.lams))
        ridges = Ridge(validation.lams, solver="svd").fit(scaler.transform(x[train]), targets)
        by_fold.append(((ridges.predict(scaler.transform(x[fold])) - y[fold, None]) ** 2).mean(0))
    errors, spread = np.mean(by_fold, axis=0), np.std(by_fold, axis=0, ddof=1) / np.sqrt(6)
    assert validation.standard_error == approx(spread, rel=1e-7)
    limit = errors.min() + spread[errors.argmin()]
    assert validation.one_se_lambda == validation.lams[errors <= limit].max()
    assert validation.one_se_lambda > validation.best_lambda


@pytest.mark.parametrize("inputs", [1, 18])
def test_the_degree_map_fills_with_each_degrees_own_errors(inputs):
    columns, poly = plane(300, inputs), f"poly({column_list(inputs)}, {{}})"
    fit = fit_of(columns, poly.format(2))
    first, *_, last = degree_maps(fit.experiment, fit.solver, Task())
    assert np.isfinite(first.errors).all(axis=1).tolist()[:2] == [True, False]
    assert (first.final, last.final) == (False, True)
    for degree in (1, 2):
        alone = validated(columns, poly.format(degree)).score(last.lams[15])
        assert last.errors[degree - 1, 15] == approx(alone.mse, rel=1e-6)


def test_test_rows_reach_no_fit_and_no_choice():
    columns, split = wave(80), Split(test_fraction=0.25)
    fit = fit_of(columns, "poly(x, 6)", lam=1, split=split)
    test = fit.design.partition.test
    assert fit.test.mse == approx(np.mean((predictions(fit) - columns["y"])[test] ** 2))
    spoiled = {name: values.copy() for name, values in columns.items()}
    spoiled["x"][test] += 50
    spoiled["y"][test] = 1e6
    again = fit_of(spoiled, "poly(x, 6)", lam=1, split=split)
    assert len(test) == 20
    assert np.array_equal(again.coefficients, fit.coefficients)
    assert np.array_equal(
        validate(again.solver, Task()).errors, validate(fit.solver, Task()).errors
    )


def test_intervals_equal_statsmodels_at_lambda_0():
    columns, new = plane(40, 3), plane(5, 3, seed=1)
    ols = sm.OLS(columns["y"], sm.add_constant(matrix(columns, 3))).fit()
    frame = ols.get_prediction(sm.add_constant(matrix(new, 3))).summary_frame()
    model = fit_of(columns, column_list(3)).model
    intervals = model.estimate(new, 5, Task()).intervals
    assert model.uncertainty.standard_errors() == approx(ols.bse, rel=1e-10)
    for kind, column in (("confidence", "mean_ci"), ("prediction", "obs_ci")):
        low, high = intervals[kind]
        known = frame[f"{column}_upper"] - frame[f"{column}_lower"]
        assert high - low == approx(known.to_numpy(), rel=1e-10)


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_standard_errors(reference, name):
    case = read_nist(reference, name)
    fit = fit_of(case.columns, case.features, intercept=case.intercept)
    errors = fit.model.uncertainty.standard_errors()[1 - case.intercept :]
    assert errors == approx(case.errors, rel=1e-8, abs=0 if case.errors.all() else 1e-8)


@pytest.mark.parametrize("automatic", [False, True])
def test_prediction_bands_cover_95_percent(automatic):
    covered = []
    for seed in range(80):
        columns, new = wave(80, seed), wave(200, 1000 + seed)
        lam = validated(columns, "poly(x, 9)").best_lambda if automatic else 0
        fit = fit_of(columns, "poly(x, 9)", lam=lam)
        low, high = fit.model.estimate(new, 200, Task()).intervals["prediction"]
        covered.append((low <= new["y"]) & (new["y"] <= high))
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize("target", ["log(y)", "log10(y + 1)", "sqrt(y)", "1 / y", "5 - y^2 / 3"])
def test_a_transformed_target_can_be_undone(target):
    columns = {"x": [1, 2, 3], "y": [2.0, 9.0, 4.0]}
    fit = fit_of(columns, "poly(x, 2)", target)
    assert fit.design.schema.original_units.values(predictions(fit)) == approx(columns["y"])


@pytest.mark.parametrize("target", ["y", "y^2", "abs(y)", "y / x"])
def test_some_targets_have_no_other_units(target):
    assert (
        fit_of({"x": [1, 2, 3], "y": [2, -9, 4]}, "x", target).model.schema.original_units is None
    )
