"""The window leads someone who has just opened a table to the next useful step."""

import numpy as np
from PySide6.QtCore import QPoint, QRect
from pytest import approx

from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Task
from ridgelab.engine.views.residuals import diagnostics
from ridgelab.engine.wording import shortened, within
from tests.driving import click, menu_action, open_tab, pick_columns, settle, show
from tests.support import experiment_of, fit_of


def kinetics():
    substrate = np.repeat([0.5, 1, 2, 4, 8, 15, 30, 60, 120], 3)
    rate = 12 * substrate / (6 + substrate)
    sigma = 0.02 + 0.01 * rate
    return {"s": substrate, "sigma": sigma, "y": np.random.default_rng(0).normal(rate, sigma)}


def wide(columns):
    inputs = np.random.default_rng(1).normal(size=(80, columns + 1))
    named = {f"x{number}": inputs[:, number] for number in range(columns)}
    return named | {"y": 3 * inputs[:, columns - 1] + inputs[:, columns - 2] + inputs[:, -1] / 4}


def test_a_first_shape_replaces_the_free_form_curve(window):
    show(window, experiment_of(kinetics(), "poly(log(s), 3)"))
    menu_action(window, "Saturation").trigger()
    pick_columns(window, "s")
    fit = settle(window)
    assert [feature.enabled for feature in fit.experiment.features] == [False, True]
    assert fit.model.constants[0].value == approx(6, rel=0.1)


def test_a_second_shape_keeps_the_baseline(window):
    show(window, experiment_of(kinetics(), "s, s / (?k + s)"))
    menu_action(window, "Power law").trigger()
    pick_columns(window, "s")
    assert [feature.enabled for feature in window.store.experiment.features] == [True, True, True]


def test_a_sigma_column_is_offered_for_the_plain_target_only(window):
    show(window, experiment_of(kinetics(), "log(s)", "log(y)"))
    assert not window.builder.weigh.isVisible()
    show(window, experiment_of(kinetics(), "log(s)"))
    assert window.builder.weigh.isVisible()
    click(window.builder.weigh)
    experiment = settle(window).experiment
    assert (experiment.weights, experiment.weighting) == ("sigma", Weighting.SIGMA)
    assert not window.builder.weigh.isVisible()


def test_a_good_fit_of_one_column_invites_the_others_and_the_list_leaves_the_plot_clear(window):
    window.resize(1024, 700)
    verdict, columns = window.stage.verdict, wide(3)
    show(window, experiment_of({"id": np.arange(80), "x2": columns["x2"], "y": columns["y"]}, "x2"))
    assert not verdict.remedy.isVisible()
    show(window, experiment_of(columns, "x2"))
    assert (verdict.badge.text, verdict.remedy.text()) == ("✓ Good fit", "Try more columns…")
    click(verdict.remedy)
    settle(window)
    plot, dialog = window.stage.plot, window.suggest.dialog
    assert dialog.buttons and not verdict.remedy.isVisible()
    assert not dialog.geometry().intersects(QRect(plot.mapToGlobal(QPoint()), plot.size()))


def test_after_a_lasso_the_views_open_on_its_survivors(window):
    show(window, experiment_of(wide(12), "all", l1=1.0, lam=LambdaRule.ONE_SE))
    assert [curve.name for curve in open_tab(window, "Profiler").curves[:2]] == ["x11", "x10"]
    surface, contours = open_tab(window, "Surface"), open_tab(window, "Contours")
    assert (surface.across.value, surface.up.value) == ("x11", "x10")
    assert (contours.across.value, contours.up.value) == (12, 11)
    predict = open_tab(window, "Predict")
    assert predict.unknown.value == "x11"
    assert "A lasso gives no interval" in predict.prediction.toPlainText()


def test_survivors_are_counted_and_their_score_is_called_optimistic(window):
    fit = show(window, experiment_of(wide(12), "all", l1=1.0, lam=20.0))
    assert np.count_nonzero(fit.theta[1:]) == 2
    assert window.builder.survivors.text().endswith("(2)")
    assert "Optimistic" not in window.stage.verdict.sentence.text
    click(window.builder.survivors)
    window.stage.lambda_bar.choose_best()
    settle(window)
    assert "Optimistic" in window.stage.verdict.sentence.text


def test_a_lesson_shows_the_controls_under_a_view_only_if_it_names_them(window):
    menu_action(window, "9. Ridge against lasso").trigger()
    settle(window)
    assert window.views.isVisible() and not window.descent.isVisible()
    menu_action(window, "7. Choose the learning rate α").trigger()
    settle(window)
    assert window.descent.isVisible()


def test_an_exact_fit_of_few_rows_does_not_flatten_the_learning_curve(window):
    chart = open_tab(window, "Learning").chart
    assert chart.box.viewRange()[1][0] > -2  # The last errors are about 9 and 2,000.


def test_outliers_do_not_tilt_the_line_of_normal_noise():
    y = np.random.default_rng(2).normal(0, 2, 4_000)
    y[:4] = 500, -500, 900, -900
    x, line = diagnostics(fit_of({"y": y}, ""), None, Task()).quantiles.guide
    assert np.diff(line) / np.diff(x) == approx(2, rel=0.05)


def test_a_classifier_predicts_a_named_probability(window):
    columns = wide(3)
    labels = np.where(columns["y"] > 0, "yes", "no")
    show(window, experiment_of(columns | {"y": labels}, "x2"))
    assert open_tab(window, "Predict").prediction.toPlainText().startswith("P(y = yes) = 0.")


def test_digits_follow_the_interval_and_units_are_cut_first():
    assert [within(8983.11, 160), within(6.80607, 0.28)] == ["8,983", "6.806"]
    assert within(1_000_000.12348, 0.02) == "1,000,000.1235"
    assert shortened("log(substrate (mM))²", 16) == "log(substrate)²"
    assert shortened("(size − 505.6)¹⁰", 14) == "(size − …)¹⁰"
    assert shortened("the length (mm)", 12, ["the length (in)"]).endswith("(mm)")
