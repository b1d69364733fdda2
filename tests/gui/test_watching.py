"""Playing, pausing, stepping and scrubbing descent."""

import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.views import alpha_scale
from ridgelab.gui.controller import Mode
from ridgelab.gui.panels.term_tree import PENALTY
from tests.driving import click, drag_on, drawn, open_tab, pick, settle, show, type_into, wait_until
from tests.support import experiment_of, wave

COLUMNS = wave(30) | {"x": wave(30)["x"] - 3}


@pytest.fixture
def cubic(window):
    show(window, experiment_of(COLUMNS, "x, x^2, x^3", method=Method.PLAIN, alpha=0.1))
    open_tab(window, "Descent")
    return window


def step(window, times=1):
    for _ in range(times):
        click(window.descent.step)
        fit = settle(window)
    return fit


def test_reset_step_and_the_ghost(cubic):
    minimum = drawn(cubic)[1]
    click(cubic.descent.reset)
    assert not settle(cubic).theta.any()
    assert not drawn(cubic)[1].any()
    ghost = cubic.stage.plot.curves[0].ghost.points
    assert np.interp(drawn(cubic)[0], *ghost) == approx(minimum, abs=1e-6)
    fit = step(cubic)
    assert (fit.run.step, fit.run.status) == (1, Status.STOPPED)
    assert fit.theta[0] == approx(0.1 * COLUMNS["y"].mean())
    assert "θ at step 1, not the minimum" in cubic.stage.verdict.sentence.text
    assert "steps remain" in cubic.descent.state.text
    click(cubic.descent.finish)
    assert settle(cubic).run.status is Status.CONVERGED
    assert not cubic.stage.plot.curves[0].ghost.isVisible()


def test_play_replays_a_finished_fit_and_pause_holds_it(cubic):
    pick(cubic.descent.speed, "100 steps/s")
    click(cubic.descent.play)
    wait_until(lambda: 0 < cubic.store.frame.fit.run.step < 1000)
    assert cubic.descent.play.text() == "Pause"
    click(cubic.descent.play)
    paused = settle(cubic).run
    assert (paused.status, cubic.controller.mode) == (Status.STOPPED, Mode.PAUSED)
    click(cubic.descent.play)
    wait_until(lambda: cubic.store.frame.fit.run.step > paused.step)
    resumed = cubic.store.frame.fit.run.history.until(paused.step)
    assert np.array_equal(resumed.costs, paused.history.costs)


def test_lambda_and_alpha_change_mid_run_and_descent_carries_on(cubic):
    before = step(cubic, 3).theta
    type_into(cubic.stage.lambda_bar.box, "30")
    type_into(cubic.descent.alpha, "0.05")
    assert np.array_equal(settle(cubic).theta, before)
    terms = COLUMNS["x"][:, None] ** [1, 2, 3]
    z = np.column_stack([np.ones(30), (terms - terms.mean(axis=0)) / terms.std(axis=0)])
    gradient = (z.T @ (z @ before - COLUMNS["y"]) + 30 * before * [0, 1, 1, 1]) / 30
    fit = step(cubic)
    assert (fit.run.step, fit.theta) == (4, approx(before - 0.05 * gradient))


def test_the_scrubber_goes_back_and_forth(cubic):
    history = settle(cubic).run.history
    for entry in (5, 100, 2):
        cubic.views["Descent"].scrubber.setValue(entry)
        assert np.array_equal(settle(cubic).theta, history.points.theta[entry])
    assert step(cubic).theta == approx(history.points.theta[3])


def test_one_click_plays_plain_descent(window):
    click(window.sidebar.descent.watch)
    wait_until(lambda: window.store.current)
    assert window.store.frame.fit.run.method is Method.PLAIN
    assert window.controller.mode is Mode.PLAYING


def test_past_the_mark_alpha_diverges_and_the_plots_stay_finite(cubic):
    cubic.descent.alpha_slider.setValue(alpha_scale.LIMIT - 1)
    assert settle(cubic).run.status is Status.CONVERGED
    cubic.descent.alpha_slider.setValue(alpha_scale.LIMIT + 1)
    assert settle(cubic).run.status is Status.DIVERGED
    assert "above the stable limit" in cubic.descent.state.text
    assert np.isfinite(drawn(cubic)).all()
    assert np.isfinite(cubic.views["Descent"].plot.lines[0].points).all()
    assert cubic.views["Descent"].plot.lines[1].isVisible()


def test_the_race_reports_condition_numbers(cubic):
    type_into(cubic.stage.lambda_bar.box, "2")
    tab = open_tab(cubic, "Race")
    unscaled, scaled = tab.race.unscaled.run, tab.race.scaled.run
    raw = COLUMNS["x"][:, None] ** [0, 1, 2, 3]
    assert unscaled.condition == approx(np.linalg.cond(raw.T @ raw + np.diag([0, 2, 2, 2])))
    assert (scaled.status, unscaled.status) == (Status.CONVERGED, Status.STOPPED)
    assert "changes the minimum" in tab.explanation.text


def test_contours_are_level_and_a_click_starts_descent_there(window):
    fit = show(window, experiment_of(COLUMNS, "x", scaling=Scaling.NONE, lam=3.0))
    tab = open_tab(window, "Contours")
    theta0, theta1 = (values[:181, None] for values in tab.chart.rings.points)
    costs = ((theta0 + theta1 * COLUMNS["x"] - COLUMNS["y"]) ** 2).sum(axis=1) + 3 * theta1.T[
        0
    ] ** 2
    assert costs == approx(costs[0], rel=1e-10)
    start = 0.5 * fit.theta
    start = tab.chart.to_data(tab.chart.to_pixel(*start))  # At the nearest pixel.
    drag_on(tab.chart, start)
    wait_until(lambda: window.store.frame.fit is not fit)
    assert window.store.frame.fit.run.history.points.theta[0] == approx(start)


def test_a_penalty_weight_typed_in_the_list_changes_the_cost(window):
    show(window, experiment_of(COLUMNS, "poly(x, 4)", lam=1.0))
    for power in (3, 4):
        window.builder.terms.entry(0).child(power - 1).setText(PENALTY, "1e6")
        fit = settle(window)
    assert np.abs(fit.theta[3:]).max() < 1e-4
    assert fit.penalty_cost == approx(fit.theta**2 @ [0, 1, 1, 1e6, 1e6] / 60)
    assert window.sidebar.cost.bar.fit_share == approx(1 - fit.penalty_cost / fit.cost)
