"""The verdict, and whether its remedy really helps."""

from dataclasses import replace

import numpy as np
import pytest

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.selection.assessment import assess
from ridgelab.engine.selection.remedies import huber_helps
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from tests.search_problems import well_specified
from tests.support import column_list, fit_of, plane, wave

AUTO = LambdaRule.AUTO
NOISE = wave(200) | {"y": np.random.default_rng(5).normal(size=200)}


def judged(fit):
    return assess(fit, Task()).judgement


def doses():
    x = np.repeat(np.geomspace(0.01, 3000, 12), 3)
    return {"x": x, "y": 100 / (1 + 10 / x) + 3 * np.random.default_rng(0).normal(size=36)}


def line_with_far_rows():
    columns = wave(40)
    y = 2 * columns["x"] + columns["y"] - np.sin(columns["x"])
    y[[3, 17]] += 9, -12
    return columns | {"y": y}


def proportional_noise():
    x, noise = np.linspace(0, 5, 600), np.random.default_rng(0).normal(size=600)
    return {"x": x, "y": np.exp(x) * (1 + 0.1 * noise)}


def narrow_peak():
    x, noise = np.linspace(0, 10, 300), np.random.default_rng(0).normal(size=300)
    return {"x": x, "y": 0.1 * x + 3 * np.exp(-((x - 4) ** 2) / 0.02) + 0.05 * noise}


@pytest.mark.parametrize(
    ("columns", "features", "lam", "kind"),
    [
        (wave(300), "poly(x, 7)", 0, "good"),
        (plane(70, 50), column_list(50), AUTO, "good"),
        (wave(30) | {"y": 2 * wave(30)["x"]}, "x", 0, "good"),
        (proportional_noise(), "exp(x)", 0, "good"),
        (NOISE, "x", 0, "unknown"),
        (wave(6), "x", 0, "unknown"),
        (wave(1), "x", 0, "unknown"),
    ],
)
def test_verdicts_that_ask_for_nothing(columns, features, lam, kind):
    verdict = judged(fit_of(columns, features, lam=lam))
    assert (verdict.kind, verdict.remedy) == (kind, None)


@pytest.mark.parametrize(
    ("columns", "features", "lam", "kind"),
    [
        (wave(20), "poly(x, 14)", 0, "overfit"),
        (wave(300), "poly(x, 7)", 1e4, "underfit"),
        (wave(300), "x", 0, "underfit"),
        (wave(50_000), "poly(x, 2)", 0, "underfit"),
        (narrow_peak(), "x", 0, "underfit"),
        (plane(500, 3), column_list(3), 0, "underfit"),
        (doses(), "poly(x, 6)", 0, "unstable"),
        (line_with_far_rows(), "x", 0, "outliers"),
    ],
)
def test_each_fault_is_cured_by_its_remedy(columns, features, lam, kind):
    verdict = judged(fit_of(columns, features, lam=lam))
    assert verdict.kind == kind
    assert judged(Analysis().fit(verdict.remedy.experiment)).kind == "good"


def test_huber_is_not_offered_where_it_would_be_refused():
    columns = wave(1_200)
    y = 2 * columns["x"] + columns["y"] - np.sin(columns["x"])
    y[::100] += 12
    shuffled, singly = (
        judged(fit_of(columns | {"y": y}, "x", split=Split(scheme=scheme)))
        for scheme in (Scheme.SHUFFLED, Scheme.LEAVE_ONE_OUT)
    )
    assert (shuffled.kind, shuffled.remedy.experiment.loss) == ("outliers", "huber")
    assert (singly.kind, singly.remedy) == ("outliers", None)


def test_huber_is_not_offered_where_it_predicts_worse():
    x = np.linspace(0, 10, 300)
    fit = fit_of({"x": x, "y": x + np.random.default_rng(0).normal(size=300)}, "x")
    validation = assess(fit, Task()).validation
    assert huber_helps(fit.experiment, validation, Task())
    assert not huber_helps(replace(fit.experiment, features=()), validation, Task())


def test_the_sentence_gives_the_error_in_the_targets_units():
    fit = fit_of(wave(2_000) | {"y": 100 * wave(2_000)["y"]}, "sin(x)")
    assert judged(fit).sentence == "Off by about 30 on new rows (30 on its own). R² 0.83"


@pytest.mark.parametrize(("bend", "kind"), [(0, "good"), (1, "underfit")])
def test_a_classifier_is_faulted_only_for_a_real_bend(bend, kind):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 300))
    y = 1.0 * (4 * (a - b + bend * (a**2 - 1)) > random.logistic(size=300))
    assert judged(fit_of({"a": a, "b": b, "y": y}, "a, b", lam=AUTO)).kind == kind


def test_well_specified_models_are_seldom_faulted():
    kinds = [judged(Analysis().fit(well_specified(seed))).kind for seed in range(100)]
    assert kinds.count("good") >= 95


@pytest.mark.parametrize(
    ("name", "target", "features", "kind"),
    [
        ("thermistor", "T_C", "poly(R_ohm, 2)", "underfit"),
        ("dose", "response", "poly(dose_nM, 6)", "unstable"),
        ("spectrum", "intensity", "nm", "underfit"),
        ("season", "sales", "date", "underfit"),
        ("decay", "signal", "t_s", "underfit"),
        ("load-cell", "output_mV_V", "poly(load_N, 2)", "outliers"),
    ],
)
def test_an_engineers_curves(reference, name, target, features, kind):
    table = read_table(reference / "curves" / f"{name}.csv", ReadOptions(), Task())
    verdict = judged(fit_of(table, features, target))
    assert verdict.kind == kind
    assert verdict.remedy


def test_the_lasso_is_the_remedy_where_ridge_shrinks_the_few_inputs_that_matter():
    columns = plane(120, 150)
    noise = np.random.default_rng(1).normal(size=120)
    columns["y"] = 5 * columns["x1"] + 2 * columns["x2"] + noise / 2
    remedy = judged(fit_of(columns, column_list(150), lam=AUTO)).remedy
    assert remedy.experiment.l1 == 1
    assert judged(Analysis().fit(remedy.experiment)).kind == "good"
