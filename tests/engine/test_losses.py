"""Logistic regression and Huber's loss, against the conditions for a minimum and plain refits."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import expit

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.solvers.reweighted import reweighted_solver
from ridgelab.engine.task import Task
from ridgelab.engine.views.error_curve import error_curve
from tests.support import experiment_of, fit_of, plane, predictions

LOSSES = ["logistic", "huber"]


def rows_for(loss, count, seed=0):
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=(3, count))
    h = 0.5 + a - b + 0.3 * a * b
    y = 1.0 * (random.random(count) < expit(h))
    if loss == "huber":
        y = h + random.standard_t(2, count)
    columns = {"a": 3 + a, "b": 10 * b, "c": c + a, "y": y}
    return columns | {"w": 1.0 * random.integers(1, 5, count), "team": random.integers(0, 5, count)}


def matrix(columns):
    return np.column_stack([columns[name] for name in "abc"])


def huber_slopes(residuals, copies=1):
    bend = 1.345 * np.median(np.repeat(np.abs(residuals), copies)) / 0.6744897501960817
    return np.clip(residuals, -bend, bend)


def divisors(x, w, scaling, intercept):
    centred = x - np.average(x, 0, w) if intercept else x
    return {
        Scaling.STANDARD: np.sqrt(w @ centred**2 / w.sum()),
        Scaling.SAMPLE: np.sqrt(w @ centred**2 / (w.sum() - intercept)),
        Scaling.RANGE: np.ptp(x, axis=0) if intercept else np.abs(x).max(axis=0),
        Scaling.NONE: np.ones(x.shape[1]),
    }[scaling]


@pytest.mark.parametrize("seed", range(60))
def test_the_conditions_for_a_minimum_hold(seed):
    random, loss = np.random.default_rng([seed, 1]), LOSSES[seed % 2]
    columns = rows_for(loss, int(random.choice([60, 301])), seed)
    lam, l1 = float(random.choice([0, 0.1, 3, 40])), float(random.choice([0, 0.4, 1]))
    scaling, intercept = Scaling(random.choice(list(Scaling))), bool(random.random() < 0.8)
    kind, p = [None, *Weighting][random.integers(4)], random.choice([0, 1, 1, 5], 3)
    fit = fit_of(
        columns,
        "a, b, c",
        loss=loss,
        lam=lam,
        l1=l1,
        scaling=scaling,
        intercept=intercept,
        weights=kind and "w",
        weighting=kind or Weighting.RELATIVE,
        penalties=tuple(zip("abc", map(float, p), strict=True)),
    )
    x, y, w = matrix(columns), columns["y"], columns["w"]
    w = {None: np.ones(len(y)), Weighting.SIGMA: w**-2}.get(kind, w)
    h = fit.intercept + x @ fit.coefficients
    copies = w.astype(int) if kind is Weighting.COUNTS else 1
    slopes = w * (expit(h) - y if loss == "logistic" else huber_slopes(h - y, copies))
    scales = divisors(x, w, scaling, intercept)
    theta, tolerance = fit.coefficients * scales, 1e-7 * np.abs(slopes) @ np.abs(x) / scales
    pulls = -slopes @ x / scales - lam * (1 - l1) * p * theta
    faults = np.where(
        theta == 0, np.abs(pulls) - lam * l1 * p, np.abs(pulls - lam * l1 * p * np.sign(theta))
    )
    assert fit.converged
    assert (faults <= tolerance).all()
    assert abs(slopes.sum() if intercept else fit.intercept) <= 1e-7 * np.abs(slopes).sum()


@pytest.mark.parametrize("loss", LOSSES)
def test_counts_are_copies(loss):
    columns = rows_for(loss, 40)
    copied = {name: np.repeat(values, columns["w"].astype(int)) for name, values in columns.items()}
    one = fit_of(columns, "a, b", loss=loss, lam=2, weights="w", weighting=Weighting.COUNTS)
    other = fit_of(copied, "a, b", loss=loss, lam=2)
    assert one.coefficients == pytest.approx(other.coefficients, rel=1e-7)
    assert one.train.figures == pytest.approx(other.train.figures | {"rows": 40}, rel=1e-7)
    errors = [fit.model.uncertainty.standard_errors() for fit in (one, other)]
    assert errors[0] == pytest.approx(errors[1], rel=1e-6)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_unit_of_relative_weights_changes_nothing(loss):
    columns = rows_for(loss, 80)
    one, other = (fit_of(columns, "a, b", loss=loss, weights=w).model for w in ("w", "w / 1e6"))
    assert one.coefficients == pytest.approx(other.coefficients, rel=1e-7)
    assert one.uncertainty.standard_errors() == pytest.approx(other.uncertainty.standard_errors())


@pytest.mark.parametrize("l1", [0, 1])
@pytest.mark.parametrize("loss", LOSSES)
def test_powers_of_a_year_and_duplicate_terms_give_the_same_curve(loss, l1):
    columns = rows_for(loss, 200)
    columns["t"] = np.round(8 * columns["a"] - 24)
    columns["year"] = 2000 + columns["t"]
    expected = predictions(fit_of(columns, "t, t^2, t^3, t^4, b", loss=loss))
    fit = fit_of(columns, "year, year^2, year^3, year^4, b, 2 * b", loss=loss, l1=l1)
    assert fit.converged
    assert predictions(fit) == pytest.approx(expected, abs=1e-6)


def test_huber_has_the_standard_errors_of_statsmodels():
    api = pytest.importorskip("statsmodels.api")
    columns = rows_for("huber", 50)
    theirs = api.RLM(columns["y"], api.add_constant(matrix(columns))).fit(conv="coefs", tol=1e-12)
    errors = fit_of(columns, "a, b, c", loss="huber").model.uncertainty.standard_errors()
    assert errors == pytest.approx(theirs.bse, rel=1e-6)


@pytest.mark.parametrize("far", [1e3, 1e12])
def test_huber_finds_an_exact_line_among_far_rows(far):
    x = np.arange(20.0)
    y = 1 + 2 * x + far * np.isin(x, [3, 11])
    fit = fit_of({"x": x, "y": y}, "x", loss="huber")
    assert fit.converged
    assert [fit.intercept, *fit.coefficients] == pytest.approx([1, 2], abs=1e-6)
    assert fit.model.uncertainty is None


def test_a_far_row_does_not_choose_lambda():
    columns, chosen = rows_for("huber", 60), []
    for far in (30, 1e6):
        columns["y"][7] = far
        validation = validate(fit_of(columns, "poly(a, b, 3)", loss="huber").solver, Task())
        chosen.append([validation.best_lambda, validation.one_se_lambda])
    assert chosen[0] == pytest.approx(chosen[1], rel=0.4)


def refitted_error(experiment, columns, design, lam):
    """The held-out error from a separate fit to a table of each round's training rows."""
    folds, totals = design.partition.folds, np.zeros(2)
    if experiment.split.scheme is Scheme.LEAVE_ONE_OUT:
        folds = list(np.concatenate(folds)[:, None])
    ordered = experiment.split.scheme is Scheme.ORDERED
    for number in range(ordered, len(folds)):
        rest = np.concatenate([*folds[:number], *([] if ordered else folds[number + 1 :])])
        part = replace(experiment, table=experiment.table.part(rest), split=Split(), lam=lam)
        predicted = predictions(Analysis().fit(part), **columns)[folds[number]]
        y, w = columns["y"][folds[number]], columns["w"][folds[number]]
        errors = np.abs(predicted - y)
        totals += [w @ (-np.log1p(-errors) if experiment.loss == "logistic" else errors), w.sum()]
    return totals[0] / totals[1]


@pytest.mark.parametrize(
    ("count", "split", "l1", "scaling"),
    [
        (90, Split(folds=4), 0, Scaling.STANDARD),
        (90, Split(folds=4), 1, Scaling.RANGE),
        (30, Split(Scheme.LEAVE_ONE_OUT), 0, Scaling.SAMPLE),
        (200, Split(Scheme.GROUPS, folds_by="team"), 0.5, Scaling.NONE),
        (300, Split(Scheme.ORDERED, folds=3), 0, Scaling.STANDARD),
        (9_000, Split(folds=3), 0, Scaling.STANDARD),
        (12_000, Split(folds=3), 0, Scaling.STANDARD),
        (12_000, Split(folds=4), 1, Scaling.STANDARD),
        (24_000, Split(Scheme.ORDERED, folds=2), 0, Scaling.STANDARD),
    ],
)
@pytest.mark.parametrize("loss", LOSSES)
def test_validation_agrees_with_refitting(loss, count, split, l1, scaling):
    columns = rows_for(loss, count)
    settings = {"loss": loss, "l1": l1, "scaling": scaling, "split": split, "weights": "w"}
    experiment = experiment_of(columns, "a, b, c, a * b, a^2, b^2, c^2", **settings)
    validation = validate(Analysis().solver(experiment, Task()), Task())
    for lam in (count / 500, count / 5):
        lam = float(validation.lams[validation.lams[:-3].searchsorted(lam)])
        expected = refitted_error(experiment, columns, validation.solver.design, lam)
        tolerance = 1e-6 if count <= 10_000 else 1e-3
        on_curve = validation.errors[validation.lams == lam][0]
        assert on_curve == pytest.approx(expected, rel=tolerance)
        assert validation.score(lam).error == pytest.approx(expected, rel=tolerance)
        assert validation.estimate(lam).error == pytest.approx(expected, rel=tolerance)
        training = Analysis().fit(replace(experiment, lam=lam)).train.error
        assert validation.train[validation.lams == lam] == pytest.approx(training, rel=tolerance)


def test_leave_one_out_has_a_stated_limit():
    fit = fit_of(rows_for("logistic", 1001), "a", split=Split(Scheme.LEAVE_ONE_OUT))
    with pytest.raises(InputError, match="at most 1,000 rows"):
        validate(fit.solver, Task())


@pytest.mark.parametrize("loss", LOSSES)
def test_the_lasso_slider_ends_where_the_last_term_goes(loss):
    experiment = experiment_of(rows_for(loss, 100), "a, b, c", loss=loss, l1=1)
    top = 10 ** Analysis().solver(experiment, Task()).lambda_decades[1]
    assert not Analysis().fit(replace(experiment, lam=top)).coefficients.any()
    assert Analysis().fit(replace(experiment, lam=0.98 * top)).coefficients.any()


@pytest.mark.parametrize("l1", [0, 0.5])
def test_plain_descent_is_the_update_of_the_course(l1):
    columns, alpha, lam = rows_for("logistic", 50), 0.01, 4.0
    x, y, theta = np.column_stack([np.ones(50), matrix(columns)]), columns["y"], np.zeros(4)
    for _ in range(100):
        decay = lam * (1 - l1) * np.append(0, theta[1:])
        theta = theta - alpha / 50 * (x.T @ (expit(x @ theta) - y) + decay)
        theta[1:] = np.sign(theta[1:]) * np.maximum(np.abs(theta[1:]) - alpha * lam * l1 / 50, 0)
    settings = {"method": Method.PLAIN, "alpha": alpha, "steps": 100, "scaling": Scaling.NONE}
    fit = fit_of(columns, "a, b, c", lam=lam, l1=l1, **settings)
    assert fit.run.status is Status.STOPPED
    assert fit.theta == pytest.approx(theta, rel=1e-10)


@pytest.mark.parametrize("l1", [0, 1])
@pytest.mark.parametrize("method", [Method.PLAIN, Method.MOMENTUM])
@pytest.mark.parametrize("loss", LOSSES)
def test_every_method_reaches_the_same_minimum(loss, method, l1):
    experiment = experiment_of(rows_for(loss, 80), "a, b, c", loss=loss, lam=5, l1=l1)
    fit, default = Analysis().fit(replace(experiment, method=method)), Analysis().fit(experiment)
    assert fit.converged
    assert fit.theta == pytest.approx(default.theta, abs=1e-8)
    too_fast = replace(experiment, method=Method.PLAIN, alpha=50.0, steps=501)
    assert Analysis().fit(too_fast).run.status is Status.DIVERGED


def is_separable(x, y):
    """By linear programming: is there a direction that helps some row and harms none?"""
    gains = np.column_stack([np.ones(len(y)), x]) * (2 * y - 1)[:, None]
    return -linprog(-gains.sum(axis=0), -gains, np.zeros(len(y)), bounds=(-1, 1)).fun > 1e-6


@pytest.mark.parametrize("seed", range(30))
def test_a_fit_converges_exactly_when_the_classes_overlap(seed):
    columns = rows_for("logistic", 12 + seed // 2, seed)
    if seed % 2:  # Ties on the boundary make separation partial.
        columns |= {name: np.round(columns[name] / columns[name].std()) for name in "abc"}
    fit, separable = fit_of(columns, "a, b, c"), is_separable(matrix(columns), columns["y"])
    assert fit.converged != separable
    assert ("separable" in fit.run.message) == separable
    assert fit_of(columns, "a, b, c", lam=1e-9).converged


@pytest.mark.parametrize("method", list(Method))
def test_a_level_of_one_class_is_named_with_its_remedy(method):
    columns = rows_for("logistic", 90)
    columns["g"] = np.where(np.arange(90) < 4, "rare", np.tile(["p", "q"], 45))
    columns["y"][:4] = 1
    fit = fit_of(columns, "a, g", method=method, steps=2_000)
    assert fit.run.status is Status.STOPPED
    assert "g[rare] can tell the class of 4 rows" in fit.run.message
    assert "Raise λ" in fit.run.message
    assert fit.model.uncertainty is None
    assert validate(fit.solver, Task()).best_lambda > 0
    free = fit_of(columns, "a, g", lam=1, penalties=((fit.design.terms[-1].key, 0.0),))
    assert "penalty weight above 0" in free.run.message


def test_a_row_far_out_on_its_own_side_is_no_separation():
    columns = rows_for("logistic", 60)
    expected = fit_of({name: values[1:] for name, values in columns.items()}, "a").coefficients
    columns["a"][0], columns["y"][0] = 1e9, 1
    fit = fit_of(columns, "a")
    assert fit.converged
    assert fit.coefficients == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_curve_drawn_during_a_drag_is_near_and_leaves_no_trace(loss):
    experiment, analysis = experiment_of(rows_for(loss, 15_000), "a, b, c", loss=loss), Analysis()
    solver = analysis.fit(experiment).solver
    exact = Analysis().fit(replace(experiment, lam=100.0))
    assert solver.approximate_minimum(100.0).theta == pytest.approx(exact.theta, abs=0.01)
    validate(solver, Task())
    exact = Analysis().fit(replace(experiment, lam=12_345.0))
    assert solver.approximate_minimum(12_345.0).theta == pytest.approx(exact.theta, abs=0.01)
    assert analysis.fit(exact.experiment).theta == pytest.approx(exact.theta, abs=1e-8)


def test_one_positive_row_is_too_few_to_validate_on():
    fit = fit_of(rows_for("logistic", 40) | {"y": 1.0 * (np.arange(40) == 5)}, "a", lam=1)
    assert fit.converged
    assert validate(fit.solver, Task()) is None


def test_a_lasso_on_more_terms_than_rows_validates_as_it_refits():
    random = np.random.default_rng(0)
    x = random.normal(size=(60, 40))
    columns = {f"x{number}": values for number, values in enumerate(x)}
    features = ", ".join(columns)
    columns |= {"y": 1.0 * (2 * x[0] - x[1] > random.logistic(size=40)), "w": np.ones(40)}
    experiment = experiment_of(columns, features, loss="logistic", l1=1, split=Split(folds=3))
    solver, lams = Analysis().solver(experiment, Task()), np.array([0.01, 0.3, 3])
    expected = [refitted_error(experiment, columns, solver.design, lam) for lam in lams]
    assert solver.held_out_errors(Task()).errors(lams, Task())[0] == pytest.approx(
        expected, rel=1e-6
    )


@pytest.mark.parametrize("loss", LOSSES)
def test_a_slow_model_is_validated_at_few_lambdas_and_nearly_as_well(loss, monkeypatch):
    experiment = experiment_of(rows_for(loss, 150), "poly(a, b, c, 4)", loss=loss)
    full = validate(Analysis().solver(experiment, Task()), Task())
    monkeypatch.setattr(reweighted_solver, "_SLOW_WORK", 0)
    few = validate(Analysis().solver(experiment, Task()), Task())
    assert len(few.lams) < 15
    assert few.errors[few.best] == pytest.approx(full.errors[full.best], rel=0.01)
    unscored = full.lams[full.lams < few.lams[1]][-1]
    assert few.score(unscored).error == pytest.approx(full.score(unscored).error, rel=1e-4)
    assert np.isfinite(error_curve(few).train[1:]).all()


def test_validation_that_would_take_many_minutes_is_refused():
    columns = plane(9000, 800)
    solver = Analysis().solver(experiment_of(columns, "all", loss="huber"), Task())
    with pytest.raises(InputError, match="fewer terms or folds"):
        validate(solver, Task())
