"""The fit against independent answers: NIST, 300-digit arithmetic and scikit-learn."""

import mpmath
import numpy as np
import pytest
from sklearn.linear_model import Ridge

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.features.expression import evaluate
from tests.nist import NIST_SETS, correct_digits, read_nist
from tests.support import column_list, fit_of, plane, predictions, wave


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_coefficients(reference, name):
    case = read_nist(reference, name)
    fit = fit_of(case.columns, case.features, intercept=case.intercept)
    found = [fit.intercept] * case.intercept + list(fit.coefficients)
    assert correct_digits(found, case.certified) >= (12 if name == "Filip" else 7.5)


def precise_curves(x, y, powers, centre, lams):
    with mpmath.workdps(300):
        rows = len(x)
        scaled = []
        for power in powers:
            term = [(mpmath.mpf(value) - centre) ** power for value in x]
            mean = mpmath.fsum(term) / rows
            deviation = mpmath.sqrt(mpmath.fsum((value - mean) ** 2 for value in term) / rows)
            scaled.append([(value - mean) / deviation for value in term])
        z = mpmath.matrix(scaled)
        gram, moments = z * z.T, z * mpmath.matrix(y.tolist())
        for lam in lams:
            theta = mpmath.lu_solve(gram + lam * mpmath.eye(len(powers)), moments)
            yield np.array([float(value) for value in z.T * theta]) + y.mean()


INPUTS = {
    "years": np.arange(1970.0, 2021),
    "timestamps": 1.7e9 + np.random.default_rng(0).uniform(0, 86_400, 40),
    "skewed": np.exp(np.random.default_rng(1).normal(7, 1, 50)),
}


@pytest.mark.parametrize("inputs", INPUTS)
@pytest.mark.parametrize("form", ["literal", "poly", "gaps"])
def test_degree_15_matches_a_high_precision_solution(inputs, form):
    x = INPUTS[inputs]
    y = np.sin(5 * (x - x.min()) / np.ptp(x)) + np.random.default_rng(2).normal(0, 0.2, len(x))
    powers = [2, 3, 5, 6, 9] if form == "gaps" else range(1, 16)
    features = "poly(x, 15)" if form == "poly" else ", ".join(f"x^{power}" for power in powers)
    lams = [0, 1e-30, 1e-12, 1e-4, 1, 1e3, 1e9]
    expected = precise_curves(x, y, powers, x.mean() if form == "poly" else 0, lams)
    for lam, curve in zip(lams, expected, strict=True):
        fit = fit_of({"x": x, "y": y}, features, lam=lam)
        assert np.abs(predictions(fit) - curve).max() < 1e-8 * y.std()


@pytest.mark.parametrize("rows", [6, 60, 30_000])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scaling", Scaling)
def test_equal_to_scikit_learn(rows, intercept, scaling):
    columns = plane(rows, 8)
    x1, x2, x3 = (columns[name] for name in ("x1", "x2", "x3"))
    terms = np.column_stack([*list(columns.values())[:8], x1 * x2, x3**2, np.exp(x1 / 3)])
    centres = terms.mean(axis=0) if intercept and scaling != "none" else np.zeros(11)
    scales = {
        "standard": terms.std(axis=0) if intercept else np.sqrt((terms**2).mean(axis=0)),
        "sample": terms.std(axis=0, ddof=1) if intercept else np.sqrt((terms**2).mean(axis=0)),
        "range": np.ptp(terms, axis=0) if intercept else np.abs(terms).max(axis=0),
        "none": np.ones(11),
    }[scaling]
    scaled = (terms - centres) / scales
    ridge = Ridge(alpha=2.5, fit_intercept=intercept, solver="svd").fit(scaled, columns["y"])
    features = column_list(8) + ", x1 * x2, x3^2, exp(x1 / 3)"
    fit = fit_of(columns, features, lam=2.5, scaling=scaling, intercept=intercept)
    assert fit.theta == pytest.approx([ridge.intercept_, *ridge.coef_], rel=1e-8, abs=1e-10)
    assert fit.intercept + terms @ fit.coefficients == pytest.approx(ridge.predict(scaled))
    assert predictions(fit) == pytest.approx(ridge.predict(scaled))
    squares = ((ridge.predict(scaled) - columns["y"]) ** 2).sum()
    assert fit.cost == pytest.approx((squares + 2.5 * ridge.coef_ @ ridge.coef_) / (2 * rows))


@pytest.mark.parametrize(
    ("rows", "features"),
    [
        (30, "x1, x2, x1"),
        (30, "x1, x2, x1 + x2"),
        (30, "x1^2, 2 * x1^2, x2^3"),
        (30, "x1, x1 + 273.15 + 0 * x2"),
        (4, column_list(8)),
        (3, "poly(x1, 6)"),
    ],
)
def test_a_minimum_that_is_not_unique_is_the_limit_of_small_lambda(rows, features):
    columns = plane(rows, 8)
    fit = fit_of(columns, features)
    terms = np.column_stack([evaluate(t.expression, columns, rows) for t in fit.design.terms])
    scaled = (terms - terms.mean(axis=0)) / terms.std(axis=0)
    assert fit.theta[1:] == pytest.approx(np.linalg.pinv(scaled, 1e-10) @ columns["y"], abs=1e-8)
    assert any("not unique" in note for note in fit.notes)


@pytest.mark.parametrize("weights", [(1, 1, 1000, 1000), (0, 1, 5, 0), (0, 0, 0, 0)])
def test_penalty_weights_match_the_normal_equations(weights):
    columns = wave(40)
    keys = ("x", "x^2", "x^3", "x^4")
    fit = fit_of(
        columns, ", ".join(keys), lam=0.7, penalties=tuple(zip(keys, weights, strict=True))
    )
    terms = columns["x"][:, None] ** np.arange(1, 5)
    z = (terms - terms.mean(axis=0)) / terms.std(axis=0)
    expected = np.linalg.solve(z.T @ z + 0.7 * np.diag(weights), z.T @ columns["y"])
    assert fit.theta[1:] == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("scaling", Scaling)
def test_weight_k_equals_k_copies(scaling):
    columns = wave(25) | {"w": np.arange(25) % 4}
    copies = {name: np.repeat(values, columns["w"]) for name, values in columns.items()}
    weighted = fit_of(columns, "poly(x, 4)", lam=3, weights="w", scaling=scaling)
    copied = fit_of(copies, "poly(x, 4)", lam=3, scaling=scaling)
    assert weighted.theta == pytest.approx(copied.theta)
    assert (weighted.cost, weighted.train.r2) == pytest.approx((copied.cost, copied.train.r2))
