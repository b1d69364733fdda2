"""The search for features: how often it is right, its error beside gradient boosting, its time.

The seeds here were kept out of development. Whoever tunes the search against them should measure
again on others.
"""

import os
import sys
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean

from threadpoolctl import threadpool_limits

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.search.first_model import first_model
from ridgelab.engine.search.suggesting import automatic_model, search
from ridgelab.engine.selection.assessment import assess
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from tests.benchmarks.timing import Row, our_seconds
from tests.search_problems import (
    ANSWERS,
    CURVES,
    boosting_contest,
    curve_error,
    rolling_hills,
    successes,
    well_specified,
)
from tests.support import experiment_of, plane

SEEDS = range(1000, 1020)
FAMILIES = ("gamma", "whole")
SPLITS = range(200, 205)
TABLES = {f"uci/{name}.csv": "y" for name in ("concrete", "kin8nm", "power", "yacht")}
TABLES["books/AmesHousing.txt"] = "SalePrice"
PEER = "`HistGradientBoostingRegressor`"


def recovery():
    for kind in ANSWERS:
        count = successes(kind, SEEDS, families=FAMILIES)
        yield Row(f"Search finds the true model: {kind}", count, unit=f"of {len(SEEDS)}")


def curves():
    for name in CURVES:
        worst = max(curve_error(name, automatic_model, seed)[0] for seed in SEEDS[:5])
        yield Row(f"RMS error on the {name}, worst of 5 (target 1)", worst, unit="× noise")


def verdicts():
    fits = (Analysis().fit(well_specified(seed)) for seed in range(2000, 3000))
    faulted = sum(assess(fit, Task()).judgement.kind != "good" for fit in fits)
    yield Row("Well-specified models not called good (target 50)", faulted, unit="of 1,000")


def public_tables(folder):
    ratios = []
    for name, target in TABLES.items():
        table = read_table(folder / name, ReadOptions(), Task())
        contests = [boosting_contest(table, target, seed, ("Order", "PID")) for seed in SPLITS]
        ours, theirs = (mean(r.error for r in side) for side in zip(*contests, strict=True))
        ratios.append(ours / theirs)
        yield Row(f"Test RMSE on {name}", ours, PEER, theirs, at_most=1.12, unit="RMSE")
        yield Row("The same, table to fitted model", mean(own.seconds for own, _ in contests))
    yield Row("Geometric mean of those ratios (target 1)", geometric_mean(ratios), unit="×")


def speed():
    tables = {"20,000 × 10, with a surface (target 15 s)": rolling_hills(20_000, 10)}
    for rows, inputs in [(200, 5), (1_000_000, 10), (100, 2_000)]:
        tables[f"{rows:,} × {inputs:,}"] = plane(rows, inputs)
    for size, columns in tables.items():
        experiment = experiment_of(columns, "")
        yield Row(f"First model, {size}", our_seconds(partial(first_model, experiment, Task()), 3))
        start = time.perf_counter()
        times = [time.perf_counter() - start for _ in search(experiment, Task())]
        yield Row(f"First suggestions, {size}", times[0])
        yield Row(f"Whole search, {size}", times[-1])


def measure():
    with threadpool_limits(1, user_api="blas"):
        yield from recovery()
        yield from curves()
        yield from verdicts()
        if folder := os.environ.get("RIDGELAB_REFERENCE_DATA"):
            yield from public_tables(Path(folder))
        else:
            print("Public tables are skipped: RIDGELAB_REFERENCE_DATA is unset.", file=sys.stderr)
        yield from speed()
