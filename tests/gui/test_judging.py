"""Validation, bands and the diagnostic tabs, through the window."""

import numpy as np
import scipy.stats
import statsmodels.api as sm
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication
from pytest import approx

from ridgelab.engine.design.split import Scheme
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.task import Task
from ridgelab.engine.views.pointing import describe_row
from ridgelab.gui.store import Overlay
from tests.driving import click, drag_on, open_tab, pick, settle, show, type_into
from tests.support import experiment_of, fit_of, plane, predictions, wave


def test_auto_takes_the_best_lambda_and_calls_its_score_optimistic(window):
    bar = window.stage.lambda_bar
    assert window.stage.verdict.badge.text == "Overfit"
    window.builder.degree.setValue(8)
    click(bar.auto)  # Before validation has caught up.
    fit = settle(window)
    validation = validate(fit.solver, Task())
    assert fit.lam == validation.best_lambda > 0
    assert window.sidebar.validation.scores.rows[2][0] == "validation (optimistic)"
    bar.choose_simplest()
    assert settle(window).lam == validation.one_se_lambda


def test_markers_at_lambda_10_sit_at_10(window):
    bar = window.stage.lambda_bar
    type_into(bar.box, "10")
    paths = open_tab(window, "Paths")
    low, high = settle(window).solver.lambda_decades
    share, (start, length) = (1 - low) / (high - low), bar.slider.travel()
    assert paths.marker.value() == approx(share)
    left, sliders = (part.mapTo(window, QPoint()).x() for part in (bar.strip, bar.slider))
    assert left + bar.strip.marker_x == approx(sliders + start + share * length)
    assert bar.slider.value() == round(1000 * share)
    drag_on(paths.chart, ((3 - low) / (high - low), 0))
    assert settle(window).experiment.lam == approx(1000, rel=0.1)


def test_the_validation_fold(window):
    columns = wave(40) | {"site": np.arange(40) % 4}
    show(window, experiment_of(columns, "poly(x, 3)", lam=0.37))
    fold = window.sidebar.validation
    pick(fold.test, "25% of the rows")
    pick(fold.scheme, "Leave one out")
    fit = settle(window)
    assert len(window.stage.plot.rows.held_out.dots.points[0]) == 10
    assert window.store.assessment.score == validate(fit.solver, Task()).score(0.37)
    assert window.sidebar.validation.scores.rows[3][0] == "test"
    pick(fold.scheme, "A fold for each group")
    pick(fold.group, "site")
    assert settle(window).experiment.split.scheme is Scheme.GROUPS
    assert window.store.assessment.validation.description == "3 folds by site"


def test_the_prediction_band_on_screen_is_statsmodels(window):
    columns = wave(30)
    show(window, experiment_of(columns, "x"))
    window.stage.main.overlay_actions[Overlay.PREDICTION].trigger()
    settle(window)
    outline = window.stage.main.bands.items[Overlay.PREDICTION, 0].outlines[0]
    x, y = np.array([point.toTuple() for point in outline])[: outline.size() // 2].T
    ols = sm.OLS(columns["y"], sm.add_constant(columns["x"])).fit()
    assert y == approx(ols.get_prediction(sm.add_constant(x)).conf_int(obs=True)[:, 1])


def test_a_cell_of_the_degree_map_is_that_models_error_and_a_click_takes_it(window):
    show(window, experiment_of(wave(60), "x"))
    tab = open_tab(window, "Degree × λ")
    degrees = tab.map
    drag_on(tab.chart, (12, 6))
    fit = settle(window)
    assert (fit.experiment.features[0].text, fit.lam) == ("poly(x, 6)", degrees.lams[12])
    assert window.store.assessment.score.mse == approx(degrees.errors[5, 12])
    assert tab.map is degrees


def test_the_learning_curve_ends_at_the_validation_error(window):
    show(window, experiment_of(wave(200), "poly(x, 7)", lam=0.1))
    (rows, train), (_, held_out) = (line.points for line in open_tab(window, "Learning").lines)
    assert rows[[0, -1]].tolist() == [20, 180]
    assert 10 ** held_out[-1] == approx(window.store.assessment.score.rmse)
    assert held_out[0] - train[0] > held_out[-1] - train[-1] > 0


def test_residual_views(window):
    columns = plane(50, 2)
    fit = show(window, experiment_of(columns, "x1"))
    tab = open_tab(window, "Residuals")
    pick(tab.against, "x2")
    settle(window)
    against, normal = (plot.points.cloud for plot in tab.plots)
    residuals = columns["y"] - predictions(fit)
    assert (against.x, against.y) == (approx(columns["x2"]), approx(residuals))
    assert normal.y == approx(np.sort(residuals))
    assert scipy.stats.norm.cdf(normal.x) == approx((np.arange(50) + 0.5) / 50)
    worst = tab.plots[1].picker.row_at(normal.x[-1], normal.y[-1])
    assert describe_row(fit.design, worst).startswith(f"Row {residuals.argmax() + 1}\n")


def test_one_coloured_curve_for_each_level(window):
    x, group = np.tile([1, 2, 3, 5], 2), np.repeat(["a", "<b>"], 4)
    show(
        window,
        experiment_of(
            {"x": x, "g": group, "y": np.where(group == "a", x, 9 - 2 * x)}, "x, g, x * g"
        ),
    )
    (x1, first), (x2, second) = (t.solid.points for t in window.stage.plot.curves)
    assert (first, second) == (approx(9 - 2 * x1), approx(x2))
    assert "g = <b>" in [entry.text for entry in window.stage.plot.legend.entries]


def test_the_profiler_predicts_in_both_units_and_marks_extrapolation(window):
    a, b = np.random.default_rng(0).uniform(0, 1, (2, 60))
    b = a + 0.1 * b
    show(window, experiment_of({"a": a, "b": b, "y": np.exp(a + 2 * b)}, "a, b", "log(y)"))
    tab = open_tab(window, "Profiler")
    for values, says in [
        ((0.45, 0.5), "y = 4.263, 95% prediction interval 4.263 to 4.263."),
        ((0.1, 0.9), "no combination like this."),
        ((1.05, 1.0), "outside the fitted range of a."),
    ]:
        for name, value in zip("ab", values, strict=True):
            tab.choose(name, value)
        settle(window)
        assert tab.summary.text.endswith(says)
    drag_on(tab.curves[0], (0.3, 1))
    settle(window)
    assert tab.curves[0].value.value() == approx(0.3, abs=0.02)


def test_the_surface_is_the_prediction_with_its_corners_faded(window):
    columns = plane(300, 2)
    show(window, experiment_of(columns, "poly(x1, x2, 2)"))
    chart = open_tab(window, "Surface").chart
    (left, right), (bottom, top), (across, up) = *chart.spans, chart.image.image.shape
    x1, x2 = left + (right - left) * 30.5 / across, bottom + (top - bottom) * 20.5 / up
    expected = predictions(fit_of(columns, "poly(x1, x2, 2)"), x1=[x1], x2=[x2])
    assert chart.image.image[30, 20] == approx(expected[0])
    assert (chart.veil.image[0, 0], chart.veil.image[across // 2, up // 2]) == (1, 0)


def test_the_coefficients_tab_shows_standard_errors(window):
    columns = wave(30)
    show(window, experiment_of(columns, "x"))
    tab = open_tab(window, "Coefficients")
    click(tab.copy)
    headings, _, slope = (line.split("\t") for line in QApplication.clipboard().text().split("\n"))
    known = sm.OLS(columns["y"], sm.add_constant(columns["x"])).fit()
    copied = dict(zip(headings[1:], map(float, slope[1:]), strict=True))
    del copied["θ"]
    assert copied == approx(
        {"coefficient": known.params[1], "± error": known.bse[1], "t": known.tvalues[1]}
        | {"p": known.pvalues[1]}
        | dict(zip(("95% from", "95% to"), known.conf_int()[1], strict=True)),
        rel=1e-9,
    )
    assert tab.table.figures.index(1, 0).data() == f"{known.params[1]:.4g}".replace("-", "−")
    assert f"{known.aic:.4g}" in tab.statistics.text()


def test_the_slider_reaches_the_small_lambdas_that_precise_data_needs(window):
    x = np.arange(20.0)
    free = show(window, experiment_of({"x": x, "y": 1 + 2 * x + 0.01 * np.sin(7 * x)}, "x"))
    window.stage.lambda_bar.slider.setValue(1)
    assert free.train.mse < settle(window).train.mse < 1.02 * free.train.mse
