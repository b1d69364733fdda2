"""Whole processes: launch, the command on a large file, and peak memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from tests.benchmarks.timing import Row
from tests.support import wave

BARE_WINDOW = """
import os, numpy as np, pyqtgraph as pg
application = pg.mkQApp()
view = pg.plot(np.sin(np.linspace(0, 9, 400)))
view.resize(1280, 720)
application.processEvents()
os._exit(0)
"""
OUR_WINDOW = """
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import main
from gui.plots.curves import Line
paint = Line.paint
Line.paint = lambda line, *rest: os._exit(0) if len(line.points[0]) else paint(line, *rest)
main.main([])
"""
PEER_SCRIPT = """
import sys, pandas as pd
from tests.benchmarks.peers import ridge_cv
table = pd.read_csv(sys.argv[1])
ridge_cv(table[["x"]].to_numpy(), table["y"].to_numpy(), 10)
"""
MEMORY = """
import numpy as np
from tests.benchmarks.memory import megabytes
from tests.benchmarks.windows import real_window
from tests.driving import show
from tests.support import experiment_of
with real_window() as window:
    empty = megabytes("VmHWM")
    x, y = np.random.default_rng(0).random((2, 10_000_000))
    show(window, experiment_of({"x": x, "y": y}, "poly(x, 10)"))
    print(megabytes("VmHWM") - empty)
"""


def alternating_medians(commands, repeats, environment):
    """Seconds for each command. The first round, which fills the caches, is not counted."""
    times = [[] for _ in commands]
    for _ in range(repeats + 1):
        for command, record in zip(commands, times, strict=True):
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, *command], env=environment, check=True, capture_output=True
            )
            record.append(time.perf_counter() - start)
    return [statistics.median(record[1:]) for record in times]


def measure():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME"], folder)
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        ours, bare = alternating_medians([["-c", OUR_WINDOW], ["-c", BARE_WINDOW]], 9, environment)
        yield Row("Launch to first curve", ours, "A bare pyqtgraph window", bare, 1.6)
        path = str(Path(folder, "large.csv"))
        pd.DataFrame(wave(1_000_000)).to_csv(path, index=False)
        fit = [
            "main.py",
            "fit",
            path,
            "--target",
            "y",
            "--features",
            "poly(x, 10)",
            "--lambda",
            "auto",
        ]
        ours, peer = alternating_medians([fit, ["-c", PEER_SCRIPT, path]], 3, environment)
        yield Row(
            "`fit --lambda auto`, 1,000,000-row file", ours, "pandas and `RidgeCV`", peer, faster=7
        )
        peak = float(subprocess.check_output([sys.executable, "-c", MEMORY], env=environment))
        work = "Peak memory over the empty app, 10,000,000 rows, degree 10"
        yield Row(work, peak, "The table's numbers", 160, 3, unit="MB")
