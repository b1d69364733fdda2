"""5,000 random window actions: no error, no leaked thread, flat memory and the right numbers."""

import gc
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np

from tests.benchmarks.memory import megabytes
from tests.benchmarks.timing import Row
from tests.benchmarks.windows import real_window
from tests.walking import shown_and_fresh_fits, walk, write_tables


def measure():
    errors, memory = [], []
    sys.excepthook = lambda *raised: errors.append(raised) or sys.__excepthook__(*raised)
    with real_window() as window, tempfile.TemporaryDirectory() as folder:
        paths = write_tables(Path(folder))
        for seed in range(1, 6):
            errors += walk(window, seed, 1000, paths)
            shown, fresh = shown_and_fresh_fits(window)
            np.testing.assert_allclose(shown.theta, fresh.theta, rtol=1e-9, atol=1e-12)
            gc.collect()
            memory.append(megabytes())
    assert not errors, errors
    assert threading.active_count() == 1
    yield Row("Memory after 5,000 random actions", memory[-1], "After 2,000", memory[1], unit="MB")
