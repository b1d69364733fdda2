"""A real window to time, and the bare pyqtgraph repaint to time it against."""

import contextlib
import gc
import tempfile
import time
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from ridgelab.engine.experiment import sample_experiment
from ridgelab.gui.actions import recovery
from ridgelab.gui.runtime import tune_runtime
from ridgelab.gui.window import Window
from tests.benchmarks.timing import median_seconds
from tests.driving import settle


@contextlib.contextmanager
def real_window():
    application = QApplication.instance() or QApplication([])
    tune_runtime(application)
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        recovery.recovery_folder = lambda: Path(folder, "recovery")
        window = Window(sample_experiment("houses"))
        window.show()
        settle(window)
        gc.freeze()
        try:
            yield window
        finally:
            window.lanes.close()
            window.hide()


def until_painted(window, act):
    """Do `act`, and return once its result is on the screen."""
    act()
    while not window.store.current:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def bare_repaint_seconds(size):
    """A 400-point, 2-pixel antialiased curve, alone in a plot of this size with fixed axes."""
    view = pg.PlotWidget()
    curve = pg.PlotCurveItem(pen=pg.mkPen("r", width=2), antialias=True)
    curve.setSegmentedLineMode("on")
    view.addItem(curve)
    view.setRange(xRange=(0, 10), yRange=(-1, 1))
    view.resize(size)
    view.show()
    x, phases = np.linspace(0, 10, 400), iter(np.linspace(0, 3, 201))

    def repaint():
        curve.setData(x, np.sin(x + next(phases)))
        QApplication.processEvents()
        QApplication.processEvents()

    seconds = median_seconds(repaint, 200)
    view.close()
    return seconds


class Stalls:
    """Within `with`, finds the longest time for which the event loop did not turn."""

    def __enter__(self):
        self.longest, self._last = 0.0, time.perf_counter()
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()
        return self

    def __exit__(self, *_):
        self._timer.stop()
        self._beat()

    def _beat(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now


def longest_stall(window, act):
    with Stalls() as stalls:
        act()
        settle(window)
    return stalls.longest
