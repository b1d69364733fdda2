"""Progress and Cancel for whichever work has run longer than a moment."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from ridgelab.gui import keys
from ridgelab.gui.lanes import Lane, Lanes
from ridgelab.gui.widgets.controls import button, muted_label, row, styled

_MOMENT_SECONDS = 0.3


class Progress(QWidget):
    def __init__(self, lanes: Lanes) -> None:
        super().__init__()
        self._lanes = lanes
        self._lane: Lane | None = None
        self._label, self._bar = muted_label(), QProgressBar()
        self._bar.setAccessibleName("Progress")
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(120, 6)
        tip = keys.hinted("Stop this work", keys.CANCEL)
        self.cancel_button = styled(button("Cancel", tip, self.cancel), "flat")
        self.cancel_button.setStyleSheet("padding: 0 4px")
        self.setLayout(row(None, self._label, self._bar, self.cancel_button))
        self.hide()
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        lanes.started.connect(self._watch)

    def cancel(self) -> None:
        if self._lane and self._lane.busy_since:
            self._lane.on_cancel()
        self._poll()

    def _watch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _poll(self) -> None:
        busy, now = self._lanes.busy, time.monotonic()
        slow = [lane for lane in busy if now - (lane.busy_since or now) > _MOMENT_SECONDS]
        # The latest to start is the one that the user is waiting for.
        self._lane = slow[-1] if slow else None
        self.setVisible(bool(slow))
        if self._lane:
            doing, fraction = self._lane.progress
            self._label.setText(f"{doing}…")
            self._bar.setMaximum(0 if fraction is None else 100)
            self._bar.setValue(round(100 * (fraction or 0)))
        if not busy:
            self._timer.stop()
