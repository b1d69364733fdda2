"""Each lesson runs in the window, and what it says is true in numbers."""

from types import SimpleNamespace

import numpy as np
from pytest import approx

from ridgelab.engine.lessons import read_lessons
from ridgelab.engine.solvers.descent import Status
from tests.driving import click, drawn, menu_action, settle, type_into


def steps_of(window, number):
    lesson, seen = read_lessons()[number - 1], []
    menu_action(window, f"{number}. {lesson.title}").trigger()
    for step in lesson.steps:
        fit, store = settle(window), window.store
        assert window.stage.lesson_bar.text.text() == step.text
        seen.append(
            SimpleNamespace(
                fit=fit,
                x=drawn(window)[0],
                y=drawn(window)[1],
                to_the_right=window.stage.plot.curves[0].beyond.points[1][-46:-1],
                validation=store.assessment.score.mse,
                verdict=store.assessment.verdict,
                spread=window.stage.main.sample_layer.spread,
                race=window.views["Race"].race,
            )
        )
        click(window.stage.lesson_bar.next)
    return seen


def test_area_beats_frontage_and_depth(window):
    separate, area = steps_of(window, 1)
    assert area.validation < separate.validation / 4
    for extra in ("frontage / depth", "frontage"):
        type_into(window.builder.input, extra)
        settle(window)
        assert window.store.assessment.score.mse > 0.95 * area.validation


def test_the_quadratic_turns_down_and_the_root_keeps_rising(window):
    line, quadratic, cubic, root = steps_of(window, 2)
    size, price = (column.values for column in line.fit.design.table.columns)
    too_high = np.interp(size, line.x, line.y) - price
    assert min(too_high[0], too_high[-1]) > 0 > too_high[5:11].mean()
    assert quadratic.fit.train.mse < line.fit.train.mse / 2
    assert quadratic.y[-1] < quadratic.y.max() - 10
    assert (np.diff(quadratic.to_the_right) < 0).all()
    assert (np.diff(cubic.to_the_right) > 0).all()
    assert [term.name for term in root.fit.design.terms] == ["size", "sqrt(size)"]
    assert root.validation < quadratic.validation
    assert (np.diff([*root.y, *root.to_the_right[-20:]]) > 0).all()


def test_powers_need_scaling(window):
    explodes, crawls, arrives = steps_of(window, 3)
    assert (explodes.fit.run.status, explodes.fit.run.step) == (Status.DIVERGED, 1)
    assert (crawls.fit.run.status, crawls.fit.run.step) == (Status.STOPPED, 20_000)
    assert crawls.fit.cost > 20 * arrives.fit.cost
    assert arrives.fit.run.status is Status.CONVERGED
    assert arrives.race.unscaled.run.condition > 1e12 * arrives.race.scaled.run.condition


def test_heavy_penalties_turn_a_quartic_into_a_quadratic(window):
    overfit, quartic, penalised = steps_of(window, 4)
    assert overfit.verdict.startswith("Overfit")
    assert overfit.validation > 1000 * overfit.fit.train.mse
    assert np.abs(penalised.fit.theta[3:]).max() < np.abs(quartic.fit.theta[3:]).min() / 1000
    size, price = (column.values for column in penalised.fit.design.table.columns)
    assert penalised.y == approx(np.polyval(np.polyfit(size, price, 2), penalised.x), abs=0.1)


def test_a_hundred_features_shrink_but_not_theta_zero(window):
    free, shrunk, flat = steps_of(window, 5)
    assert free.fit.train.r2 > 0.95
    assert shrunk.validation < free.validation / 2
    assert np.linalg.norm(shrunk.fit.theta[1:]) < np.linalg.norm(free.fit.theta[1:])
    assert np.abs(flat.fit.theta[1:]).max() < 0.02
    assert flat.fit.theta[0] == approx(flat.fit.design.table.column("price").values.mean())


def test_lambda_trades_variance_for_bias(window):
    wild, smooth, flat = steps_of(window, 6)
    assert wild.spread.variance > smooth.spread.variance > flat.spread.variance
    assert wild.spread.squared_bias < smooth.spread.squared_bias < flat.spread.squared_bias
    assert [step.verdict[:5] for step in (wild, flat)] == ["Overf", "Under"]
    assert smooth.validation < 1.05 * window.store.assessment.validation.errors.min()
    assert flat.y == approx(flat.fit.theta[0], abs=1e-3)


def test_leaving_brings_the_users_own_work_and_history_back(window):
    type_into(window.builder.input, "sqrt(size)")
    own, overlays = settle(window).experiment, window.store.overlays
    steps_of(window, 1)
    steps_of(window, 6)
    click(window.stage.lesson_bar.close_button)
    assert (settle(window).experiment, window.store.overlays) == (own, overlays)
    window.store.undo()
    assert len(settle(window).experiment.features) == 1


def test_a_pin_lasts_through_a_lesson_and_presentation_hides_nothing_it_needs(window):
    window.areas.present(True)
    bar = window.stage.lesson_bar
    bar.start(read_lessons()[1])
    settle(window)
    click(window.stage.pin)
    click(bar.next)
    assert len(settle(window).experiment.pins) == 1
    assert window.views.isVisible() and window.builder.terms.isVisible()
    bar.leave()
    assert not settle(window).experiment.pins
