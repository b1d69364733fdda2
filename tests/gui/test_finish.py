"""The window as a product: it fits a small screen, names its controls and survives odd data."""

import socket

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QSize
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider, QSpinBox, QSplitter

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.experiment import sample_experiment
from ridgelab.engine.lessons import read_lessons
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.widgets.number_box import read_number
from ridgelab.gui.window import Window
from tests.driving import drawn, menu_action, open_tab, settle, show
from tests.hostile import TABLES
from tests.support import experiment_of, plane


def test_everything_fits_a_small_screen_is_named_and_needs_no_network(window, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("opened a socket"))
    window.stage.lesson_bar.start(read_lessons()[0])
    for title in window.views.names:
        open_tab(window, title)
        assert window.minimumSizeHint().boundedTo(QSize(1024, 700)) == window.minimumSizeHint()
    for kind in (QComboBox, QSlider, QSpinBox, QLineEdit, QAbstractButton, Chart):
        for control in window.centralWidget().findChildren(kind):
            part_of_another = isinstance(control.parent(), QComboBox | QSpinBox | QLineEdit)
            own = not part_of_another and control.isVisibleTo(control.parent())
            assert not own or control.accessibleName() or control.text(), control


@pytest.mark.parametrize("name", TABLES)
def test_odd_data_gives_a_curve_or_a_message_in_every_tab(window, name, caplog):
    before = window.store.experiment
    show(window, experiment_of(TABLES[name] | {"z": np.arange(len(TABLES[name]["y"])) % 3}, "x, z"))
    if window.store.experiment is before:
        assert window.stage.banner.isVisible()
        return
    for title in window.views.names:
        open_tab(window, title)
    assert np.isfinite(drawn(window)).all()
    assert "nan" not in f"{window.sidebar.validation.scores.rows} {window.sidebar.cost.bar.text}"
    assert not caplog.records


def test_an_unexpected_error_in_the_worker_is_shown_and_the_work_survives(window, monkeypatch):
    before, setup = window.store.experiment, Analysis.solver
    monkeypatch.setattr(
        Analysis, "solver", lambda s, e, task: setup(s, e, task) if e is before else 1 / 0
    )
    window.builder.degree.setValue(3)
    assert settle(window).experiment is before
    assert "ZeroDivisionError" in window.stage.banner.label.text()
    assert window.builder.degree.value() == 10


def test_names_stay_text(window):
    x, y = plane(20, 1).values()
    show(window, experiment_of({"<b>x</b>": x, "<i>&y": y}, "`<b>x</b>`", "<i>&y"))
    labels = [
        window.stage.plot.plot.getAxis(side).label.toPlainText() for side in ("bottom", "left")
    ]
    assert [label.strip() for label in labels] == ["<b>x</b>", "<i>&y"]


@pytest.mark.parametrize(
    ("locale", "text", "value"),
    [
        ("en_US", "1,000.5", 1000.5),
        ("en_US", "0,125", 0.125),
        ("en_US", "1e-3", 0.001),
        ("de_DE", "1,125", 1.125),
        ("de_DE", "2.125", 2.125),
        ("de_DE", "1.000.000", 1e6),
        ("de_DE", "0.125", 0.125),
        ("de_DE", "1.000,5", 1000.5),
        ("fr_FR", "2.5", 2.5),
    ],
)
def test_numbers_are_typed_with_the_users_decimal_mark(locale, text, value):
    usual = QLocale()
    QLocale.setDefault(QLocale(locale))
    try:
        assert read_number(text) == value
    finally:
        QLocale.setDefault(usual)


def test_the_layout_is_remembered_and_can_be_reset(window):
    usual = window.areas.splitter.sizes()
    window.areas.splitter.setSizes([0, 1280, 0])
    window.close()
    again = Window(sample_experiment("houses"))
    again.show()
    assert again.findChild(QSplitter).sizes()[0] == 0
    menu_action(again, "Reset layout").trigger()
    assert again.areas.splitter.sizes()[0] == pytest.approx(usual[0], abs=20)
    again.close()


def test_presentation_mode_enlarges_type_and_dots(window):
    plot, action = window.stage.plot, menu_action(window, "Presentation mode")
    usual = plot.fontMetrics().height(), plot.rows.fitted.dots.diameter
    action.trigger()
    assert plot.fontMetrics().height() > 1.3 * usual[0]
    assert plot.rows.fitted.dots.diameter > 1.2 * usual[1]
    action.trigger()
    assert (plot.fontMetrics().height(), plot.rows.fitted.dots.diameter) == usual


def test_help_includes_the_feature_language(window):
    menu_action(window, "The feature language").trigger()
    assert "poly(size, 8)" in window.helping.manual.browser.toPlainText()
