"""The main job, through the real widgets."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.solvers.descent import Descent, Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.tables.samples import RECIPES
from ridgelab.gui.panels.term_tree import RANGE, SCALED, TERM
from tests.driving import (
    LEFT,
    click,
    drag,
    drawn,
    pick,
    pick_columns,
    settle,
    show,
    type_into,
    wait_until,
)
from tests.support import experiment_of, wave

ENDLESS = {"method": Method.PLAIN, "alpha": 1e-9, "steps": 10**9}


def texts(window):
    return [feature.text for feature in window.store.experiment.features]


def drag_lambda(window, *shares):
    slider = window.stage.lambda_bar.slider
    start, length = slider.travel()
    drag(slider, *((start + share * length, slider.height() / 2) for share in shares))
    return settle(window)


@pytest.mark.parametrize("key", RECIPES)
def test_every_sample_opens_fitted_and_says_it_is_generated(window, key):
    window.opening.open_sample(key)
    assert settle(window).run.status is Status.CONVERGED
    assert "generated" in window.toolbar.title.text
    heights = drawn(window)[1]  # A decision boundary has gaps between its pieces.
    assert np.nanmax(heights) > np.nanmin(heights)


def test_ames_from_wiggly_to_flat_with_the_mouse(window, reference):
    window.opening.open_path(reference / "books/AmesHousing.txt")
    settle(window)
    pick(window.toolbar.target, "SalePrice")
    window.builder.terms.clear_action.trigger()
    click(window.builder.buttons["poly"])
    pick_columns(window, "Gr Liv Area")
    for _ in range(5):
        window.builder.degree.stepUp()
    fit = drag_lambda(window, 0.5, 0)
    assert (texts(window), fit.lam) == (["poly(`Gr Liv Area`, 8)"], 0)
    x, y = drawn(window)
    columns = fit.design.table.inputs(["Gr Liv Area", "SalePrice"])
    assert y == pytest.approx(np.polynomial.Chebyshev.fit(*columns.values(), 8)(x))
    spans = window.stage.plot.spans
    drag_lambda(window, 0, 0.3, 0.6, 1)
    assert drawn(window)[1] == pytest.approx(columns["SalePrice"].mean(), rel=0.01)
    assert window.stage.plot.spans == spans


def test_a_whole_drag_is_one_undo_step(window):
    first = drag_lambda(window, 0, 0.2, 0.4).experiment.lam
    second = drag_lambda(window, 0.8, 0.7, 0.6).experiment.lam
    assert 0 < first < second
    for action, lam in [("undo", first), ("undo", 0), ("redo", first)]:
        getattr(window.editing, action).trigger()
        assert settle(window).experiment.lam == lam


def test_the_verdict_keeps_up_with_a_drag_that_is_never_released(window):
    slider = window.stage.lambda_bar.slider
    slider.setSliderDown(True)
    slider.setValue(slider.maximum())
    settle(window)
    assert window.stage.verdict.badge.text == "Underfit"


def test_keys_and_the_box_set_lambda(window):
    bar = window.stage.lambda_bar
    QTest.keyClick(bar.slider, Qt.Key.Key_Right)
    assert settle(window).experiment.lam > 0
    QTest.keyClick(bar.slider, Qt.Key.Key_Left)
    assert settle(window).experiment.lam == 0
    type_into(bar.box, "0,125")
    assert settle(window).experiment.lam == 0.125
    for bad in ("-1", "much", "nan"):
        type_into(bar.box, bad)
        assert window.stage.banner.isVisible()
        assert (bar.box.text(), settle(window).experiment.lam) == ("0.125", 0.125)


def test_terms_are_built_switched_off_edited_and_removed(window):
    show(window, experiment_of({"a": [1, 10, 500, 1000], "b": [4, 3, 1, 2], "y": [1, 2, 3, 4]}, ""))
    builder, terms = window.builder, window.builder.terms
    for operation in ("column", "power", "power", "root", "log", "product", "ratio"):
        builder.makers.ask(operation)
        pick_columns(window, "a")
        if operation in ("product", "ratio"):
            pick_columns(window, "b")
    terms.details_action.trigger()
    assert texts(window) == ["a", "a^2", "a^3", "sqrt(a)", "log(a)", "a * b", "a / b"]
    settle(window)
    assert [terms.entry(2).text(cell) for cell in (RANGE, SCALED)] == [
        "1 to 1e9",
        "-0.67 to 1.7",
    ]
    terms.entry(1).setCheckState(TERM, Qt.CheckState.Unchecked)
    assert len(settle(window).design.terms) == 6
    terms.entry(0).setText(TERM, "b")
    settle(window)
    terms.select(6)
    QTest.keyClick(terms, Qt.Key.Key_Delete)
    assert [term.name for term in settle(window).design.terms][::4] == ["b", "a * b"]


def test_a_typing_error_shows_in_place_and_changes_nothing(window):
    before = window.store.experiment
    type_into(window.builder.input, "sqrt(szie)")
    assert "Did you mean “size”" in window.builder.error.text()
    assert window.builder.input.selectedText() == "szie"
    type_into(window.builder.input, "log(-size)")
    settle(window)
    assert "log(−size) is undefined" in window.stage.banner.label.text()
    assert window.builder.input.text() == "log(-size)"
    assert window.store.experiment is before
    assert not window.store.timeline.past


def test_completion(window):
    box = window.builder.input
    box.setFocus()
    QTest.keyClicks(box, "log(siz")
    QTest.keyClick(box, Qt.Key.Key_Tab)
    assert box.text() == "log(size"


def test_the_axis_can_be_a_term_or_one_input_of_several(window):
    window.opening.open_sample("plots")
    fit = settle(window)
    x, y = drawn(window)
    assert window.stage.main.x_axis.currentText() == "area"
    assert y == pytest.approx(fit.intercept + fit.coefficients[0] * x)
    pick(window.stage.main.x_axis, "frontage")
    settle(window)
    assert "Held at typical values: depth = " in window.stage.plot.legend.caption


def test_the_intercepts_tick_moves_the_curve(window):
    show(window, experiment_of({"x": [1, 2, 3, 4], "y": [12, 14, 16, 18]}, "x"))
    window.builder.terms.intercept.setCheckState(TERM, Qt.CheckState.Unchecked)
    settle(window)
    x, y = drawn(window)
    assert y == pytest.approx(16 / 3 * x)


def test_a_large_table_is_a_density_image(window):
    show(window, experiment_of(wave(50_000), "poly(x, 5)"))
    assert window.stage.plot.rows.fitted.image.image.max() == 255
    assert len(window.stage.plot.rows.fitted.dots.points[0]) == 0


def test_a_dropped_file_opens_and_a_bad_one_changes_nothing(window, write_csv, tmp_path):
    for path in (write_csv(x=[5, 6, 8], y=[2, 4, 8]), tmp_path / "absent.csv"):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        copy, plain = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
        window.dropEvent(QDropEvent(QPointF(), copy, data, LEFT, plain))
        assert settle(window).design.table.name == "table.csv"
    assert "absent.csv" in window.stage.banner.label.text()


def test_descent_runs_off_the_gui_thread(window, monkeypatch):
    threads, advance = set(), Descent.advance
    monkeypatch.setattr(
        Descent, "advance", lambda *a: threads.add(threading.current_thread()) or advance(*a)
    )
    drag_lambda(window, 0, 0.5)
    assert threads
    assert threading.main_thread() not in threads


def test_rapid_edits_end_on_the_last_and_a_stale_result_never_shows(window, monkeypatch):
    entered, release, setup = threading.Event(), threading.Event(), Analysis.solver

    def held(*arguments):
        entered.set()
        release.wait()
        return setup(*arguments)

    monkeypatch.setattr(Analysis, "solver", held)
    shown = []
    window.store.frame_changed.connect(lambda: shown.append(len(window.store.frame.fit.theta)))
    window.builder.degree.setValue(2)
    entered.wait()
    for degree in (7, 3, 9, 4):
        window.builder.degree.setValue(degree)
    release.set()
    settle(window)
    assert set(shown) == {5}


def test_long_work_shows_progress_and_can_be_cancelled(window):
    window.store.edit("Slow", **ENDLESS)
    wait_until(window.progress.isVisible)
    click(window.progress.cancel_button)
    run = settle(window).run
    assert run.status is Status.STOPPED
    assert run.step > 0


def test_no_thread_starts_once_the_window_has_closed(window):
    window.lanes.close()
    window.lanes["late"].run(lambda _: None, print)
    assert not [thread for thread in threading.enumerate() if thread.name == "ridgelab-late"]


def test_closing_mid_descent_exits_cleanly(tmp_path):
    script = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import ridgelab.command
application = QApplication([])
def close_when_descending():
    for window in application.topLevelWidgets():
        frame = hasattr(window, "store") and window.store.frame
        if frame and frame.fit.run.step > 1000:
            print(frame.fit.run.status)
            timer.stop()
            window.close()
timer = QTimer(interval=20, timeout=close_when_descending)
timer.start()
raise SystemExit(ridgelab.command.main("--method plain --alpha 1e-9 --steps 1000000000".split()))
"""
    home = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(tmp_path))
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | home,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, result.stdout.strip()) == (0, "running")
    assert "Traceback" not in result.stderr
