"""Fitted constants, beside NIST's certified values and SciPy started at the truth."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.errors import InputError
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Task
from tests.nist_nonlinear import MODELS, read_nonlinear
from tests.support import fit_of, predictions

EXACT = {
    "ftol": 1e-15,
    "xtol": 1e-15,
    "gtol": 1e-15,
    "method": "trf",
    "jac": "3-point",
    "x_scale": "jac",
}


def constants(fit):
    return {constant.name: constant for constant in fit.model.constants}


def decay(t, level, height, tau):
    return level + height * np.exp(-t / tau)


def decaying(rows=40, seed=0):
    t = np.linspace(0, 12, rows)
    return {"t": t, "y": decay(t, 1, 4, 3) + 0.1 * np.random.default_rng(seed).normal(size=rows)}


@pytest.mark.parametrize("name", MODELS)
def test_nist_needs_no_starting_values(reference, name):
    case = read_nonlinear(reference, name)
    fit = fit_of(case.columns, case.features, case.target, intercept=case.intercept)
    for constant in fit.model.constants:
        assert constant.value == approx(case.values[constant.name], rel=1e-7)
        if constant.name in case.errors:
            assert constant.standard_error == approx(case.errors[constant.name], rel=1e-5)
    assert fit.train.mse * fit.train.rows == approx(case.squares, rel=1e-8)


SHAPES = {
    "x^?p": (np.geomspace(1e-3, 1e3, 60), lambda x, p: x**p, [-0.7]),
    "x / (?half + x)": (np.geomspace(1e-9, 1e-4, 60), lambda x, k: x / (k + x), [3e-7]),
    "1 / (1 + (?mid / x)^?slope)": (
        np.geomspace(0.01, 1e4, 60), lambda x, m, s: 1 / (1 + (m / x) ** s), [12, 1.3]
    ),
    "1 / (1 + ((x - ?at) / ?width)^2)": (
        np.linspace(400, 700, 3000), lambda x, a, w: 1 / (1 + ((x - a) / w) ** 2), [532, 0.4]
    ),
    "exp(-(x - ?at)^2 / (2 * ?width^2))": (
        1.7e9 + np.arange(200.0),
        lambda x, a, w: np.exp(-((x - a) ** 2) / (2 * w**2)), [1.7e9 + 70, 9]
    ),
    "sin(2 * pi * x / ?period + ?phase)": (
        np.arange(500.0), lambda x, t, p: np.sin(2 * np.pi * x / t + p), [7.3, 1]
    ),
    "log(x - ?origin)": (np.linspace(10, 30, 60), lambda x, a: np.log(x - a), [9.5]),
    "max(x, ?knee)": (np.linspace(0, 10, 60), np.maximum, [6.3]),
    "1 / (1 + exp(?a - ?b * x))^(1 / ?c)": (
        np.linspace(1, 15, 80),
        lambda x, a, b, c: (1 + np.exp(a - b * x)) ** (-1 / c), [5.3, 0.76, 1.3]
    ),
}  # fmt: skip


@pytest.mark.parametrize("features", SHAPES)
def test_common_shapes_fit_as_well_as_scipy_does_from_the_truth(features):
    x, shape, truth = SHAPES[features]
    clean = 2 + 5 * shape(x, *truth)
    y = clean + 0.005 * np.ptp(clean) * np.random.default_rng(1).normal(size=len(x))

    def curve(x, level, height, *rest):
        return level + height * shape(x, *rest)

    with np.errstate(all="ignore"):
        known = curve(x, *curve_fit(curve, x, y, [2, 5, *truth], **EXACT)[0])
    fit = fit_of({"x": x, "y": y}, features)
    assert fit.train.mse <= np.mean((known - y) ** 2) * (1 + 1e-8)
    assert all(constant.standard_error for constant in fit.model.constants)


@pytest.mark.parametrize("scaling", Scaling)
@pytest.mark.parametrize("known_noise", [False, True])
def test_errors_and_bands_allow_for_the_constants(known_noise, scaling):
    data = decaying()
    data["s"] = sigma = 0.05 + data["t"] / 100
    settings = (
        {"weights": "s", "weighting": Weighting.SIGMA} if known_noise else {"weights": "1 / s^2"}
    )
    fit = fit_of(data, "exp(-t / ?tau)", scaling=scaling, **settings)
    best, covariance = curve_fit(
        decay, data["t"], data["y"], [1, 4, 3], sigma, known_noise, **EXACT
    )
    errors = [*fit.model.uncertainty.standard_errors(), constants(fit)["tau"].standard_error]
    assert [fit.intercept, *fit.coefficients, constants(fit)["tau"].value] == approx(best)
    assert errors == approx(np.sqrt(covariance.diagonal()), rel=1e-5)
    _, height, tau = best
    slopes = np.array([1, np.exp(-20 / tau), height * 20 / tau**2 * np.exp(-20 / tau)])
    quantile = stats.norm.ppf(0.975) if known_noise else stats.t.ppf(0.975, 37)
    low, high = fit.model.estimate({"t": np.array([20.0])}, 1, Task()).intervals["confidence"]
    assert (high - low) / 2 == approx([quantile * np.sqrt(slopes @ covariance @ slopes)], rel=1e-5)


def test_validation_refits_the_constants_in_each_fold():
    data = decaying(20)
    t, y, fit = data["t"], data["y"], fit_of(data, "exp(-t / ?tau)")
    errors = []
    for held in fit.design.partition.folds:
        best, _ = curve_fit(decay, np.delete(t, held), np.delete(y, held), [1, 4, 3], **EXACT)
        errors += list(decay(t[held], *best) - y[held])
    assert validate(fit.solver, Task()).score(0).mse == approx(np.mean(np.square(errors)), rel=1e-6)


def test_a_held_constant_is_a_plain_number():
    data = decaying()
    held, plain = fit_of(data, "exp(-t / ?tau)", held=(("tau", 5.0),)), fit_of(data, "exp(-t / 5)")
    assert predictions(held) == approx(predictions(plain))
    assert held.model.uncertainty.standard_errors() == approx(
        plain.model.uncertainty.standard_errors()
    )
    assert constants(held)["tau"].held and constants(held)["tau"].standard_error is None


def test_a_constant_is_shared_by_its_terms_and_a_hint_only_settles_ties():
    data = decaying(60)
    data["g"] = np.tile(["a", "b"], 30)
    data["y"] += (data["g"] == "b") * 2 * np.exp(-data["t"] / 3)
    tau = constants(fit_of(data, "g * exp(-t / ?tau)", starts=(("tau", -0.01),)))["tau"]
    assert abs(tau.value - 3) < 2 * tau.standard_error < 0.2
    for hint in (-1.0, 1.0):
        fit = fit_of(data, "exp(-t / ?root^2)", starts=(("root", hint),))
        assert constants(fit)["root"].value * hint > 0


@pytest.mark.parametrize(
    ("features", "straight", "vague"),
    [
        ("exp(-t / ?tau)", True, {"tau"}),
        ("?a * exp(-t / ?tau)", False, {"a"}),
        ("exp(-t * ?a / ?b)", False, {"a", "b"}),
        ("exp(-(t - ?start) / ?tau)", False, {"start"}),
    ],
)
def test_constants_that_the_rows_cannot_determine_are_named(features, straight, vague):
    data = decaying()
    if straight:
        data["y"] += data["t"] - decay(data["t"], 1, 4, 3)
    fit = fit_of(data, features)
    assert {c.name for c in fit.model.constants if c.standard_error is None} == vague
    assert all(f"?{name}" in " ".join(fit.notes) for name in vague)
    assert np.isnan(fit.model.uncertainty.standard_errors()[1]) and fit.train.mse < 0.012


def test_a_term_that_no_value_can_define_is_refused():
    with pytest.raises(InputError, match=r"No value of \?a"):
        fit_of(decaying(), "sqrt(-1 - ?a^2 * t)")


@pytest.mark.parametrize("seed", [24, 29, 34])
def test_a_term_that_chases_noise_in_the_sample_stays_finite_on_all_rows(seed):
    random = np.random.default_rng(seed)
    fit = fit_of({"x": random.uniform(1, 5, 1500), "y": random.normal(size=1500)}, "exp(x / ?tau)")
    assert fit.train.rows == 1500
    assert fit.train.rmse == approx(1, abs=0.1)
