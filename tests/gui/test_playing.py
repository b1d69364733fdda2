"""Editing points, generated samples and pins."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from pytest import approx

from ridgelab.engine.solvers.methods import Method
from ridgelab.gui.plots.point_editor import Tool
from ridgelab.gui.store import Overlay
from tests.driving import (
    LEFT,
    click,
    drag_on,
    drawn,
    menu_action,
    open_tab,
    settle,
    show,
    type_into,
)
from tests.support import experiment_of


@pytest.fixture
def line(window):
    show(window, experiment_of({"x": [1, 2, 3, 4, 5], "y": [2, 4, 6, 8, 20]}, "x"))
    return window


def cells(window):
    return np.array([column.values for column in settle(window).design.table.columns])


def test_points_are_added_dragged_and_deleted_with_undo(line):
    plot, original = line.stage.plot, cells(line)
    spans = plot.spans
    line.stage.main.tools[Tool.EDIT].trigger()
    drag_on(plot, (1.5, 15))
    assert cells(line)[:, 5] == approx([1.5, 15], rel=0.02)
    drag_on(plot, (5, 20), (5, 16), (4.8, 13), (4.5, 9))
    assert cells(line)[:, 4] == approx([4.5, 9], rel=0.02)
    assert settle(line).coefficients[0] == approx(np.polyfit(*cells(line), 1)[0])
    QTest.mouseDClick(plot.view.viewport(), LEFT, pos=plot.to_pixel(2, 4).toPoint())
    assert 4 not in cells(line)[1]
    assert plot.spans == spans
    for _ in range(3):
        line.store.undo()
    assert np.array_equal(cells(line), original)


def test_rows_are_excluded_and_restored_by_click_and_lasso(line):
    plot = line.stage.plot
    line.stage.main.tools[Tool.EXCLUDE].trigger()
    drag_on(plot, (5, 20))
    assert settle(line).coefficients == approx([2])
    assert "1 row left out: excluded by hand" in line.sidebar.notes.text
    drag_on(plot, (0.7, 0), (2.5, 0), (2.5, 7), (0.7, 7))
    assert settle(line).design.partition.count == 2
    drag_on(plot, (5, 20))
    assert settle(line).design.table.excluded.tolist() == [True, True, False, False, False]
    menu_action(line, "Restore all excluded rows").trigger()
    assert settle(line).design.partition.count == 5


def test_a_selection_shows_in_every_view_and_can_be_deleted(line):
    residuals = open_tab(line, "Residuals")
    shift = Qt.KeyboardModifier.ShiftModifier
    drag_on(line.stage.plot, (3.5, 7), (5.3, 7), (5.3, 22), (3.5, 22), modifier=shift)
    settle(line)
    assert line.store.selection.tolist() == [3, 4]
    assert line.stage.main.editor.rings.cloud.y.tolist() == [8, 20]
    assert residuals.plots[0].picker.rings.cloud.y == approx([-4, 4])
    menu_action(line, "Delete selected rows").trigger()
    assert cells(line)[0].tolist() == [1, 2, 3]
    assert not len(line.store.selection)


def test_a_point_on_a_log_target_is_stored_in_the_original_units(window):
    show(window, experiment_of({"x": [1, 2, 3], "y": [1, 10, 1000]}, "x", "log10(y)"))
    window.stage.main.tools[Tool.EDIT].trigger()
    drag_on(window.stage.plot, (1.5, 2))
    assert cells(window)[1, 3] == approx(100, rel=0.05)


def test_sample_controls(window):
    sample, first = window.sample, cells(window)
    click(sample.redraw)
    assert not np.array_equal(cells(window), first)
    sample.rows.setValue(200)
    sample.noise.setValue(0)
    window.stage.main.overlay_actions[Overlay.TRUTH].trigger()
    size, price = cells(window)
    assert len(size) == 200
    assert np.interp(size, *window.stage.main.sample_layer.truth.points) == approx(price, rel=1e-3)


def test_a_pin_stays_on_the_plot_and_can_be_restored(window):
    type_into(window.stage.lambda_bar.box, "0.5")
    pinned, (x, y) = settle(window), drawn(window)
    click(window.stage.pin)
    settle(window)
    window.builder.degree.setValue(1)
    tab = open_tab(window, "Pins")
    assert np.interp(x, *window.stage.main.pin_layer.lines[0].points) == approx(y)
    shown = float(tab.table.topLevelItem(0).text(1).replace(",", ""))
    assert shown == approx(pinned.train.rmse, rel=1e-2)
    click(tab.restore)
    assert settle(window).theta == approx(pinned.theta)
    click(tab.remove)
    settle(window)
    assert not window.stage.main.pin_layer.lines[0].isVisible()


def test_a_pin_keeps_a_descent_that_was_steered_by_hand(window, tmp_path):
    window.store.edit("Plain", method=Method.PLAIN, lam=1000.0, steps=50)
    for act in [window.controller.reset, *[window.controller.step] * 5]:
        settle(window)
        act()
    settle(window)
    window.store.edit("λ", lam=0.0)
    theta = settle(window).theta
    click(window.stage.pin)
    settle(window)
    window.saving.save_to(tmp_path / "pinned.ridgelab")
    settle(window)
    window.opening.open_path(tmp_path / "pinned.ridgelab")
    assert settle(window).theta != approx(theta)
    assert list(window.pinboard.pins[0].fit.theta) == list(theta)
    click(open_tab(window, "Pins").restore)
    assert (list(settle(window).theta), settle(window).run.step) == (list(theta), 5)
