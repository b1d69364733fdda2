import numpy as np
import pytest

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.solvers.descent import Descent, Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.task import Task
from tests.support import fit_of, plane, wave


@pytest.mark.parametrize("scaling", [Scaling.STANDARD, Scaling.NONE])
def test_plain_equals_the_row_by_row_update_step_for_step(scaling):
    columns = wave(30)
    x, y, alpha, lam = columns["x"], columns["y"], 2e-4, 3.0
    terms = np.column_stack([x, x**2])
    z = terms if scaling is Scaling.NONE else (terms - terms.mean(axis=0)) / terms.std(axis=0)
    fit = fit_of(
        columns, "x, x^2", lam=lam, scaling=scaling, method=Method.PLAIN, alpha=alpha, steps=100
    )
    theta = np.zeros(3)
    assert fit.run.history.steps.tolist() == list(range(101))
    for recorded, cost in zip(fit.run.history.points.theta, fit.run.history.costs, strict=True):
        errors = theta[0] + z @ theta[1:] - y
        assert recorded == pytest.approx(theta, rel=1e-11, abs=1e-16)
        assert cost == pytest.approx((errors @ errors + lam * theta[1:] @ theta[1:]) / 60)
        theta = theta - alpha / 30 * np.r_[errors.sum(), errors @ z + lam * theta[1:]]


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("lam", [0, 5, 1e4])
def test_the_automatic_alpha_reaches_the_minimum(method, lam):
    fit = fit_of(plane(50, 3), "x1, x2, x3, x1^2", lam=lam, method=method)
    assert fit.run.status is Status.CONVERGED
    assert fit.theta == pytest.approx(fit.run.minimum.theta, abs=1e-8)


def test_momentum_needs_far_fewer_steps():
    plain, momentum = (
        fit_of(wave(50), "x, x^2, x^3", method=method).run
        for method in (Method.PLAIN, Method.MOMENTUM)
    )
    assert plain.status is momentum.status is Status.CONVERGED
    assert momentum.step * 10 < plain.step


@pytest.mark.parametrize("method", Method)
def test_the_stable_limit_is_where_descent_turns(method):
    columns = plane(40, 2)
    limit = fit_of(columns, "x1, x2", method=method).run.stable_limit
    below, above = (fit_of(columns, "x1, x2", method=method, alpha=limit * f) for f in (0.98, 1.02))
    assert (below.run.status, above.run.status) == (Status.CONVERGED, Status.DIVERGED)


@pytest.mark.parametrize("alpha", [3, 1e100, 1e308])
def test_a_diverged_run_keeps_a_finite_state(alpha):
    fit = fit_of(wave(20), "x", method=Method.PLAIN, alpha=alpha)
    assert fit.run.status is Status.DIVERGED
    assert np.isfinite([*fit.theta, *fit.run.history.costs, fit.cost]).all()


def test_tiny_steps_are_not_convergence_and_the_estimate_of_what_remains_holds():
    settings = {"method": Method.PLAIN}
    assert fit_of(wave(50), "x", alpha=1e-18, steps=50, **settings).run.status is Status.STOPPED
    early = fit_of(wave(50), "x, x^2, x^3", steps=2000, **settings).run
    whole = fit_of(wave(50), "x, x^2, x^3", **settings).run
    assert early.steps_left == pytest.approx(whole.step - 2000, rel=0.05)


def test_history_stays_small():
    run = fit_of(wave(50), "x, x^2, x^3, x^4, x^5, x^6", method=Method.PLAIN, steps=60_001).run
    assert run.history.steps[-1] == run.step == 60_001
    assert len(run.history.steps) < 750


@pytest.mark.parametrize("method", Method)
def test_single_steps_and_a_change_of_lambda_carry_on_from_where_descent_is(method):
    solver = fit_of(wave(30), "poly(x, 3)").solver
    whole, position = Descent(solver, 1, method), None
    whole.advance(7)
    for _ in range(7):
        single = Descent(solver, 1, method, start=position)
        single.advance(1)
        position = single.snapshot().position
    assert position.state.point.theta == pytest.approx(whole.snapshot().point.theta)
    for start in (position, position.rewound(3)):
        changed = Descent(solver, 40, method, start=start)
        assert changed.snapshot().point is start.state.point
        changed.advance(500)
        assert changed.status is Status.CONVERGED
        assert changed.snapshot().point.theta == pytest.approx(solver.minimum(40, Task()).theta)
