"""Process-wide settings that keep the window smooth and safe beside worker threads."""

import contextlib
import gc
import locale
import sys
from collections.abc import Iterator

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QApplication

_NEW_OBJECTS, _YOUNG_COLLECTIONS = 700, 100


@contextlib.contextmanager
def tuned_application() -> Iterator[None]:
    """Starts Qt if need be. Afterwards the interpreter is as it was, for a caller that goes on."""
    with contextlib.ExitStack() as undo:
        undo.callback(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
        undo.callback(sys.setswitchinterval, sys.getswitchinterval())
        undo.callback(gc.enable if gc.isenabled() else gc.disable)
        application = QApplication.instance() or QApplication(["ridgelab"])
        application.setApplicationName("Ridgelab")
        application.setOrganizationName("Ridgelab")
        undo.callback(tune_runtime(application).stop)
        yield


def tune_runtime(owner: QObject) -> QTimer:
    """Call once, on the GUI thread. Gives the timer that collects garbage."""
    # Qt has adopted the desktop's locale, in which pandas would look for the names of months.
    locale.setlocale(locale.LC_TIME, "C")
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
    return timer


def _collect() -> None:
    """Little and often, so that no pause is felt. The whole heap is seldom worth its cost."""
    new_objects, _, young_collections = gc.get_count()
    if new_objects > _NEW_OBJECTS:
        gc.collect(2 if young_collections > _YOUNG_COLLECTIONS else 1)
