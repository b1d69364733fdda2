"""Standard errors and intervals, with weights and a penalty, and where the rows say nothing."""

import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from ridgelab.engine.errors import InputError
from ridgelab.engine.model.predictions import UNDETERMINED, predict_table
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from tests.support import column_list, fit_of, plane, wave


def readings(rows=12):
    random = np.random.default_rng(3)
    x, sigma = np.arange(1.0, rows + 1), random.uniform(0.002, 0.02, rows)
    return {"x": x, "s": sigma, "y": 1 + 2 * x + 1.5 * sigma * random.normal(size=rows)}


def predicted(fit, **columns):
    return predict_table(fit.model, Table.of(columns), Task())


def reach(fit, kind, **columns):
    low, high = predicted(fit, **columns).modelled.intervals[kind]
    return (high - low) / 2


@pytest.mark.parametrize("constant", [1e-6, 1, 1e6])
def test_relative_weights_equal_weighted_least_squares(constant):
    data = readings()
    fit = fit_of(data, "x", weights=f"{constant} / s^2")
    known = sm.WLS(data["y"], sm.add_constant(data["x"]), weights=data["s"] ** -2).fit()
    assert fit.model.uncertainty.standard_errors() == approx(known.bse, rel=1e-9)
    for sigma, brought in ((0.05, {"s": [0.05]}), (np.median(data["s"] ** -2) ** -0.5, {})):
        row = known.get_prediction([[1, 20]], weights=sigma**-2).summary_frame()
        wanted = (row["obs_ci_upper"] - row["mean"]).to_numpy()
        assert reach(fit, "prediction", x=[20], **brought) == approx(wanted, rel=1e-8)


def test_sigma_is_taken_as_known():
    data = readings()
    fit = fit_of(data, "x", weights="s", weighting=Weighting.SIGMA)
    line, covariance = curve_fit(
        lambda x, a, b: a + b * x, data["x"], data["y"], sigma=data["s"], absolute_sigma=True
    )
    assert fit.coefficients[0] == approx(line[1])
    errors = fit.model.uncertainty.standard_errors()
    assert errors == approx(np.sqrt(covariance.diagonal()), rel=1e-5)
    variance = np.array([1, 20]) @ covariance @ [1, 20] + np.median(data["s"]) ** 2
    wanted = stats.norm.ppf(0.975) * np.sqrt(variance)
    assert reach(fit, "prediction", x=[20]) == approx([wanted], rel=1e-5)


@pytest.mark.parametrize("lam", [0, 3])
def test_counts_equal_copies(lam):
    data, counts = wave(9), np.arange(1, 10)
    counted = fit_of(data | {"n": counts}, "x", weights="n", weighting=Weighting.COUNTS, lam=lam)
    copied = fit_of({name: np.repeat(data[name], counts) for name in data}, "x", lam=lam)
    errors = copied.model.uncertainty.standard_errors()
    assert counted.model.uncertainty.standard_errors() == approx(errors)
    assert reach(counted, "prediction", x=[3], n=[5]) == approx(reach(copied, "prediction", x=[3]))


def test_a_sigma_of_zero_is_refused_with_its_row():
    data = readings()
    data["s"][4] = 0
    with pytest.raises(InputError, match="row 5"):
        fit_of(data, "x", weights="s", weighting=Weighting.SIGMA)


@pytest.mark.parametrize("weight", [1, 9, 0])
@pytest.mark.parametrize("rows", [40, 5])
def test_errors_above_lambda_0_are_the_posterior_of_a_normal_prior(rows, weight):
    data, new, lam = plane(rows, 7), plane(3, 7, seed=1), 2.5
    x, ahead = (np.column_stack([d[f"x{n}"] for n in range(1, 8)]) for d in (data, new))
    design, penalty = (
        sm.add_constant(x),
        lam * np.diag([0, *x.var(axis=0) * [1, weight, 1, 1, 1, 1, 1]]),
    )
    inverse = np.linalg.inv(design.T @ design + penalty)
    hat = design @ inverse @ design.T
    freedom = rows - hat.trace()
    covariance = np.sum((data["y"] - hat @ data["y"]) ** 2) / freedom * inverse
    fit = fit_of(data, column_list(7), lam=lam, penalties=(("x2", weight),))
    assert fit.model.uncertainty.standard_errors() == approx(np.sqrt(covariance.diagonal()))
    ahead = sm.add_constant(ahead, has_constant="add")
    wanted = stats.t.ppf(0.975, freedom) * np.sqrt((ahead @ covariance * ahead).sum(axis=1))
    assert reach(fit, "confidence", **new) == approx(wanted)
    shares = (inverse @ design.T @ design).diagonal()[1:]
    assert fit.solver.term_freedoms(fit.run.minimum, lam) == approx(shares)


@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize("absent", ["au", "bv", "av"])
@pytest.mark.parametrize("features", ["f, g, f * g", "f * g", "x, f, g, f * g"])
def test_a_pair_of_levels_that_never_occurs_is_flagged(features, absent, lam):
    pairs = ["au", "av", "bu", "bv"]
    seen = [pair for pair in pairs if pair != absent] * 5
    data = wave(15) | {"f": [pair[0] for pair in seen], "g": [pair[1] for pair in seen]}
    fit = fit_of(data, features, lam=lam)
    result = predicted(fit, x=[5] * 4, f=[p[0] for p in pairs], g=[p[1] for p in pairs])
    wanted = [pair == absent for pair in pairs]
    assert dict(result.flags)[UNDETERMINED].tolist() == wanted
    for low, high in result.modelled.intervals.values():
        assert np.isnan(high - low).tolist() == wanted


def test_duplicate_terms_determine_every_row_and_too_few_values_do_not():
    assert not predicted(fit_of(wave(20), "x, 2 * x"), x=[2, 5]).flags
    three_values = {"x": [1, 2, 4] * 3, "y": np.arange(9)}
    result = predicted(fit_of(three_values, "poly(x, 3)"), x=[2, 3])
    assert result.modelled.undetermined.tolist() == [False, True]


def test_a_term_that_varies_by_rounding_alone_leaves_every_row_determined():
    data = wave(30)
    assert not predicted(fit_of(data, "x, sin(x)^2 + cos(x)^2"), x=data["x"]).flags


def test_a_model_holds_no_rows():
    data = wave(50_000)
    model = fit_of(data | {"id": [f"row {n}" for n in range(50_000)]}, "poly(x, 3)").model
    packed = pickle.dumps(model)
    assert len(packed) < 10_000
    again = pickle.loads(packed)  # noqa: S301
    assert np.array_equal(again.predict(data, 50_000), model.predict(data, 50_000))
