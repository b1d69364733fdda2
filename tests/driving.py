"""Drives the real window, for tests and benchmarks."""

import time

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ridgelab.gui.widgets.column_picker import ColumnPicker

LEFT = Qt.MouseButton.LeftButton


def spin(milliseconds):
    """Run the event loop. Unlike QTest.qWait, this lets worker threads run meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        spin(2)


def settle(window):
    """Wait until all work is done and every visible view shows it; give the fit."""

    def idle():
        QApplication.processEvents()
        timers = window.findChildren(QTimer)
        waiting = any(t.isActive() and t.isSingleShot() and t.interval() < 500 for t in timers)
        return window.store.current and not window.lanes.busy and not waiting

    wait_until(idle)
    return window.store.frame.fit


def show(window, experiment):
    window.store.replace("Open", experiment)
    return settle(window)


def click(widget):
    QTest.mouseClick(widget, LEFT)


def type_into(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Backspace)
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def pick(chooser, text):
    index = chooser.findText(text)
    assert index >= 0, f"{text} is not on offer"
    chooser.setCurrentIndex(index)
    chooser.activated.emit(index)


def pick_columns(window, *names):
    """Click these names in the list of columns that has popped up."""
    (picker,) = (each for each in window.findChildren(ColumnPicker) if each.isVisible())
    for name in names:
        (item,) = picker.list.findItems(name, Qt.MatchFlag.MatchExactly)
        picker.list.scrollToItem(item)
        place = picker.list.visualItemRect(item).center()
        QTest.mouseClick(picker.list.viewport(), LEFT, pos=place)
    if picker.isVisible():
        click(picker.done)


def drag(widget, *places, modifier=Qt.KeyboardModifier.NoModifier):
    points = [QPoint(round(x), round(y)) for x, y in places]
    QTest.mousePress(widget, LEFT, modifier, points[0])
    for point in points[1:]:
        QTest.mouseMove(widget, point)
        spin(1)
    QTest.mouseRelease(widget, LEFT, modifier, points[-1])


def drawn(window):
    """The x and y of the curve on the main plot, or of its points if it has no curve."""
    plot = window.stage.plot
    return (plot.curves[0].solid if plot.drawing.lines else plot.rows.fitted.dots).points


def open_tab(window, title):
    window.views.open(title)
    settle(window)
    return window.views[title]


def drag_on(chart, *places, **options):
    """Drag through places given in the plot's own units; one place is a click."""
    pixels = [chart.to_pixel(x, y).toTuple() for x, y in places]
    drag(chart.view.viewport(), *pixels, **options)


def menu_action(window, text):
    (action,) = (a for a in window.findChildren(QAction) if a.text().replace("&", "") == text)
    return action
