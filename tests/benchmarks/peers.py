"""Other libraries' ways of doing the same jobs."""

import shutil
import subprocess
import tempfile

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler


def _pipeline(degree, model):
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler(), model)


def ridge(x, y, degree):
    return _pipeline(degree, Ridge(1.0)).fit(x, y)


def ridge_cv(x, y, degree):
    return _pipeline(degree, RidgeCV(np.logspace(-6, 6, 100))).fit(x, y)


def as_matrix(columns):
    return np.column_stack([values for name, values in columns.items() if name != "y"]), columns[
        "y"
    ]


def r_seconds(library, call, x, y):
    """The least of three timings of an R call on `x` and `y`; None without R or the library."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.NamedTemporaryFile() as file:
        np.column_stack([x, y]).tofile(file.name)
        script = f"""
            suppressMessages(library({library}))
            cells <- readBin(commandArgs(TRUE)[1], "double", {y.size + x.size})
            cells <- matrix(cells, {len(y)}, byrow = TRUE)
            x <- cells[, -ncol(cells)]; y <- cells[, ncol(cells)]
            cat(min(replicate({3 if len(y) < 10**5 else 1}, system.time({call})[["elapsed"]])))
        """
        result = subprocess.run(["Rscript", "-e", script, file.name], capture_output=True)
    return float(result.stdout) if result.returncode == 0 else None
