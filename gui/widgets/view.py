"""A view that works only while it can be seen, and never gets in the way of the curve."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ridgelab.engine.views.live_fit import Frame
from ridgelab.gui.store import Store

_DELAY_MS = 90


class View(QWidget):
    """Subclasses implement `refresh`.

    A `live` view refreshes ten times a second while frames arrive; any other waits for a lull.
    """

    live = False

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._stale, self._built = True, False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.catch_up)
        store.frame_changed.connect(self.invalidate)

    def build(self) -> None:
        """Make the child widgets. Runs at the first refresh, so an unopened tab is free."""

    def refresh(self, frame: Frame) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = True
        if self.isVisible() and not (self.live and self._timer.isActive()):
            self._timer.start()

    def redraw(self) -> None:
        """Refresh now, as when one of the view's own controls has changed."""
        self._stale = True
        self.catch_up()

    def catch_up(self) -> None:
        if self._stale and self.store.frame:
            self._stale = False
            if not self._built:
                self._built = True
                self.build()
            self.refresh(self.store.frame)

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()
