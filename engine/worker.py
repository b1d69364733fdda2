"""The worker thread. The newest request wins, and any request can be cancelled."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from ridgelab.engine.task import Cancelled, Task

Job: TypeAlias = Callable[[Task], Iterable[object]]
"""Runs on the worker thread, and yields each result as soon as it has one."""


@dataclass(frozen=True)
class Report:
    """One result of request `number`; or, with `last`, its end and the error that caused it."""

    number: int
    result: object = None
    last: bool = False
    error: Exception | None = None


class Worker:
    """Runs one job at a time. `publish` is called on the worker thread; the rest, from any."""

    def __init__(self, name: str, publish: Callable[[Report], None]) -> None:
        self._publish = publish
        self._wake = threading.Condition()
        self._waiting: tuple[int, Job, Task] | None = None
        self._closed = False
        self._idle = threading.Event()
        self.newest = 0
        self.task = Task()
        self._thread = threading.Thread(target=self._serve, name=f"ridgelab-{name}", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> int:
        """Cancel whatever is running or waiting, queue `job` and return its number."""
        with self._wake:
            self.cancel()
            self.task = Task()
            self._waiting = (self.newest, job, self.task)
            self._idle.clear()
            self._wake.notify()
            return self.newest

    def wait(self, seconds: float) -> None:
        """Until there is no more to do, or at most this long."""
        self._idle.wait(seconds)

    def cancel(self) -> None:
        """Reports already on their way keep their old number, which marks them as stale."""
        with self._wake:
            self.newest += 1
            self._waiting = None
            self.task.cancel()

    def close(self) -> None:
        with self._wake:
            self.cancel()
            self._closed = True
            self._wake.notify()
        self._thread.join()

    def _serve(self) -> None:
        while request := self._next_request():
            self._run(*request)
            del request  # An idle worker must not keep a large table alive.

    def _next_request(self) -> tuple[int, Job, Task] | None:
        with self._wake:
            if not self._waiting:
                self._idle.set()
            self._wake.wait_for(lambda: self._waiting or self._closed)
            request, self._waiting = self._waiting, None
            return None if self._closed else request

    def _run(self, number: int, job: Job, task: Task) -> None:
        try:
            for result in job(task):
                task.check()
                self._publish(Report(number, result))
        except Cancelled:
            return
        except Exception as error:  # The thread outlives any fault; the owner shows it.
            self._publish(Report(number, last=True, error=error))
        else:
            self._publish(Report(number, last=True))
