"""The numbers behind the main plot and the companion views, against independent answers."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.linear_model import LogisticRegression, lars_path
from sklearn.metrics import confusion_matrix, roc_auc_score

from ridgelab.engine.analysis import Analysis, Playback
from ridgelab.engine.design.split import Split
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers import pacing
from ridgelab.engine.solvers.descent import Descent, Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.solvers.pacing import Pace, Quickening, schedule
from ridgelab.engine.tables.table import Column, Table
from ridgelab.engine.task import Task
from ridgelab.engine.views.answers import solve_for
from ridgelab.engine.views.canvas import canvas_for
from ridgelab.engine.views.classes import RowSet, class_figures
from ridgelab.engine.views.coefficients import coefficient_table, entry_tables
from ridgelab.engine.views.contours import Contours
from ridgelab.engine.views.level_lines import level_line
from ridgelab.engine.views.live_fit import Frame, LiveFit, Sketch
from ridgelab.engine.views.paths import coefficient_paths
from ridgelab.engine.views.pin_scores import pin_table
from ridgelab.engine.views.pins import fitted_pins, pin_lines, with_pin
from ridgelab.engine.views.ranges import Viewport
from ridgelab.engine.views.scene import PlotKind, build_scene
from ridgelab.engine.views.ticks import axis_ticks
from tests.support import column_list, experiment_of, fit_of, plane, wave


def drawing_of(fit, viewport=None):
    return canvas_for(build_scene(fit), viewport).draw(fit, Task())


def known(line):
    x, y = line
    return x[np.isfinite(x + y)], y[np.isfinite(x + y)]


def two_classes(rows=200):
    a, b, noise = np.random.default_rng(0).normal(size=(3, rows))
    return {"a": a, "b": b, "y": np.where(a + 2 * b + noise > 0.5, "yes", "no")}


def standardised(columns, *names):
    x = np.column_stack([columns[name] for name in names])
    return (x - x.mean(axis=0)) / x.std(axis=0)


def test_the_curve_spans_any_view():
    columns = wave(30)
    drawing = drawing_of(fit_of(columns, "poly(x, 2)"), Viewport((500, 600), (-1e5, 1e5)))
    x, y = known(drawing.beyond[0])
    assert np.count_nonzero((x >= 500) & (x <= 600)) > 300
    assert y == approx(np.polyval(np.polyfit(columns["x"], columns["y"], 2), x))


def test_the_curve_along_a_term_goes_on_beyond_the_data():
    a, b = np.random.default_rng(0).uniform(1, 3, (2, 40))
    fit = fit_of({"a": a, "b": b, "y": 2 + 3 * a * b}, "a * b")
    x, y = known(drawing_of(fit, Viewport((0, 100), (0, 400))).beyond[0])
    assert x.max() > 100
    assert y[x < 100] == approx(2 + 3 * x[x < 100])


@pytest.mark.parametrize(
    ("x", "log"),
    [
        (np.geomspace(0.01, 1000, 30), True),
        (np.linspace(1, 1000, 30), False),
        (np.append(0, np.geomspace(0.01, 1000, 29)), False),
    ],
)
def test_only_positive_data_that_spans_decades_starts_on_log_axes(x, log):
    scene = build_scene(fit_of({"x": x, "y": 3 * x}, "x"))
    assert (scene.x_axis.log, scene.y_axis.log) == (log, log)


def test_a_power_law_is_straight_on_log_axes_with_ticks_in_its_own_numbers():
    x = np.geomspace(0.01, 1000, 30)
    drawing = drawing_of(fit_of({"x": x, "y": 3 * x**2}, "x^2", intercept=False))
    across, up = drawing.lines[0]
    assert up == approx(np.log10(3) + 2 * across)
    assert drawing.points.fitted.x == approx(np.log10(x))
    ticks = axis_ticks(drawing.canvas.viewport.x, 8, log=True)
    assert [text for _, text in ticks] == ["0.01", "0.1", "1", "10", "100", "1,000"]


def test_a_log_axis_says_what_it_cannot_show():
    fit = fit_of({"x": [0, 1, 2, 3], "y": [1, 2, 3, 5]}, "x", log_x=True)
    assert "cannot show the points at or below 0" in build_scene(fit).caption


def test_a_clock_column_has_round_times_for_ticks():
    clock = Column("t", np.empty(0), unit="s", clock=True)
    ticks = axis_ticks((36_100, 43_300), 6, clock)
    assert ticks == [
        (37_800 + 1800 * n, t)
        for n, t in enumerate(["10:30:00", "11:00:00", "11:30:00", "12:00:00"])
    ]


def last_frame(live_fit, experiment):
    *_, frame = live_fit.frames(experiment, Playback(), Task())
    return frame


def test_adding_terms_keeps_the_x_axis_and_a_new_model_chooses_afresh():
    table, live_fit = Table.of(plane(60, 6)), LiveFit()
    for features, key in [
        ("x1 * x2", "x1 * x2"),
        ("x1 * x2, x3", "x1 * x2"),
        ("x2", "x2"),
        ("x1, x2", "x2"),
        (column_list(5), "x2"),
        ("x3, x4, x5, x6", "(predicted)"),
    ]:
        assert last_frame(live_fit, experiment_of(table, features)).scene.key == key


@pytest.mark.parametrize(
    ("features", "key"),
    [
        ("smooth(x1 * x2)", "x1 * x2"),
        ("smooth(x1), x1 * x2", "x1"),
        ("(x1 > 0) * (x2 > 5)", "x1"),
        ("smooth(x1, x2, x3, x4), (x1 > 0) * (x2 > 5)", "(predicted)"),
    ],
)
def test_a_term_is_the_automatic_axis_only_if_the_model_is_one_curve_along_it(features, key):
    assert build_scene(fit_of(plane(60, 4), features, lam=1.0)).key == key


def test_many_inputs_are_plotted_against_their_predictions():
    columns = plane(80, 5)
    drawing = drawing_of(fit_of(columns, column_list(5)))
    ols = sm.OLS(columns["y"], sm.add_constant(standardised(columns, *list(columns)[:5]))).fit()
    assert drawing.canvas.scene.kind is PlotKind.AGREEMENT
    assert drawing.points.fitted.x == approx(ols.fittedvalues)
    assert drawing.points.fitted.y == approx(columns["y"])


@pytest.mark.parametrize("rows", [80, 12_000])
def test_adjusted_points_lie_off_the_curve_by_their_residuals(rows):
    columns = plane(rows, 3)
    fit = fit_of(columns, column_list(3))
    drawing = drawing_of(fit)
    ols = sm.OLS(columns["y"], sm.add_constant(standardised(columns, "x1", "x2", "x3"))).fit()
    for points in (drawing.points.fitted, drawing.canvas.draw(fit).points.fitted):
        off = points.y - np.interp(points.x, *drawing.lines[0])
        assert off == approx(ols.resid[points.rows_at(np.arange(len(off)))], abs=1e-9)
    assert len(drawing.points.fitted.x) == rows
    raw = drawing_of(fit_of(columns, column_list(3), adjust_points=False)).points.fitted
    assert raw.y == approx(columns["y"])


def test_error_bars_are_each_rows_sigma():
    columns = {"x": [1, 2, 3], "y": [2, 3, 5], "s": [0.1, 0.2, 0.4]}
    x, y = known(
        drawing_of(fit_of(columns, "x", weights="s", weighting=Weighting.SIGMA)).points.error_bars
    )
    assert (x.tolist(), y) == ([1, 1, 2, 2, 3, 3], approx([1.9, 2.1, 2.8, 3.2, 4.6, 5.4]))
    assert not len(drawing_of(fit_of(columns, "x", weights="s")).points.error_bars[0])


def test_a_diverged_run_shows_its_trail_and_not_the_minimum():
    fit = fit_of(wave(30), "poly(x, 3)", method=Method.PLAIN, alpha=0.9)
    drawing = drawing_of(fit)
    assert fit.run.status is Status.DIVERGED
    assert (drawing.ghosts, drawing.bands) == ((), {})
    assert np.abs(known(drawing.trail)[1]).max() > 5


def test_a_level_line_of_a_bowl_is_a_circle():
    grid = np.linspace(-2, 2, 81)
    x, y = level_line(grid, grid, np.add.outer(grid**2, grid**2), 1.21)
    assert np.hypot(*known((x, y))) == approx(1.1, abs=1e-3)
    assert np.nansum(np.hypot(np.diff(x), np.diff(y))) == approx(2.2 * np.pi, rel=1e-3)


def test_the_boundary_and_the_map_are_scikit_learns():
    columns = two_classes()
    drawing = drawing_of(fit_of(columns, "a, b", lam=2.0))
    x = np.column_stack([columns["a"], columns["b"]])
    peer = LogisticRegression(C=0.5, tol=1e-12).fit(standardised(columns, "a", "b"), columns["y"])

    def probability(places):
        return peer.predict_proba((places - x.mean(axis=0)) / x.std(axis=0))[:, 1]

    assert probability(np.column_stack(known(drawing.lines[0]))) == approx(0.5, abs=1e-6)
    (left, right), (bottom, top) = drawing.canvas.viewport
    across, up = drawing.probabilities.shape
    place = [left + (right - left) * 60.5 / across, bottom + (top - bottom) * 50.5 / up]
    assert drawing.probabilities[60, 50] == approx(probability(np.array([place]))[0], abs=1e-6)
    assert drawing.points.groups[1].x == approx(columns["a"][columns["y"] == "yes"])


def test_the_class_figures_are_scikit_learns():
    columns = two_classes()
    fit = fit_of(columns, "a, b", split=Split(test_fraction=0.3))
    rows, actual = fit.design.partition.test, columns["y"] == "yes"
    predicted = fit.model.predict(fit.design.table.inputs("ab", rows), len(rows))
    figures = class_figures(fit, RowSet.TEST, Task())
    counts = confusion_matrix(actual[rows], predicted >= 0.3).ravel().tolist()
    assert list(vars(figures.rows.confusion(0.3)).values()) == counts
    assert figures.auc == approx(roc_auc_score(actual[rows], predicted))


def test_odds_ratios_and_the_test_of_a_whole_entry_are_statsmodels():
    columns = two_classes()
    peer = sm.Logit(columns["y"] == "yes", sm.add_constant(columns["b"])).fit(disp=False)
    sheet = coefficient_table(fit_of(columns, "b"))
    assert dict(zip(sheet.meanings, sheet.rows[1], strict=True))["odds ratio"] == approx(
        np.exp(peer.params[1])
    )
    columns = plane(60, 2)
    *_, sheet = entry_tables(fit_of(columns, "x1, poly(x2, 2)"), Task())
    whole = sm.add_constant(np.column_stack([columns["x1"], columns["x2"], columns["x2"] ** 2]))
    f, p, _ = (
        sm.OLS(columns["y"], whole).fit().compare_f_test(sm.OLS(columns["y"], whole[:, :2]).fit())
    )
    shown = dict(zip(sheet.meanings, sheet.rows[1], strict=True))
    assert (shown["F"], shown["p"]) == approx((f, p))


@pytest.mark.parametrize(("loss", "l1"), [("squared", 0.0), ("squared", 1.0), ("logistic", 0.5)])
def test_contours_and_the_penaltys_outline_are_level(loss, l1):
    columns, lam = two_classes(), 10.0
    columns["y"] = y = 1.0 * (columns["y"] == "yes")
    fit = fit_of(columns, "a, b", loss=loss, l1=l1, lam=lam)
    contours, z = Contours(fit, (1, 2)), standardised(columns, "a", "b")
    lines = contours.lines(contours.home(), Task())

    def misfit(theta):
        h = fit.theta[0] + theta @ z.T
        return ((h - y) ** 2 / 2 if loss == "squared" else np.logaddexp(0, h) - y * h).mean(axis=-1)

    def penalty(theta):
        return lam / (2 * len(y)) * ((1 - l1) * theta**2 + 2 * l1 * np.abs(theta)).sum(axis=-1)

    best = fit.theta[1:]
    assert penalty(np.column_stack(lines.penalty)) == approx(penalty(best))
    assert misfit(np.column_stack(known(lines.fit))) == approx(misfit(best), rel=1e-3)
    places = np.column_stack(known(lines.rings))
    rises = np.sort(np.sqrt(misfit(places) + penalty(places) - fit.cost))
    rings = np.split(rises, np.flatnonzero(np.diff(rises) > 0.02 * rises[-1]) + 1)
    assert len(rings) >= 9
    assert max(map(np.ptp, rings)) < 0.005 * rises[-1]


def test_lasso_paths_mark_where_each_term_enters():
    columns = plane(100, 4)
    paths = coefficient_paths(fit_of(columns, column_list(4), l1=1.0).solver, Task())
    z = standardised(columns, *list(columns)[:4])
    alphas, order, _ = lars_path(z, columns["y"] - columns["y"].mean(), method="lasso")
    assert list(paths.entries) == [term + 1 for term in order]
    assert [paths.scale.value(at) for at in paths.entries.values()] == approx(
        100 * alphas[:4], rel=0.12
    )
    assert not coefficient_paths(fit_of(columns, column_list(4)).solver, Task()).entries


@pytest.mark.parametrize(
    ("features", "alpha"), [("poly(x, 2)", None), ("poly(x, 9)", None), ("x", 2.02)]
)
def test_play_takes_about_ten_seconds_and_begins_slowly(features, alpha, monkeypatch):
    monkeypatch.setattr(pacing, "_SCOUTING_SECONDS", 60)  # However slow the machine.
    experiment = experiment_of(wave(30), features, method=Method.PLAIN, alpha=alpha)
    fit = Analysis().fit(experiment)
    due = schedule(Pace.QUICKENING, Descent(fit.solver, 0.0, Method.PLAIN, alpha), experiment.steps)
    assert 2 <= due(1.0) <= 4
    assert due(8.0) < fit.run.step <= due(11.0)


def test_costly_steps_speed_up_sooner_and_a_pause_keeps_its_place():
    pace = Quickening.over(100_000, top_speed=20_000)
    assert pace.steps_by(10) == approx(100_000)
    assert pace.steps_by(10) - pace.steps_by(9) == approx(20_000)
    assert [pace.steps_by(pace.seconds_to(step)) for step in (7, 90_000)] == approx([7, 90_000])


def test_a_sketch_comes_before_the_true_minimum_and_is_never_a_fit():
    experiment, live_fit = experiment_of(two_classes(40_000), "a, b", lam=1.0), LiveFit()
    last_frame(live_fit, experiment)
    moved = replace(experiment, lam=5_000.0)
    sketch, *frames = live_fit.frames(moved, Playback(), Task())
    assert (type(sketch), {type(frame) for frame in frames}) == (Sketch, {Frame})
    exact = Analysis().fit(moved).theta
    assert frames[-1].fit.theta == approx(exact, rel=1e-8)
    assert sketch.theta != approx(exact, rel=1e-8)


def test_pins_are_scored_and_drawn_in_the_same_units():
    x = np.linspace(1, 5, 30)
    y = np.exp(x + 0.3 * np.sin(9 * x))
    table = Table.of({"x": x, "y": y})
    pins = fitted_pins(with_pin(fit_of(table, "x", "log(y)")), [], Task())
    current, line = fit_of(table, "x", log_y=False), np.polyfit(x, np.log(y), 1)
    scores = pin_table(pins, current, Task())
    rmse = np.sqrt(np.mean((np.exp(np.polyval(line, x)) - y) ** 2))
    assert float(scores.lines[0].cells[1]) == approx(rmse, rel=1e-2)
    assert "in the units of y" in scores.note
    ((across, up),) = pin_lines(pins, canvas_for(build_scene(current)))
    assert across.min() < 0
    assert up[across < 6] == approx(np.exp(np.polyval(line, across[across < 6])))


def test_solving_says_when_an_interval_is_open():
    random = np.random.default_rng(1)
    x = np.arange(12.0)
    fit = fit_of({"x": x, "y": 0.02 * x + random.normal(size=12)}, "x")
    goal = float(fit.model.predict({"x": np.array([5.0])}, 1)[0])
    solved = solve_for(fit, fit.model.schema.ranges[0], goal, False, {}, Task())
    assert solved.sentence.endswith("95% interval for one reading: any value (open at both ends).")
