"""Whole processes: launch, the command on a large file, and peak memory."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from tests.benchmarks.timing import Row, alternating_medians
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
import builtins, os, sys, ridgelab
def hooked(name, *rest, load=__import__, **more):
    module = load(name, *rest, **more)
    if name == "ridgelab.gui.app":
        Line = sys.modules["ridgelab.gui.plots.curves"].Line
        Line.paint = lambda line, *_: len(line.points[0]) and os._exit(0)
    return module
builtins.__import__ = hooked
ridgelab.run()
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


def process_seconds(commands, repeats, environment):
    run = partial(subprocess.run, env=environment, check=True, capture_output=True)
    works = [partial(run, [sys.executable, *command]) for command in commands]
    return alternating_medians(works, repeats)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME"], folder)
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        ours, bare = process_seconds([["-c", OUR_WINDOW], ["-c", BARE_WINDOW]], 9, environment)
        yield Row("Launch to first curve", ours, "A bare pyqtgraph window", bare, 1.6)
        path = str(Path(folder, "large.csv"))
        pd.DataFrame(wave(1_000_000)).to_csv(path, index=False)
        fit = ["main.py", "fit", path, "--target=y", "--features=poly(x, 10)", "--lambda=auto"]
        ours, peer = process_seconds([fit, ["-c", PEER_SCRIPT, path]], 3, environment)
        yield Row(
            "`fit --lambda auto`, 1,000,000-row file", ours, "pandas and `RidgeCV`", peer, faster=7
        )
        peak = float(subprocess.check_output([sys.executable, "-c", MEMORY], env=environment))
        work = "Peak memory over the empty app, 10,000,000 rows, degree 10"
        yield Row(work, peak, "The table's numbers", 160, 3, unit="MB")
