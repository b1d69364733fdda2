"""Process-wide settings that keep the window smooth and safe beside worker threads."""

import gc
import sys

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer
from PySide6.QtGui import QPixmapCache


def tune_runtime(owner: QObject) -> None:
    """Call once, on the GUI thread."""
    # A cached layer of dots fills the default cache on a HiDPI screen.
    QPixmapCache.setCacheLimit(128 * 1024)
    # Or a frame with a style sheet would ignore presentation mode's large type.
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
    # By default a busy worker may keep the interpreter from the window for 5 ms at a time.
    sys.setswitchinterval(0.0005)
    # A collection on a worker thread would destroy Qt objects there, which crashes.
    gc.disable()
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    due = [generation for generation in range(3) if counts[generation] > thresholds[generation]]
    if due:
        gc.collect(due[-1])
