"""Starts the application."""

import argparse
import gc
import os
import sys
from importlib.resources import files

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ridgelab.engine.cli.options import parse_window_options
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import sample_experiment
from ridgelab.gui.lanes import explain
from ridgelab.gui.runtime import tune_runtime
from ridgelab.gui.window import Window

_ICON = files("ridgelab.assets") / "icon.svg"


def run_window(options: argparse.Namespace) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        raise InputError("There is no display for the window. `ridgelab fit FILE` needs none.")
    application = QApplication.instance() or QApplication(["ridgelab"])
    application.setApplicationName("Ridgelab")
    application.setOrganizationName("Ridgelab")
    QApplication.setWindowIcon(QIcon(str(_ICON)))
    tune_runtime(application)
    window = Window(sample_experiment("houses"))
    sys.excepthook = lambda _kind, error, _trace: window.store.failed.emit(explain(error))
    if options != parse_window_options([]):
        window.opening.open_options(options)
    window.show()
    gc.freeze()
    QTimer.singleShot(200, window, window.saving.offer_recovery)
    return application.exec()
