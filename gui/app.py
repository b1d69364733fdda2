"""Runs the window: as the application, or for a while inside someone's Python."""

import contextlib
import gc
import os
import signal
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ridgelab.engine.document.experiment_file import FileVersion
from ridgelab.engine.document.settings import Settings
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, sample_experiment
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.gui.lanes import explain
from ridgelab.gui.runtime import tuned_application
from ridgelab.gui.window import Window

_ICON = files("ridgelab.assets") / "icon.svg"


def launch(path: Path | None, reading: ReadOptions, settings: Settings) -> None:
    """The window shows at once, and opens the file in the background."""
    with _running(sample_experiment("houses")) as window:
        if path or settings != Settings():
            window.opening.open_path(path, reading, settings)
        gc.freeze()
        QTimer.singleShot(200, window, window.saving.offer_recovery)


def lend_window(experiment: Experiment, version: FileVersion | None) -> Experiment:
    """Gives the work that the user ended with."""
    with _running(experiment) as window:
        window.saving.asks_on_closing = False  # Nothing is lost: the caller gets it.
        window.opening.opened.emit(version)
    work = window.store.proven
    # Now and on this thread, or a later collection could destroy Qt objects on another.
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    del window
    gc.collect()
    return work


@contextlib.contextmanager
def _running(experiment: Experiment) -> Iterator[Window]:
    """The block sets the window up. It is then shown, until it is closed or Ctrl+C is pressed."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        raise InputError("There is no display for the window. `ridgelab fit FILE` needs none.")
    with tuned_application(), contextlib.ExitStack() as undo:
        QApplication.setWindowIcon(QIcon(str(_ICON)))
        window, loop = Window(experiment), QEventLoop()
        window.saving.closed.connect(loop.quit)
        undo.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = lambda _kind, error, _trace: window.store.failed.emit(explain(error))
        # Python handles the signal at the next timer, and the runtime always has one going.
        earlier = signal.signal(signal.SIGINT, lambda *_: loop.exit(signal.SIGINT))
        undo.callback(signal.signal, signal.SIGINT, earlier)
        yield window
        window.show()
        if loop.exec() == signal.SIGINT:
            window.saving.close_unasked()
            raise KeyboardInterrupt
