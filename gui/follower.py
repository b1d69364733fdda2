"""Background work that keeps up with a drag."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ridgelab.engine.task import Task
from ridgelab.gui.lanes import Lane

Result = TypeVar("Result")


class Follower:
    """A hand can move faster than the work, and cancelling each request would show none of them.

    So the request under way is finished, and then only the newest of those that came meanwhile.
    """

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._subject: object = None
        self._working = False
        self._next: Callable[[], None] | None = None

    def ask(
        self, subject: object, work: Callable[[Task], Result], show: Callable[[Result], None]
    ) -> None:
        """Work on another `subject` is of no more use, and is cancelled."""
        if subject == self._subject and self._working and self._lane.busy_since:
            self._next = partial(self.ask, subject, work, show)
            return

        def finish(result: Result) -> None:
            waiting, self._working, self._next = self._next, False, None
            show(result)
            if waiting and not self._working:
                waiting()

        self._subject, self._working, self._next = subject, True, None
        self._lane.run(work, finish)

    def cancel(self) -> None:
        self._subject = self._next = None
        self._lane.cancel()
