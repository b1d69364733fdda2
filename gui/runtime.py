"""Process-wide settings that keep the window smooth and safe beside worker threads."""

import gc
import sys

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer
from PySide6.QtGui import QPixmapCache

_NEW_OBJECTS, _YOUNG_COLLECTIONS = 700, 100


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
    timer = QTimer(owner, interval=100)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    """Little and often, so that no pause is felt. The whole heap is seldom worth its cost."""
    new_objects, _, young_collections = gc.get_count()
    if new_objects > _NEW_OBJECTS:
        gc.collect(2 if young_collections > _YOUNG_COLLECTIONS else 1)
