"""Fills a widget a few milliseconds at a time, so that thousands of items never freeze it."""

import time
from collections import deque
from collections.abc import Iterator

from PySide6.QtCore import QObject, QSignalBlocker, QTimer

_SLICE_SECONDS = 0.008
_FEW_ITEMS = 20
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
        until, done = time.monotonic() + _SLICE_SECONDS, 0
        with QSignalBlocker(self._owner):
            while self._waiting and (done < _FEW_ITEMS or time.monotonic() < until):
                done += 1
                if next(self._waiting[0], _DONE) is _DONE:
                    self._waiting.popleft()
        if self._waiting:
            self._timer.start()
