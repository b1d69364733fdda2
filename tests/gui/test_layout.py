"""What the window shows, and how much room each part gets."""

import pytest
from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.experiment import features_from, sample_experiment
from ridgelab.engine.wording import shortened
from ridgelab.gui import theme
from ridgelab.gui.widgets.ring import Ring
from ridgelab.gui.window import Window
from tests.driving import click, menu_action, open_tab, settle, spin, wait_until

KINDS = (QAbstractButton, QComboBox, QLineEdit, QSlider, QSpinBox)


def resized(window, width, height):
    window.resize(width, height)
    spin(20)
    settle(window)
    assert window.size() == QSize(width, height)


def plot_share(window):
    plot = window.findChild(QWidget, "fitPlot")
    return plot.width() * plot.height() / (window.width() * window.height())


def test_the_first_screen_has_few_controls_and_a_large_plot(window):
    resized(window, 1280, 720)
    wait_until(window.progress.isHidden)
    shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    tabs = sum(bar.count() for bar in shown if isinstance(bar, QTabBar))
    assert sum(isinstance(widget, KINDS) for widget in shown) + tabs <= 28
    assert plot_share(window) >= 0.4
    named = {"lambdaSlider": QSlider, "degreeSpin": QSpinBox, "featureInput": QLineEdit}
    assert all(window.findChild(kind, name).isVisible() for name, kind in named.items())


def test_each_view_has_room_on_a_small_screen_and_grows(window):
    window.sidebar.validation.unfold()
    for name in window.views.names:
        resized(window, 1024, 700)
        small = open_tab(window, name).size()
        assert min(small.toTuple()) >= 340, name
        resized(window, 1920, 1080)
        assert min((window.views[name].size() - small).toTuple()) > 200, name


def test_the_fullest_sidebar_still_fits_a_small_screen(window):
    resized(window, 1024, 700)
    features = features_from("exp(-size / ?tau)", "size^?power")
    split = Split(Scheme.ORDERED, test_fraction=0.2)
    window.store.edit("Fill the sidebar", features=features, l1=1.0, lam=1.0, split=split)
    for fold in window.sidebar.folds:
        fold.unfold()
        resized(window, 1024, 700)


def test_a_group_opens_maximises_and_closes(window):
    diagnose = window.toolbar.groups["Diagnose"]
    click(diagnose)
    click(window.views.maximise_button)
    spin(20)
    assert window.views[window.views.current].width() > 0.95 * window.width()
    click(diagnose)
    assert window.stage.plot.isVisible() and window.builder.isVisible()
    assert not window.views.isVisible() and not diagnose.isChecked()


def test_watching_descent_opens_its_controls(window):
    click(window.toolbar.play)
    assert window.descent.alpha_slider.isVisible()
    assert window.toolbar.play.text() == "Pause"


def test_presenting_keeps_degree_and_play_and_escape_ends_it(window):
    menu_action(window, "Presentation mode").trigger()
    settle(window)
    assert window.isFullScreen() and plot_share(window) > 0.3
    assert window.builder.degree.isVisible() and window.toolbar.play.isVisible()
    assert not window.builder.input.isVisible()
    assert open_tab(window, "Paths").chart.font().pointSizeF() > window.font().pointSizeF()
    menu_action(window, "Cancel work in progress").trigger()
    assert not window.isFullScreen() and window.builder.input.isVisible()


def test_parts_can_be_shown_alone_and_pointed_out(window):
    window.areas.show_only(["lambda", "cost"])
    window.areas.highlight(["cost"])
    shown = {name for name, part in window.areas.parts.items() if part.isVisible()}
    assert shown == {"lambda", "cost"} and window.sidebar.cost.formula.isVisible()
    assert [ring.part for ring in window.findChildren(Ring)] == [window.sidebar.cost]
    window.areas.show_only(None)
    window.areas.highlight([])
    window.views.open("Data")
    assert all(part.isVisible() for part in window.areas.parts.values())
    assert not window.findChildren(Ring)


def test_dark_reaches_the_plot_and_is_remembered(window):
    def corner(window):
        return window.stage.plot.grab().toImage().pixelColor(3, 60).lightness()

    assert corner(window) > 240
    menu_action(window, "Dark").trigger()
    settle(window)
    assert corner(window) < 40 and theme.ink().lightness() > 200
    again = Window(sample_experiment("houses"))
    assert menu_action(again, "Dark").isChecked()
    again.close()
    menu_action(window, "Light").trigger()


def test_moving_lambda_repaints_only_what_it_changes(window):
    class Spy(QObject):
        def eventFilter(self, widget, event):
            if event.type() in (QEvent.Type.Paint, QEvent.Type.Resize):
                touched.add(widget)
            return False

    slider, touched, spy = window.stage.lambda_bar.slider, set(), Spy()
    slider.setValue(500)
    settle(window)
    still = [window.toolbar, window.builder.controls, window.sidebar.cost, window.status]
    moving = [slider, window.builder.terms.viewport()]
    for widget in (*still, *moving):
        widget.installEventFilter(spy)
    slider.setValue(510)
    settle(window)
    assert touched == set(moving)


def test_no_shortcut_is_taken_twice_or_first_by_macos(window):
    actions = [action for action in window.findChildren(QAction) if action.shortcuts()]
    every = [keys.toString() for action in actions for keys in set(action.shortcuts())]
    assert len(every) == len(set(every))
    reserved = ["Ctrl+Space", "Ctrl+.", "Ctrl+H", "Ctrl+M", "F11", "Ctrl+Home", "Ctrl+Delete"]
    assert not [a.text() for a in actions if a.shortcut() in map(QKeySequence, reserved)]


@pytest.mark.parametrize(
    "names",
    [
        [f"(households in block − 499.5){power}" for power in ("²", "³", "¹¹", "¹²")],
        [f"Overall Qual × {name} × Year Built" for name in ("Garage Area", "Gr Liv Area", "Lot")],
        [f"Neighborhood = {level}" for level in ("NPkVill", "NWAmes", "NAmes", "NoRidge")],
        [f"temperature_sensor_{place}_celsius" for place in ("inlet", "outlet", "wall")],
    ],
)
@pytest.mark.parametrize("most", [12, 16, 20])
def test_shortened_terms_can_still_be_told_apart(names, most):
    short = [shortened(name, most, names) for name in names]
    assert len(set(short)) == len(names) and max(map(len, short)) <= most
