"""Background work for the window. Each lane is one worker thread whose newest request wins."""

import logging
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from ridgelab.engine.errors import InputError
from ridgelab.engine.task import Task
from ridgelab.engine.worker import Report, Worker

Result = TypeVar("Result")
_BRIEF_SECONDS = 0.002


def explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    logging.getLogger("ridgelab").error("Unexpected error", exc_info=error)
    return f"Something unexpected went wrong, and your work is unchanged: {error!r}"


class Lane(QObject):
    """Call it from the GUI thread. Callbacks run there too, and never for a stale request."""

    _reported = Signal(object)
    started = Signal()
    raised = Signal(object)
    """The error itself, just before `on_error` is given its message."""

    def __init__(self, name: str, on_error: Callable[[str], None]) -> None:
        super().__init__()
        self.name = name
        self.busy_since: float | None = None
        self.on_cancel: Callable[[], None] = self.cancel
        """What the Cancel button does."""
        self._default_on_error = self._on_error = on_error
        self._on_result: Callable[[Any], None] | None = None
        self._worker: Worker | None = None
        self._closed = False
        self._reported.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def progress(self) -> tuple[str, float | None]:
        return self._worker.task.progress if self._worker else ("", None)

    def run(
        self,
        work: Callable[[Task], Result],
        on_result: Callable[[Result], None],
        on_error: Callable[[str], None] | None = None,
    ) -> None:
        """`work` runs on the worker thread, so it must not touch a widget."""
        self.stream(lambda task: [work(task)], on_result, on_error)

    def stream(
        self,
        work: Callable[[Task], Iterable[Result]],
        on_result: Callable[[Result], None],
        on_error: Callable[[str], None] | None = None,
    ) -> None:
        if self._closed:
            return
        self._worker = self._worker or Worker(self.name, self._reported.emit)
        self._on_result, self._on_error = on_result, on_error or self._default_on_error
        self.busy_since = time.monotonic()
        self._worker.submit(work)
        self.started.emit()

    def wait_briefly(self) -> None:
        """Quick work then has the interpreter to itself, and is painted with its cause."""
        if self._worker:
            self._worker.wait(_BRIEF_SECONDS)

    def cancel(self) -> None:
        self.busy_since = self._on_result = None
        if self._worker:
            self._worker.cancel()

    def close(self) -> None:
        self._closed = True
        self.cancel()
        if self._worker:
            self._worker.close()

    def _receive(self, report: Report) -> None:
        # Queued signals outlive a cancellation, so staleness is decided here, on arrival.
        if not self._worker or report.number != self._worker.newest or not self._on_result:
            return
        if not report.last:
            self._on_result(report.result)
            return
        self.busy_since = self._on_result = None
        if report.error:
            self.raised.emit(report.error)
            self._on_error(explain(report.error))


class Lanes(QObject):
    """Every lane of one window, so that progress can be shown and all threads joined on close."""

    started = Signal()

    def __init__(self, on_error: Callable[[str], None]) -> None:
        super().__init__()
        self._on_error = on_error
        self._lanes: dict[str, Lane] = {}
        self._closed = False

    def __getitem__(self, name: str) -> Lane:
        if name not in self._lanes:
            self._lanes[name] = Lane(name, self._on_error)
            self._lanes[name].started.connect(self.started)
            if self._closed:  # A view's timer can still fire after the window has closed.
                self._lanes[name].close()
        return self._lanes[name]

    @property
    def busy(self) -> list[Lane]:
        """The longest-running first."""
        working = (lane for lane in self._lanes.values() if lane.busy_since is not None)
        return sorted(working, key=lambda lane: lane.busy_since or 0.0)

    def close(self) -> None:
        self._closed = True
        for lane in self._lanes.values():
            lane.cancel()
        for lane in self._lanes.values():
            lane.close()
