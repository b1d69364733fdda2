"""Ridgelab's entry point: opens the window, or runs `fit`."""

import gc
import io
import os
import sys
from collections.abc import Sequence

BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # The engine spreads work over the cores itself. BLAS reads these when NumPy loads.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    from ridgelab.engine.errors import InputError

    try:
        if arguments and arguments[0] == "fit":
            from ridgelab.engine.cli.fit import run_fit

            return run_fit(arguments[1:])
        gc.disable()  # Collections would slow the launch. The window collects on its own timer.
        from ridgelab.engine.cli.options import parse_window_options

        options = parse_window_options(arguments)
        from ridgelab.gui.app import run_window

        return run_window(options)
    except InputError as error:
        print(f"ridgelab: {error}", file=sys.stderr)
    except MemoryError:
        print("ridgelab: There is not enough memory for this table and model.", file=sys.stderr)
    return BAD_INPUT
