"""Progress and Ctrl+C, for a command that takes a while."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Iterator

from ridgelab.engine.task import Task

_QUIET_SECONDS = 2.0
_REFRESH_SECONDS = 0.2


@contextlib.contextmanager
def terminal_task() -> Iterator[Task]:
    """A task that Ctrl+C cancels, and whose progress shows if standard error is a terminal."""
    task, finished = Task(), threading.Event()

    def interrupt(*_: object) -> None:
        task.cancel()  # Other threads hear nothing of the exception, and would be waited for.
        raise KeyboardInterrupt

    with contextlib.ExitStack() as undo:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler and (
            threading.current_thread() is threading.main_thread()
        ):
            undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        if sys.stderr.isatty():
            writer = threading.Thread(target=_show_progress, args=(task, finished), daemon=True)
            writer.start()
            undo.callback(writer.join)
            undo.callback(finished.set)
        yield task


def _show_progress(task: Task, finished: threading.Event) -> None:
    began, width, pause = time.monotonic(), 0, _QUIET_SECONDS
    while not finished.wait(pause):
        doing, fraction = task.progress
        share = "" if fraction is None else f" {fraction:.0%}"
        line = f"{doing}{share} ({time.monotonic() - began:.0f} s; Ctrl+C stops)"
        width, pause = max(width, len(line)), _REFRESH_SECONDS
        print("\r" + line.ljust(width), end="", file=sys.stderr, flush=True)
    if width:
        print("\r" + "".ljust(width) + "\r", end="", file=sys.stderr, flush=True)
