"""Keeps the recovery copy in step with the unsaved work."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.task import Task
from ridgelab.gui.actions.recovery import RecoveryCopy
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store

_DELAY_MS = 1_500
_CELLS_A_MILLISECOND = 2_000
"""A large table is copied less often: 100 million cells, about once a minute."""


class Autosave(QObject):
    def __init__(self, parent: QObject, store: Store, lanes: Lanes) -> None:
        super().__init__(parent)
        self._store, self._lane = store, lanes["recovery"]
        self._copy: RecoveryCopy | None = None
        self._work: Experiment | None = None
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def keep(self, work: Experiment | None) -> None:
        """None means that nothing is unsaved."""
        if work is self._work:
            return
        self._work = work
        if work is None:
            self._timer.stop()
            if copy := self._copy:  # On the lane, so that it comes after a write under way.
                self._lane.run(lambda _: copy.discard(), lambda _: None)
        elif not self._timer.isActive():
            cells = work.table.row_count * len(work.table.columns)
            self._timer.start(_DELAY_MS + cells // _CELLS_A_MILLISECOND)

    def take_over(self, orphan: RecoveryCopy) -> None:
        """Recovered work stays on the disk until it is saved or given up."""
        if own := self._copy:
            self._lane.run(lambda _: own.discard(), lambda _: None)
        self._copy, self._work = orphan, None

    def leave_behind(self, work: Experiment | None) -> None:
        """On closing: the work for the next window to offer, if any."""
        self._timer.stop()
        self._lane.close()
        if work:
            self._copy = self._copy or RecoveryCopy.new()
            self._copy.write(work, Task())
            self._copy.release()
        elif self._copy:
            self._copy.discard()

    def _write(self) -> None:
        store = self._store
        # An edit with no result yet may prove impossible to fit, and so to recover.
        unproven = self._work is store.experiment and not store.current
        if unproven or store.dragging or self._lane.busy_since:
            self._timer.start(_DELAY_MS)
        elif self._work:
            self._copy = self._copy or RecoveryCopy.new()
            self._lane.run(partial(self._copy.write, self._work), lambda _: None, self._warn)

    def _warn(self, message: str) -> None:
        if not self._warned:
            self._warned = True
            self._store.failed.emit(f"No recovery copy of your unsaved work can be kept. {message}")
