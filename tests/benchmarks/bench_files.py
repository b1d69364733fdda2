"""Saving, opening, predicting a file and each export, and the longest stall that each causes."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ridgelab.engine.document.atomic import write_bytes
from ridgelab.engine.document.experiment_file import read_experiment, write_experiment
from ridgelab.engine.export.exports import write_export
from ridgelab.engine.export.formats import FORMATS
from ridgelab.engine.model.predictions import predict_table
from ridgelab.engine.task import Task
from tests.benchmarks.timing import Row, median_seconds, our_seconds
from tests.benchmarks.windows import longest_stall, real_window
from tests.driving import show
from tests.support import column_list, experiment_of, fit_of, plane, wave

MILLION = 1_000_000
PEER = """
import sys, pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
table, new = map(pd.read_csv, sys.argv[1:3])
model = make_pipeline(PolynomialFeatures(10), StandardScaler(), Ridge(1)).fit(table[["x"]], table.y)
new.assign(prediction=model.predict(new[["x"]])).to_csv(sys.argv[3])
"""


def experiments(folder):
    for rows in (100, MILLION):
        columns, path = plane(rows, 9), folder / "work.ridgelab"
        experiment, size = experiment_of(columns, column_list(9)), f"{rows:,} × 10"

        def save_arrays(columns=columns):
            np.savez(file := io.BytesIO(), **columns)
            write_bytes(folder / "work.npz", file.getbuffer())

        ours = our_seconds(partial(write_experiment, experiment, path, Task()))
        yield Row(f"Save, {size}", ours, "numpy.savez, synced", median_seconds(save_arrays))
        ours = our_seconds(partial(read_experiment, path, Task()))
        theirs = median_seconds(lambda: dict(np.load(folder / "work.npz")))
        yield Row(f"Open, {size}", ours, "numpy.load", theirs)


def exports(folder):
    for rows in (100, MILLION):
        fit, path = fit_of(wave(rows), "poly(x, 10)", lam=1.0), folder / "export"
        timing = {"repeats": 5} if rows < MILLION else {"repeats": 1, "warm_up": False}
        for key, form in FORMATS.items():
            ours = our_seconds(partial(write_export, key, path, fit, Task()), **timing)
            row = Row(f"Export {form.title}, {rows:,} rows", ours)
            if key in ("predictions", "residuals"):
                theirs = median_seconds(partial(pd.read_csv(path).to_csv, path), **timing)
                row.beside, row.theirs = "pandas to_csv, writing alone", theirs
            yield row
    ours = our_seconds(partial(predict_table, fit.model, fit.design.table, Task()))
    yield Row("Predict 1,000,000 rows, with intervals and flags", ours)


def command(folder):
    table, new, out = (folder / name for name in ("table.csv", "new.csv", "out.csv"))
    pd.DataFrame(wave(1_000)).to_csv(table, index=False)
    pd.DataFrame({"x": wave(MILLION, 1)["x"].round(5)}).to_csv(new, index=False)
    ours = [Path(__file__).parents[2] / "main.py", "fit", table, "--features", "poly(x, 10)"]
    ours += ["--lambda", "1", "--predict", new, "--export", f"csv={out}"]
    ours, theirs = (
        median_seconds(
            partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True),
            repeats=1,
            warm_up=False,
        )
        for words in (ours, ["-c", PEER, table, new, out])
    )
    beside = "pandas + Ridge, without intervals"
    yield Row("Command: predict a file of 1,000,000 rows to CSV", ours, beside, theirs, faster=2)


def stalls(folder):
    with real_window() as window:
        exporting, plot, path = window.exporting, window.stage.plot, folder / "export"
        saved = folder / "work.ridgelab"
        pictures = {
            "high-resolution PNG": partial(exporting.pictures.save_png, plot, 4, path),
            "SVG": partial(exporting.pictures.save_svg, plot, path),
        }
        files = {
            "save": partial(window.saving.save_to, saved),
            "open": partial(window.opening.open_path, saved),
            "report": partial(exporting.export, "html", path),
            "figure": partial(exporting.export, "figure", path),
            "residuals": partial(exporting.export, "residuals", path),
            "predicting a file": partial(exporting.predict, folder / "new.csv", path),
        }
        for rows, acts in ((10_000, pictures), (MILLION, pictures | files)):
            show(window, experiment_of(wave(rows), "poly(x, 10)"))
            for name, act in acts.items():
                stall = longest_stall(window, act)
                yield Row(f"Longest stall: {name}, {rows:,} rows", stall, "The limit", 0.05, 1)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for part in (experiments, exports, command, stalls):
            yield from part(Path(folder))
