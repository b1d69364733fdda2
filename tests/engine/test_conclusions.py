"""Importance, tests of terms, goodness of fit and calibration, beside statsmodels and theory."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from statsmodels.stats.anova import anova_lm

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.conclusions.calibration import Calibration
from ridgelab.engine.conclusions.dropping import without_each_entry
from ridgelab.engine.conclusions.goodness import goodness_of_fit, original_rmse
from ridgelab.engine.conclusions.importance import importance
from ridgelab.engine.conclusions.significance import coefficient_tests, entry_tests, why_untested
from ridgelab.engine.design.split import Split
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.inversion import solve
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Task
from tests.support import experiment_of, fit_of, predictions


def survey(rows=90, seed=0):
    random = np.random.default_rng(seed)
    a, b, c, noise = random.normal(size=(4, rows))
    g = random.choice(["north", "south", "west"], rows)
    y = 20 + 3 * a + b**2 + 0.8 * (g == "west") + 0.5 * noise
    return {"a": a, "b": b, "c": c, "g": g, "w": random.uniform(0.5, 2, rows), "y": y}


def ranked(fit):
    return {found.name: found for found in importance(fit, Task())}


def test_importance_is_each_columns_share_of_the_explained_variance():
    found = ranked(fit_of(survey(6000), "a, poly(b, 3), c, g"))
    assert list(found) == ["a", "b", "g", "c"]
    variances = np.array([9, 2, 0.64 * 2 / 9, 0])
    assert [f.share for f in found.values()] == approx(variances / variances.sum(), abs=0.03)
    assert found["a"].rise == approx(np.sqrt(0.25 + 2 * 9) - 0.5, abs=3 * found["a"].standard_error)
    assert not any(f.stand_ins for f in found.values())


def test_terms_that_cancel_do_not_matter_and_stand_ins_are_named():
    data = survey(200)
    data["twin"] = data["c"] + 1e-4 * np.random.default_rng(5).normal(size=200)
    data["total"] = data["a"] + data["w"] * 2 + data["c"]
    fit = fit_of(data, "a, b^2, c, twin")
    found = ranked(fit)
    assert np.abs(fit.theta[1:]).argmax() > 1 and list(found)[:2] == ["a", "b"]
    assert found["c"].stand_ins == ("twin",) and found["c"].share < 0.01
    assert set(ranked(fit_of(data, "a, b, c, w, total"))["total"].stand_ins) == {"a", "c", "w"}


def test_an_overfit_input_gains_nothing_on_held_out_rows():
    data = survey(300)
    data["id"] = np.random.default_rng(1).choice([f"k{n}" for n in range(60)], 300)
    assert ranked(fit_of(data, "a, b^2, id"))["id"].share < 0.005


@pytest.mark.parametrize("features", ["smooth(a, b, c)", "a, exp(-?k * b^2), c"])
def test_importance_sees_inside_smooths_and_constants(features):
    assert list(ranked(fit_of(survey(200), features, lam=0.1))) == ["a", "b", "c"]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [True, False])
def test_tests_and_goodness_equal_statsmodels(intercept, weighted):
    data = survey()
    rest, frame = "a + c" if intercept else "0 + a + c", pd.DataFrame(data)

    def peer(terms):
        return smf.wls(f"y ~ {terms}", frame, weights=data["w"] if weighted else 1).fit()

    known = peer(f"{rest} + b + I(b**2) + I(b**3)")
    fit = fit_of(data, "a, c, poly(b, 3)", intercept=intercept, weights="w" if weighted else None)
    for name, test in zip("ac", coefficient_tests(fit)[1:], strict=False):
        wanted = [known.tvalues[name], known.pvalues[name], *known.conf_int().loc[name]]
        assert [test.t, test.p_value, test.low, test.high] == approx(wanted, rel=1e-8, abs=0)
    comparison, test = anova_lm(peer(rest), known).iloc[1], entry_tests(fit)[2]
    assert [test.f, test.p_value] == approx(
        [comparison["F"], comparison["Pr(>F)"]], rel=1e-8, abs=0
    )
    figures = {figure.key: figure.value for figure in goodness_of_fit(fit)}
    assert figures["r2" if intercept else "uncentred_r2"] == approx(known.rsquared)
    assert (figures["adjusted_r2"], figures["aic"]) == approx((known.rsquared_adj, known.aic))
    assert "chi_squared" not in figures and not why_untested(fit)


def test_known_sigma_gives_chi_squared_and_normal_tests():
    data = survey()
    fit = fit_of(data, "a, c", weights="w", weighting=Weighting.SIGMA)
    figures = {figure.key: figure.value for figure in goodness_of_fit(fit)}
    squares = np.sum(((predictions(fit) - data["y"]) / data["w"]) ** 2)
    assert (figures["chi_squared"], figures["reduced_chi_squared"]) == approx(
        (squares, squares / 87)
    )
    likelihood = stats.norm.logpdf(data["y"], predictions(fit), data["w"]).sum()
    assert figures["aic"] == approx(6 - 2 * likelihood)
    test = coefficient_tests(fit)[2]
    assert test.p_value == approx(2 * stats.norm.sf(abs(test.t))) == entry_tests(fit)[1].p_value


def test_no_p_value_under_a_penalty_after_a_search_or_for_a_duplicate():
    def tested(fit):
        assert why_untested(fit)
        return [test is not None for test in coefficient_tests(fit)[1:]]

    assert tested(fit_of(survey(), "a, b", lam=1)) == [False, False]
    assert tested(fit_of(survey(), "a, b, 2 * b")) == [True, False, False]
    features = (Feature("a", searched=True), Feature("b"))
    fit = Analysis().fit(replace(experiment_of(survey(), ""), features=features))
    assert tested(fit) == [False, True] and list(entry_tests(fit)) == [1]


@pytest.mark.parametrize("entries", [["a", "poly(b, 2)", "g"], ["a", "exp(-?k * b^2)"]])
def test_dropping_an_entry_equals_validating_the_smaller_model(entries):
    def error(kept):
        return validate(fit_of(survey(), ", ".join(kept)).solver, Task()).score(2).rmse

    dropped = list(without_each_entry(fit_of(survey(), ", ".join(entries), lam=2), Task()))
    wanted = [error(entries[:at] + entries[at + 1 :]) for at in range(len(entries))]
    assert [each.error for each in dropped] == approx(wanted)
    assert [each.change for each in dropped] == approx(np.array(wanted) - error(entries))


def test_errors_in_the_original_units():
    data = survey()
    a, y = data["a"], data["y"]
    fit = fit_of(data, "a", "log(y)", split=Split(test_fraction=0.2))
    train, test = fit.design.partition.fitted, fit.design.partition.test

    def misses(fitted, scored):
        return (
            np.exp(np.polyval(np.polyfit(a[fitted], np.log(y[fitted]), 1), a[scored])) - y[scored]
        )

    held = [misses(np.setdiff1d(train, fold), fold) for fold in fit.design.partition.folds]
    parts = {
        "train": misses(train, train),
        "validation": np.hstack(held),
        "test": misses(train, test),
    }
    assert original_rmse(fit, Task()) == approx(
        {k: np.sqrt(np.mean(v**2)) for k, v in parts.items()}
    )
    assert original_rmse(fit_of(data, "a"), Task()) == {}


def calibrated(x, y, features, goal, readings=1):
    model = fit_of({"x": x, "y": y}, features).model
    values = solve(model, "x", x, goal, {}, Task()).values
    return Calibration(model, "x", x, {}, Task(), readings).intervals(goal, values)


@pytest.mark.parametrize("readings", [1, 4])
def test_a_straight_line_gives_fiellers_interval(readings):
    x = np.arange(8.0)
    y = 2 + 3 * x + np.random.default_rng(0).normal(size=8)
    slope = np.polyfit(x, y, 1)[0]
    reach = stats.t.ppf(0.975, 6) ** 2 * np.sum((y - y.mean() - slope * (x - 3.5)) ** 2) / 6
    gap = 15 - y.mean()
    roots = np.roots(
        [slope**2 - reach / 42, -2 * slope * gap, gap**2 - reach * (1 / readings + 1 / 8)]
    )
    (interval,) = calibrated(x, y, "x", 15, readings)
    assert [interval.low, interval.high] == approx(np.sort(roots) + 3.5) and not interval.split


def test_intervals_on_a_curve_cover_95_percent():
    random, x, covered = np.random.default_rng(0), np.linspace(0, 10, 12), []
    for _ in range(150):
        y, truth = x + 0.05 * x**2 + 0.1 * random.normal(size=12), random.uniform(0.5, 9.5, 20)
        readings = truth + 0.05 * truth**2 + 0.1 * random.normal(size=20)
        model = fit_of({"x": x, "y": y}, "poly(x, 2)").model
        found = Calibration(model, "x", x, {}, Task()).of_readings(readings)
        assert model.predict({"x": found.values}, 20) == approx(readings)
        covered += list((found.low <= truth) & (truth <= found.high))
    assert 0.93 <= np.mean(covered) <= 0.97


def test_open_and_split_intervals_are_told():
    x, noise = np.linspace(0, 10, 40), 0.05 * np.random.default_rng(0).normal(size=40)
    (levelling,) = calibrated(x, 1 - np.exp(-x) + noise, "exp(-x)", 0.95)
    assert 1 < levelling.low < 3 and levelling.high is None
    (rising,) = calibrated(x, 0.02 * x * (x - 6) ** 2 + noise, "poly(x, 3)", 0.68)
    assert rising.low > 7 and rising.split
    assert [each.split for each in calibrated(x, (x - 5) ** 2 + noise, "poly(x, 2)", 9)] == [
        False
    ] * 2


def test_a_file_of_readings_marks_those_with_no_or_several_answers():
    x = np.linspace(-1, 3, 20)
    model = fit_of({"x": x, "y": x**2 + 0.01 * np.sin(9 * x)}, "poly(x, 2)").model
    found = Calibration(model, "x", x, {}, Task()).of_readings(np.array([2.25, np.nan, -1, 6.25]))
    assert found.solutions.tolist() == [2, 0, 0, 1]
    assert found.values == approx([1.5, np.nan, np.nan, 2.5], abs=0.01, nan_ok=True)


def test_importance_on_a_small_table_is_the_rise_from_taking_any_other_rows_value():
    data = survey(200)
    data["y"] = 3 * data["a"]
    found, a = ranked(fit_of(data, "a, c"))["a"], data["a"]
    rises = 9 * np.mean((a[:, None] - a) ** 2, axis=1)
    spread = rises.std() / np.sqrt(200)
    assert found.rise == approx(np.sqrt(rises.mean()), rel=0.03)
    assert found.share_error == approx(spread / rises.mean(), rel=0.2)
    assert found.standard_error == approx(spread / 2 / np.sqrt(rises.mean()), rel=0.2)


def test_stand_ins_divide_their_joint_rise_by_their_own():
    data = survey(2000)
    data["b"] = data["a"] + 0.3 * data["b"]
    data["y"] = 0.1 * (2 * data["a"] + data["b"] + 3 * data["c"])
    found = ranked(fit_of(data, "a, b, c"))
    joint, alone = np.var(2 * data["a"] + data["b"]), np.array([4, 1.09])
    wanted = np.append(joint * alone / alone.sum(), 9) / (joint + 9)
    assert [found[name].share for name in "abc"] == approx(wanted, abs=0.03)


def test_counts_and_constants_enter_the_goodness_of_fit():
    def figures(fit):
        return {figure.key: figure.value for figure in goodness_of_fit(fit)}

    data, counts = survey(20), np.arange(20) % 3 + 1
    counted = fit_of(data | {"n": counts}, "a", weights="n", weighting=Weighting.COUNTS)
    copied = fit_of({name: np.repeat(values, counts) for name, values in data.items()}, "a")
    assert figures(counted) == approx(figures(copied)) and "rmse" in figures(counted)
    free = fit_of(data, "exp(?k * a)")
    held = fit_of(data, "exp(?k * a)", held=(("k", free.model.constants[0].value),))
    assert figures(free)["aic"] == approx(figures(held)["aic"] + 2)
