"""The main plot's kinds, axes and marks, and the views beside it, through the window."""

import threading

import numpy as np
import scipy.stats
import statsmodels.api as sm
from PySide6.QtTest import QTest
from pytest import approx

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.experiment import sample_experiment
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.task import Task
from ridgelab.engine.views.ranges import Viewport
from ridgelab.gui import theme
from ridgelab.gui.plots.point_editor import Tool
from ridgelab.gui.store import Overlay
from tests.driving import LEFT, click, drag_on, open_tab, pick, settle, show, type_into, wait_until
from tests.support import column_list, experiment_of, plane, wave


def legend_of(plot):
    return [entry.text for entry in plot.legend.entries]


def test_the_curve_follows_a_pan_and_stays_there_while_lambda_moves(window):
    show(window, experiment_of({"x": [1, 2, 3], "y": [2, 4, 6]}, "x"))
    plot, view = window.stage.plot, Viewport((100.0, 200.0), (0.0, 500.0))
    plot.look_at(view)
    for lam, slope in ((0.0, 2), (3.0, 1)):
        window.store.edit("Set λ", lam=lam)
        settle(window)
        x, y = plot.curves[0].beyond.points
        seen = (x >= 100) & (x <= 200)
        assert (plot.spans, seen.sum() > 300) == (view, True)
        assert y[seen] == approx(4 + slope * (x[seen] - 2))


def test_a_point_added_on_log_axes_is_stored_in_the_datas_own_numbers(window):
    show(window, experiment_of({"x": [1, 10, 100], "y": [1, 20, 100]}, "x"))
    main = window.stage.main
    for action in (main.log_x, main.log_y, main.tools[Tool.EDIT]):
        action.trigger()
        settle(window)
    drag_on(main.plot, (0.5, 1.5))
    added = [column.values[-1] for column in settle(window).design.table.columns]
    assert added == approx([10**0.5, 10**1.5], rel=0.02)


def test_an_adjusted_point_is_dragged_by_as_much_as_the_mouse_moves(window):
    columns = plane(12, 2)
    show(window, experiment_of(columns, "x1, x2"))
    plot = window.stage.plot
    x, y = (values[0] for values in plot.rows.fitted.dots.points)
    window.stage.main.tools[Tool.EDIT].trigger()
    drag_on(plot, (x, y), (x, y + 0.5))
    assert settle(window).design.table.column("y").values[0] == approx(
        columns["y"][0] + 0.5, abs=0.03
    )


def test_divergence_is_red_and_says_so(window):
    show(window, experiment_of(wave(30), "poly(x, 3)", method=Method.PLAIN, alpha=0.9))
    plot = window.stage.plot
    assert legend_of(plot)[0].startswith("Diverged")
    assert plot.curves[0].solid.colour.name().upper() == theme.BAD
    assert (plot.trail.isVisible(), plot.curves[0].ghost.isVisible()) == (True, False)


def test_points_of_either_class_are_added_and_dragged_on_the_map(window):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 30))
    show(window, experiment_of({"a": a, "b": b, "y": np.where(a + noise > 0, "yes", "no")}, "a, b"))
    main, ((left, _), (bottom, top)) = window.stage.main, window.stage.plot.spans
    for action, height in zip(main.class_actions, (bottom + 0.1, top - 0.1), strict=True):
        action.trigger()
        drag_on(main.plot, (left + 0.1, height))
        settle(window)
    drag_on(main.plot, (left + 0.1, top - 0.1), (0.5, 0.5), (1.0, 1.0))
    a, b, y = settle(window).design.table.columns
    assert [y.describe(value) for value in y.values[-2:]] == ["no", "yes"]
    assert (a.values[-1], b.values[-1]) == approx((1, 1), abs=0.03)


def test_the_threshold_moves_the_confusion_matrix(window):
    fit = show(window, sample_experiment("exams"))
    assert "Residuals" not in window.views.names
    tab = open_tab(window, "Classes")
    pick(tab.rows, "on its own rows")
    settle(window)
    tab.threshold.setValue(80)
    table = fit.design.table
    called = fit.model.predict(table.inputs(fit.design.inputs), table.row_count) >= 0.8
    actual = fit.design.fitted.values(fit.design.target)
    counts = [[np.sum((actual == real) & (called == said)) for said in (0, 1)] for real in (0, 1)]
    assert np.array_equal(tab.matrix.counts, counts)


def test_hubers_far_row_is_ringed(window):
    x = np.arange(20.0)
    y = 2 * x + np.sin(7 * x) + 30 * (x == 7)
    show(window, experiment_of({"x": x, "y": y}, "x", loss="huber"))
    far = window.stage.main.robust_layer.rings[1]
    assert (far.isVisible(), far.points[0].tolist()) == (True, [7])
    window.store.edit("Change loss", loss="squared")
    settle(window)
    assert not far.isVisible()


def test_a_click_on_what_matters_plots_that_input(window):
    columns = plane(200, 5)
    columns["y"] = columns["y"] + 20 * columns["x4"]
    show(window, experiment_of(columns, column_list(5)))
    bars = open_tab(window, "What matters").list
    QTest.mouseClick(bars.viewport(), LEFT, pos=bars.visualItemRect(bars.item(0)).center())
    settle(window)
    assert window.stage.main.x_axis.currentText() == "x4"
    assert "adjusted" in window.stage.plot.legend.caption


def test_a_readings_interval_is_drawn_where_the_band_holds_it(window):
    x = np.arange(20.0)
    y = 2 * x + np.sin(7 * x)
    show(window, experiment_of({"x": x, "y": y}, "x"))
    tab, layer = open_tab(window, "Predict"), window.stage.main.reading_layer
    type_into(tab.goal, "15")
    ols = sm.OLS(y, sm.add_constant(x)).fit()
    for readings in (1, 4):
        tab.readings.setValue(readings)
        settle(window)
        low, high = layer.ends.points[0][[0, 3]]
        curve = ols.get_prediction(np.array([[1, low], [1, high]]))
        reach = scipy.stats.t.ppf(0.975, 18) * np.sqrt(curve.se_mean**2 + ols.scale / readings)
        assert curve.predicted_mean + reach * [1, -1] == approx([15, 15])
    assert "for the mean of 4 readings" in tab.solutions.toPlainText()
    window.views.open(None)
    assert not layer.ends.isVisible()


def test_pins_keep_their_names_and_colours_when_one_is_removed(window):
    for lam in (0.1, 1.0, 10.0):
        window.store.edit("Set λ", lam=lam)
        settle(window)
        click(window.stage.pin)
        settle(window)
    colours = [pin.colour for pin in window.pinboard.pins]
    open_tab(window, "Pins").table.topLevelItem(2).setText(0, "<b>stiff")
    settle(window)
    window.pinboard.remove(0)
    settle(window)
    assert len(set(colours)) == 3
    pinned = [(entry.text, entry.colour) for entry in window.stage.plot.legend.entries[-2:]]
    assert pinned == [("poly(size, 10), λ 1", colours[1]), ("<b>stiff", colours[2])]


def test_play_runs_the_race_and_does_not_erase_it(window):
    show(window, experiment_of(wave(30), "x, x^2", method=Method.PLAIN))
    tab = open_tab(window, "Race")
    race = tab.race
    click(window.descent.play)
    wait_until(lambda: 0 < tab.step < 100)
    click(window.descent.play)
    settle(window)
    assert tab.race is race
    for side, runner in zip(tab.sides, (race.unscaled, race.scaled), strict=True):
        theta = runner.run.history.points.theta[: tab.step + 1]
        assert np.column_stack(side.contours.path.points) == approx(theta[:, 1:])
    x, y = tab.sides[0].curve.points
    assert y[:-2] == approx(
        np.polyval(race.unscaled.run.history.points.theta[tab.step, ::-1], x[:-2])
    )


def test_contours_start_with_equal_scales(window):
    show(window, experiment_of(plane(50, 2), "x1, x2"))
    across, up = open_tab(window, "Contours").chart.box.viewPixelSize()
    assert across == approx(up, rel=0.01)


def test_a_drag_finishes_the_fit_under_way_and_then_fits_only_the_newest(window, monkeypatch):
    started, release, fitted, shown = threading.Event(), threading.Event(), [], []
    watch = Analysis.watch

    def held_up(analysis, experiment, playback, task):
        fitted.append(experiment.lam)
        started.set()
        release.wait(30)
        return watch(analysis, experiment, playback, task)

    monkeypatch.setattr(Analysis, "watch", held_up)
    window.store.frame_changed.connect(lambda: shown.append(window.store.frame.fit.lam))
    window.store.edit("Move λ", lam=1.0)
    assert started.wait(30)
    for lam in (2.0, 3.0, 4.0):
        window.store.edit("Move λ", lam=lam)
    release.set()
    settle(window)
    assert fitted == list(dict.fromkeys(shown)) == [1.0, 4.0]


def test_no_view_gives_a_task_work_on_the_gui_thread(window, monkeypatch):
    threads, check = set(), Task.check
    window.store.set_overlays(frozenset(Overlay))
    for name in window.views.names:
        open_tab(window, name)
    solver = type(settle(window).solver)
    minimum = solver.minimum

    def noted(method):
        def call(*arguments):
            threads.add(threading.current_thread())
            return method(*arguments)

        return call

    monkeypatch.setattr(solver, "minimum", noted(minimum))
    monkeypatch.setattr(Task, "check", noted(check))
    for number, name in enumerate(window.views.names, 1):
        window.store.edit("Set λ", lam=float(number))
        open_tab(window, name)
    assert threads and threading.main_thread() not in threads
