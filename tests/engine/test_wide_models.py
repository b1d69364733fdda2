"""Models of many terms take quicker routes. Each must give the answer of refitting every fold."""

import mpmath
import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.solvers import folds
from ridgelab.engine.solvers.ridge import small_folds
from ridgelab.engine.task import Task
from tests.support import column_list, fit_of, plane, predictions


def refitted_residuals(fit, lam, own_scaling=True):
    """Each fold's, by NumPy's least squares on the terms as typed."""
    design, table = fit.design, fit.design.table
    inputs, count = table.inputs(table.by_name), table.row_count
    x = np.column_stack([evaluate(term.expression, inputs, count) for term in design.terms])
    y, w = inputs["y"], np.ones(count) if design.weights is None else design.weights
    for held in design.partition.folds:
        train = np.delete(np.arange(count), held)
        rows = train if own_scaling else np.arange(count)
        centre = np.average(x[train], 0, w[train]) * design.intercept
        level = np.average(y[train], 0, w[train]) * design.intercept
        about = np.average(x[rows], 0, w[rows]) * design.intercept
        scale = np.sqrt(np.average((x[rows] - about) ** 2, 0, w[rows]))
        z = (x - centre) / np.where(scale > 0, scale, np.inf)
        root = np.sqrt(w[train])
        stacked = np.vstack([z[train] * root[:, None], np.sqrt(lam) * np.eye(x.shape[1])])
        target = np.append((y[train] - level) * root, np.zeros(x.shape[1]))
        yield held, z[held] @ np.linalg.lstsq(stacked, target, 1e-12)[0] + level - y[held]


def refitted_error(fit, lam, **options):
    held, residuals = map(
        np.concatenate, zip(*refitted_residuals(fit, lam, **options), strict=True)
    )
    weights = None if fit.design.weights is None else fit.design.weights[held]
    return np.average(residuals**2, weights=weights)


def sparse_pairs(rows=220):
    random = np.random.default_rng(0)
    levels = {name: random.choice(list("abcdefghijk"), rows) for name in "fg"}
    return plane(rows, 1) | levels | {"w": random.uniform(0.5, 2, rows)}


def nearly_dependent():
    data = plane(200, 70)
    return data | {"x2": data["x1"] + 1e-6 * data["x2"]}


def with_far_row():
    data = plane(200, 70)
    data["x3"][0] = 1e9
    return data


CASES = {
    "dense": (lambda: plane(200, 70), column_list(70), {}),
    "no intercept": (lambda: plane(200, 70), column_list(70), {"intercept": False}),
    "more terms than rows": (lambda: plane(60, 90), column_list(90), {}),
    "rare levels": (sparse_pairs, "x1, f * g", {"weights": "w"}),
    "nearly dependent": (nearly_dependent, column_list(70), {}),
    "far row": (with_far_row, column_list(70), {}),
    "Lanczos": (lambda: plane(2400, 510), column_list(510), {"split": Split(folds=3)}),
}


@pytest.mark.parametrize("name", CASES)
def test_validation_equals_refitting_each_fold(name):
    data, features, settings = CASES[name]
    fit = fit_of(data(), features, **settings)
    validation = validate(fit.solver, Task())
    for lam in (7, 0):
        assert validation.score(lam).mse == approx(refitted_error(fit, lam), rel=1e-7)
    curves = fit.solver.fold_curves(fit.solver.summary, 7, Task())
    for (design, curve, _), (held, known) in zip(curves, refitted_residuals(fit, 7), strict=True):
        inputs = design.table.inputs(design.table.by_name, held)
        assert design.basis.at(inputs, len(held)) @ curve - inputs["y"] == approx(known, 1e-5, 1e-5)


def test_very_many_folds_keep_the_scaling_of_all_the_rows(monkeypatch):
    monkeypatch.setattr(small_folds, "_LEAST_WORK", 0)
    fit = fit_of(sparse_pairs(), "x1, f * g", weights="w", split=Split(folds=40))
    validation = validate(fit.solver, Task())
    for lam, known in ((7, 7), (0, 1e-9)):
        wanted = refitted_error(fit, known, own_scaling=False)
        assert validation.score(lam).mse == approx(wanted, rel=1e-6)


def test_folds_that_would_take_too_long_are_refused(monkeypatch):
    monkeypatch.setattr(folds, "_MOST_WORK", 1)
    for l1 in (0, 1):
        with pytest.raises(InputError, match="at most 30"):
            validate(fit_of(plane(80, 2), "x1", l1=l1, split=Split(folds=40)).solver, Task())


@pytest.mark.parametrize("degree", [6, 12, 15, 20, 30])
def test_unscaled_high_powers_are_right_or_refused(degree):
    random = np.random.default_rng(0)
    x = np.exp(random.normal(size=45))
    y, refused = np.sin(x) + 0.1 * random.normal(size=45), []
    with mpmath.workdps(200):
        powers = mpmath.matrix(
            [[(mpmath.mpf(v) - x.mean()) ** k for k in range(degree + 1)] for v in x]
        )
        gram, moments = powers.T * powers, powers.T * mpmath.matrix(y.tolist())
        for lam in (1e-6, 1, 1e6):
            try:
                fit = fit_of({"x": x, "y": y}, f"poly(x, {degree})", lam=lam, scaling=Scaling.NONE)
            except InputError as error:
                refused.append("Turn on scaling" in str(error))
                continue
            exact = powers * mpmath.lu_solve(gram + lam * mpmath.diag([0] + [1] * degree), moments)
            assert predictions(fit) == approx([float(value) for value in exact], abs=1e-5)
    assert all(refused) and (degree > 12 or not refused)
