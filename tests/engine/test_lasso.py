"""The lasso and the elastic net, beside scikit-learn, published answers and exact arithmetic."""

import itertools

import mpmath
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import ElasticNet, lars_path
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.task import Task
from ridgelab.engine.views.lambda_scale import LambdaScale
from tests.support import column_list, fit_of, plane, predictions, wave


def matrix(data, inputs):
    return np.column_stack([data[f"x{number}"] for number in range(1, inputs + 1)])


def peer(lam, l1, rows):
    net = ElasticNet(alpha=lam / rows, l1_ratio=l1, tol=1e-15, max_iter=1_000_000)
    return make_pipeline(StandardScaler(), net)


@pytest.fixture
def diabetes(reference):
    table = pd.read_csv(reference / "books" / "diabetes.csv")
    names = [name for name in table if name != "y"]
    return lambda **settings: fit_of(dict(table), ", ".join(names), **settings)


def test_published_answers(diabetes):
    lasso, net = diabetes(lam=2210, l1=1), diabetes(lam=221, l1=0.5)
    known = [0, -4.319490234, 5.487192717, 0.7478122216, 0, 0, -0.5439189616, 0, 40.68471416, 0]
    assert lasso.coefficients.tolist() == approx(known, rel=1e-7, abs=0)
    assert (lasso.intercept, lasso.cost) == approx((-218.7849292, 1839.143716), rel=1e-7)
    figures = (net.intercept, net.coefficients[8], net.cost)
    assert figures == approx((-200.8097281, 34.91872018, 1636.207735), rel=1e-7)


def test_published_path(diabetes):
    solver = diabetes(l1=1).solver
    names = np.array([term.name for term in solver.design.terms])

    def alive(lam):
        return names[solver.minimum(lam, Task()).theta[1:] != 0].tolist()

    entered = dict.fromkeys(name for lam in np.geomspace(2e4, 1, 900) for name in alive(lam))
    assert " ".join(entered) == "bmi s5 bp s3 sex s6 s1 s4 s2 age"
    for name, lam, above in [
        ("bmi", 19960.73327, 0),
        ("s3", 45.87953303, 1),
        ("s3", 27.55045146, 0),
    ]:
        assert (name in alive(lam * (1 + 1e-7)), name in alive(lam * (1 - 1e-7))) == (
            above,
            not above,
        )


@pytest.mark.parametrize("l1", [1, 0.5, 0.05])
@pytest.mark.parametrize(("rows", "inputs", "lam"), [(60, 8, 9), (15, 40, 2), (20, 250, 3)])
def test_theta_equals_scikit_learns(rows, inputs, lam, l1):
    data = plane(rows, inputs)
    known = peer(lam, l1, rows).fit(matrix(data, inputs), data["y"])[-1]
    fit = fit_of(data, column_list(inputs), lam=lam, l1=l1)
    assert fit.theta == approx([known.intercept_, *known.coef_], abs=1e-8)
    assert (fit.theta[1:] == 0).tolist() == (known.coef_ == 0).tolist()


@pytest.mark.parametrize("seed", range(60))
def test_the_conditions_for_a_minimum_hold(seed):
    random = np.random.default_rng(seed)
    rows, inputs = random.choice([6, 40]), random.choice([1, 5, 12])
    data = plane(rows, inputs, seed) | {"w": random.uniform(0.2, 3, rows)}
    names = [f"x{n}" for n in range(1, inputs + 1)] + ["2 * x1", "x1^2", "x1 + 1"][: seed % 4]
    penalties = random.choice([0, 1, 1, 1, 4], len(names))
    l1, weights = random.choice([1, 1, 0.3]), data["w"] if seed % 2 else np.ones(rows)
    settings = {
        "l1": l1,
        "scaling": Scaling(random.choice(Scaling)),
        "intercept": bool(seed % 5),
        "weights": "w" if seed % 2 else None,
        "penalties": tuple(zip(names, penalties.tolist(), strict=True)),
    }
    x1 = data["x1"]
    terms = np.column_stack([matrix(data, inputs), 2 * x1, x1**2, x1 + 1])[:, : len(names)]
    for lam in 10 ** random.uniform(-4, 3, 4):
        fit = fit_of(data, ", ".join(names), lam=lam, **settings)
        residuals = data["y"] - fit.intercept - terms @ fit.coefficients
        assert predictions(fit) == approx(data["y"] - residuals, abs=1e-8)
        theta, divisors = fit.theta[1:], fit.solver.scales.divisors
        pulls = (weights * residuals) @ terms / divisors - lam * (1 - l1) * penalties * theta
        bounds = lam * l1 * penalties
        faults = np.where(
            theta == 0, np.abs(pulls) - bounds, np.abs(pulls - bounds * np.sign(theta))
        )
        assert faults.max() < 1e-8 * np.abs(data["y"] @ terms / divisors).max()
        assert not settings["intercept"] or weights @ residuals == approx(0, abs=1e-7)


def exact_lasso(x, y, degree, lam, l1):
    """The fitted values, by trying every pattern of signs in 100-digit arithmetic."""
    with mpmath.workdps(100):
        columns = []
        for power in range(1, degree + 1):
            values = mpmath.matrix([mpmath.mpf(v) ** power for v in x])
            values -= sum(values) / len(x)
            columns.append(values * mpmath.sqrt(len(x)) / mpmath.norm(values))
        target, best = mpmath.matrix(y.tolist()) - y.mean(), (mpmath.inf, None)
        for signs in itertools.product([-1, 0, 1], repeat=degree):
            if active := [column for column, sign in zip(columns, signs, strict=True) if sign]:
                terms = mpmath.matrix([list(column) for column in active]).T
                gram = terms.T * terms + mpmath.mpf(lam) * (1 - l1) * mpmath.eye(len(active))
                pulls = mpmath.matrix([sign for sign in signs if sign]) * lam * l1
                theta = mpmath.lu_solve(gram, terms.T * target - pulls)
                penalty = (1 - l1) * mpmath.norm(theta) ** 2 + 2 * l1 * mpmath.norm(theta, 1)
                cost = mpmath.norm(terms * theta - target) ** 2 + lam * penalty
                best = min(best, (cost, terms * theta), key=lambda pair: pair[0])
        return np.array([float(value) for value in best[1]]) + y.mean()


@pytest.mark.parametrize(
    ("lam", "l1"), [(1, 1), (1e-3, 1), (1e-6, 1), (1e-9, 1), (1e-12, 1), (1e-9, 0.5), (1e-18, 0.5)]
)
def test_powers_of_a_year_are_right(lam, l1):
    data = wave(12, noise=0.1)
    data["x"] = 2000 + np.round(2 * data["x"], 1)
    fit = fit_of(data, "x, x^2, x^3, x^4, x^5", lam=lam, l1=l1)
    assert predictions(fit) == approx(exact_lasso(data["x"], data["y"], 5, lam, l1), abs=1e-7)


@pytest.mark.parametrize("l1", [1, 0.4])
def test_the_slider_ends_where_the_last_term_leaves(l1):
    data = plane(50, 6)
    end = LambdaScale(*fit_of(data, column_list(6), l1=l1).solver.lambda_decades).value(1)
    at_end, before = (fit_of(data, column_list(6), l1=l1, lam=end * share) for share in (1, 0.985))
    assert not at_end.coefficients.any() and np.count_nonzero(before.coefficients) == 1
    assert (at_end.degrees_of_freedom, at_end.model.uncertainty) == (1, None)


@pytest.mark.parametrize("l1", [1, 0.4])
@pytest.mark.parametrize("scheme", [Scheme.SHUFFLED, Scheme.LEAVE_ONE_OUT])
def test_validation_equals_refitting_each_fold(scheme, l1):
    data = plane(33, 6)
    x, y, fit = matrix(data, 6), data["y"], fit_of(data, column_list(6), l1=l1, split=Split(scheme))
    folds = fit.design.partition.folds if scheme is Scheme.SHUFFLED else np.arange(33)[:, None]
    errors = []
    for held in folds:
        model = peer(4, l1, 33 - len(held)).fit(np.delete(x, held, 0), np.delete(y, held))
        errors += list(model.predict(x[held]) - y[held])
    assert validate(fit.solver, Task()).score(4).mse == approx(np.mean(np.square(errors)), rel=1e-8)


def test_leave_one_out_on_too_many_rows_is_refused_at_once():
    fit = fit_of(wave(10_001), "x", l1=1, split=Split(Scheme.LEAVE_ONE_OUT))
    with pytest.raises(InputError, match="ten folds"):
        validate(fit.solver, Task())


def test_plain_descent_is_the_proximal_update():
    data, lam, alpha = plane(30, 5), 12, 0.2
    terms = np.column_stack([np.ones(30), StandardScaler().fit_transform(matrix(data, 5))])
    theta = np.zeros(6)
    for _ in range(7):
        theta -= alpha * terms.T @ (terms @ theta - data["y"]) / 30
        theta[1:] = np.sign(theta[1:]) * np.maximum(np.abs(theta[1:]) - alpha * lam / 30, 0)
    fit = fit_of(data, column_list(5), lam=lam, l1=1, method=Method.PLAIN, alpha=alpha, steps=7)
    assert fit.theta == approx(theta, rel=1e-11) and not fit.converged
    assert fit.run.excess_cost == approx(fit.cost - fit.solver.cost(fit.run.minimum, lam))


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("l1", [1, 0.5])
def test_every_method_reaches_the_minimum_and_its_zeros(method, l1):
    data = plane(30, 5)
    known = peer(20, l1, 30).fit(matrix(data, 5), data["y"])[-1].coef_
    fit = fit_of(data, column_list(5), lam=20, l1=l1, method=method)
    assert fit.converged and fit.theta[1:] == approx(known, abs=1e-8)
    assert (fit.theta[1:] == 0).tolist() == (known == 0).tolist() and not known.all()


@pytest.mark.parametrize(("rows", "inputs"), [(60, 12), (20, 90)])
def test_the_knots_of_the_path_are_those_of_least_angle_regression(rows, inputs):
    data = plane(rows, inputs)
    x = StandardScaler().fit_transform(matrix(data, inputs))
    alphas, _, thetas = lars_path(x, data["y"] - data["y"].mean(), method="lasso")
    solver = fit_of(data, column_list(inputs), l1=1).solver
    assert solver.quadratic.knots(Task()).lams == approx(alphas * rows, abs=1e-8)
    assert solver.path(alphas[::-1] * rows, Task()).theta[::-1, 1:] == approx(thetas.T, abs=1e-8)
