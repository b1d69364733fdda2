"""Fills a widget a few milliseconds at a time, so that thousands of items never freeze it."""

import time
from collections import deque
from collections.abc import Iterator

from PySide6.QtCore import QObject, QSignalBlocker, QTimer

_SLICE_SECONDS = 0.01
_DONE = object()


class Chores(QObject):
    """Runs generators in order, with the owner's signals blocked. Short ones finish at once."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._owner = owner
        self._waiting: deque[Iterator[object]] = deque()
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._work)

    def add(self, chore: Iterator[object]) -> None:
        self._waiting.append(chore)
        self._work()

    def drop(self) -> None:
        self._waiting.clear()

    def _work(self) -> None:
        # The thread's own clock, so that a busy machine does not split a short chore.
        until = time.thread_time() + _SLICE_SECONDS
        with QSignalBlocker(self._owner):
            while self._waiting and time.thread_time() < until:
                if next(self._waiting[0], _DONE) is _DONE:
                    self._waiting.popleft()
        if self._waiting:
            self._timer.start()
