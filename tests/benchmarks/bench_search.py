"""The search for features: how often it is right, Ames beside RidgeCV, and its time.

The seeds and the families of columns here were kept out of development. Whoever tunes the
search against them should measure again on others.
"""

import os
import sys
from functools import partial
from pathlib import Path
from statistics import mean, median

from threadpoolctl import threadpool_limits

from ridgelab.engine.search.first_model import first_model
from ridgelab.engine.search.suggesting import suggest
from ridgelab.engine.task import Task
from tests.benchmarks.timing import Row, our_seconds
from tests.search_problems import ANSWERS, ames_contest, read_ames, successes
from tests.support import experiment_of, plane

SEEDS = range(1000, 1050)
FAMILIES = ("gamma", "whole")
AMES_SEEDS = range(100, 110)
PEERS = {"all": "RidgeCV, numbers and one-hot text", "numbers": "RidgeCV, numbers only"}


def recovery():
    for kind in ANSWERS:
        with threadpool_limits(1):
            count = successes(kind, SEEDS, families=FAMILIES)
        yield Row(f"Search finds the true model: {kind} (target 45)", count, unit="of 50")


def ames(folder):
    table = read_ames(folder)
    contests, unscored = zip(*(ames_contest(table, seed) for seed in AMES_SEEDS), strict=True)

    def over_splits(average, who, what):
        return average(getattr(contest[who], what) for contest in contests)

    for peer, name in PEERS.items():
        wins = sum(contest["ours"].error < contest[peer].error for contest in contests)
        work = f"Ames test RMSE, mean of {len(contests)} splits (ours lower in {wins})"
        ours, theirs = (over_splits(mean, who, "error") for who in ("ours", peer))
        yield Row(work, ours, name, theirs, at_most=1, unit="$")
        ours, theirs = (over_splits(median, who, "seconds") for who in ("ours", peer))
        yield Row("Ames, table to fitted model", ours, name, theirs)
    yield Row("Ames test rows left unscored, most in a split", max(unscored), unit="rows")


def speed():
    for rows, inputs in [(200, 5), (1_000_000, 10), (100, 2_000), (5_000, 2_000)]:
        experiment = experiment_of(plane(rows, inputs), "")
        for name, choose in {"First model": first_model, "Suggest features": suggest}.items():
            seconds = our_seconds(partial(choose, experiment, Task()), 3)
            yield Row(f"{name}, {rows:,} × {inputs:,}", seconds)


def measure():
    yield from recovery()
    if folder := os.environ.get("RIDGELAB_REFERENCE_DATA"):
        yield from ames(Path(folder))
    else:
        print("Ames is skipped: RIDGELAB_REFERENCE_DATA is not set.", file=sys.stderr)
    yield from speed()
