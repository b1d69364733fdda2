"""The `ridgelab` command: opens the window, or runs `fit`."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from ridgelab.engine.errors import InputError

BAD_INPUT = 2
INTERRUPTED, PIPE_CLOSED = 130, 141
"""As a shell reports a process that SIGINT or SIGPIPE has ended."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # The engine spreads work over the cores itself. BLAS reads these when NumPy loads.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            return (
                _fit(arguments[1:]) if arguments and arguments[0] == "fit" else _window(arguments)
            )
        finally:
            if sys.stdout:  # There is none under pythonw.
                sys.stdout.flush()
    except InputError as error:
        print(f"ridgelab: {error}", file=sys.stderr)
    except MemoryError:
        print("ridgelab: There is not enough memory for this table and model.", file=sys.stderr)
    except KeyboardInterrupt:
        print("ridgelab: Stopped.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on leaving, which would raise again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return BAD_INPUT


def _fit(arguments: Sequence[str]) -> int:
    from ridgelab.engine.cli.fit_command import run_fit

    return run_fit(arguments)


def _window(arguments: Sequence[str]) -> int:
    gc.disable()  # Collections would slow the launch. The window collects on its own timer.
    from ridgelab.engine.cli.arguments import window_arguments
    from ridgelab.engine.document.settings import Settings
    from ridgelab.engine.options import chosen
    from ridgelab.engine.tables.read_options import ReadOptions

    given = window_arguments(arguments, Settings, ReadOptions)
    reading, settings = chosen(ReadOptions, given, flags=True), chosen(Settings, given, flags=True)
    from ridgelab.gui.app import launch

    launch(given["file"], reading, settings)
    return 0
