"""Cancellation, progress and parallelism for long work."""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Cancelled(Exception):
    """Raised inside work that is no longer wanted."""


class Task:
    """Handed to long work, which calls `check` or `report` often. Any thread may use it."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self.progress: tuple[str, float | None] = ("Working", None)

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def report(self, doing: str, fraction: float | None = None) -> None:
        self.progress = (doing, fraction)
        self.check()

    def rest(self, seconds: float) -> None:
        """Sleep, but wake at once on cancellation."""
        self._cancelled.wait(seconds)
        self.check()


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def parallel_map(
    work: Callable[[Item], Result], items: Iterable[Item], *, worthwhile: bool = True
) -> list[Result]:
    """`work` on every item, across the cores if that is `worthwhile`."""
    if not worthwhile:
        return [work(item) for item in items]
    threads, results = min(os.cpu_count() or 1, 8), []
    waiting: deque[Future[Result]] = deque()
    # BLAS's own threads would fight ours for the same cores.
    with _thread_pools().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:  # Items may be large, so few are drawn ahead.
                results.append(waiting.popleft().result())
        return results + [future.result() for future in waiting]
