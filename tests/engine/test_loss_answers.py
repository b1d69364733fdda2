"""Logistic regression and Huber's loss against published answers."""

import numpy as np
import pytest

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.tables.table import Table
from tests.support import fit_of, predictions

PRODUCTS = ", ".join(f"a^{i} * b^{d - i}" for d in range(1, 7) for i in range(d + 1))
PRODUCTS = PRODUCTS.replace("a^0 * ", "").replace(" * b^0", "")
HEART = "sbp, tobacco, ldl, famhist, obesity, alcohol, age"


def course(reference, name):
    return dict(zip("aby", np.loadtxt(reference / "course" / name, delimiter=",").T, strict=True))


def book(reference, name):
    import pandas as pd

    return Table.of(pd.read_csv(reference / name))


def coefficients(fit):
    assert fit.converged
    return [fit.intercept, *fit.coefficients]


def test_admissions(reference):
    fit = fit_of(course(reference, "ex2data1.txt"), "a, b")
    assert coefficients(fit) == pytest.approx([-25.16133357, 0.2062317133, 0.2014716004], rel=1e-7)
    errors = fit.model.uncertainty.standard_errors()
    assert errors == pytest.approx([5.798552181, 0.048000652, 0.0486250435], rel=1e-7)
    assert fit.cost == pytest.approx(0.2034977016, rel=1e-7)
    assert predictions(fit, a=[45], b=[85]) == pytest.approx([0.7762906908], rel=1e-7)
    assert fit.train.accuracy == pytest.approx(0.89)


def test_the_first_cost_and_gradient_of_the_course(reference):
    columns, alpha = course(reference, "ex2data1.txt"), 1e-4
    fit = fit_of(columns, "a, b", scaling=Scaling.NONE, method=Method.PLAIN, alpha=alpha, steps=1)
    assert fit.run.history.costs[0] == pytest.approx(0.693, abs=5e-4)
    assert -fit.theta / alpha == pytest.approx([-0.1, -12.0092, -11.2628], abs=5e-5)


@pytest.mark.parametrize(
    ("lam", "cost", "right"),
    [(1, 0.5290027297, 98), (100, 0.6864838339, 72), (0, 0.2192904014, 105)],
)
def test_microchips(reference, lam, cost, right):
    fit = fit_of(course(reference, "ex2data2.txt"), PRODUCTS, scaling=Scaling.NONE, lam=lam)
    assert fit.converged
    assert fit.cost == pytest.approx(cost, rel=1e-7)
    assert fit.train.accuracy == pytest.approx(right / 118)
    if lam == 1:
        assert fit.intercept == pytest.approx(1.27273951, rel=1e-7)
    if lam == 0:
        assert np.abs(fit.coefficients).max() == pytest.approx(4291, abs=1)


def test_heart_disease(reference):
    table = book(reference, "books/SAheart.data")
    free = [-4.12959973, 0.005760676691, 0.07952563069, 0.184779334, 0.9391854892]
    free += [-0.03454343376, 0.0006065017264, 0.04254120986]
    assert coefficients(fit_of(table, HEART, "chd")) == pytest.approx(free, rel=1e-7)
    lasso = [-3.639878503, 0.001389877758, 0.0620738336, 0.1239687239, 0.7149051708]
    lasso += [0, 0, 0.03645546105]
    fit = fit_of(table, HEART, "chd", lam=10, l1=1)
    assert coefficients(fit) == pytest.approx(lasso, rel=1e-7, abs=0)


def test_stack_loss(reference):
    table = book(reference, "books/stackloss.csv")
    fit = fit_of(table, "all", table.columns[-1].name, loss="huber")
    expected = [-41.02649835, 0.8293843346, 0.9260659662, -0.1278467249]
    assert coefficients(fit) == pytest.approx(expected, rel=1e-6)
    rows, y = np.arange(21), table.columns[-1].values
    shares = fit.solver.robust_weights(fit.run.point.curve, 0.0, rows)
    scale = shares[20] * abs(predictions(fit) - y)[20] / 1.345
    assert scale == pytest.approx(2.440536092, rel=1e-6)
    assert np.flatnonzero(shares < 1).tolist() == [2, 3, 20]


def test_phone_calls(reference):
    fit = fit_of(book(reference, "books/phones.csv"), "year", "calls", loss="huber")
    assert coefficients(fit) == pytest.approx([-102.5301516, 2.039610727], rel=1e-6)


@pytest.mark.parametrize("weights", [None, "sigma"])
def test_huber_recovers_the_load_cell(reference, weights):
    table, load = book(reference, "curves/load-cell.csv"), np.linspace(0, 500, 11)
    truth, sigma = 0.002 + 0.004 * load - 6e-8 * load**2, 0.0004 + 4e-6 * load

    def worst(loss):
        settings = {"weights": weights, "weighting": Weighting.SIGMA, "loss": loss}
        fit = fit_of(table, "poly(load_N, 2)", "output_mV_V", **settings)
        return np.abs((predictions(fit, load_N=load) - truth) / sigma).max()

    assert worst("huber") < 0.7
    assert worst("squared") > 1.2
