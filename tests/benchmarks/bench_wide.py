"""The command on models of thousands of terms, and with very many folds."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.bench_process import process_seconds
from tests.benchmarks.timing import Row
from tests.support import plane

PEER_SCRIPT = """
import sys, pandas as pd
from tests.benchmarks.peers import ridge_cv
table = pd.read_csv(sys.argv[1])
ridge_cv(table.drop(columns="y").to_numpy(), table["y"].to_numpy(), 1)
"""


def fit(path, features, *options):
    return ["main.py", "fit", path, "--target=y", f"--features={features}", *options]


def seconds(*commands):
    return process_seconds(commands, 1, os.environ)


def measure():
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path, auto = str(Path(folder, "table.csv")), "--lambda=auto"
        pd.DataFrame(plane(4000, 2000)).round(6).to_csv(path, index=False)
        wide = fit(path, "all", auto)
        ten, many, peer = seconds(wide, [*wide, "--folds=1000"], ["-c", PEER_SCRIPT, path])
        yield Row("4,000 × 2,000, file to chosen λ", ten, "pandas and `RidgeCV`", peer, faster=3)
        yield Row("The same with 1,000 folds", many, "Ours with 10", ten, at_most=3)

        levels = {name: [f"{name}{n}" for n in random.integers(50, size=3000)] for name in "ab"}
        pd.DataFrame(plane(3000, 3) | levels | {"id": range(3000)}).to_csv(path, index=False)
        (product,) = seconds(fit(path, "a * b", auto))
        yield Row("Two 50-level categories crossed, 3,000 rows", product, "The limit", 10, 1)
        cubic = fit(path, "poly(x1, x2, x3, 6)", auto)
        ten, each = seconds(cubic, [*cubic, "--folds-by=id", "--folds=1000"])
        yield Row("`--folds-by` 3,000 values, in 1,000 folds", each, "Ours with 10", ten, at_most=3)
