"""Logistic regression and Huber's loss, from arrays to the result.

The peers take minutes on the largest tables, so RIDGELAB_BENCH_SHARE=0.1 cuts their rows for both.
"""

import itertools
import os
import warnings
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.linear_model import HuberRegressor, LogisticRegressionCV
from sklearn.preprocessing import scale

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.task import Task
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, median_seconds, our_seconds
from tests.support import column_list, experiment_of

SHARE = float(os.environ.get("RIDGELAB_BENCH_SHARE", 1))
GLMNET = 'cv.glmnet(x, y, family = "binomial", alpha = 0, nfolds = 10)'


def problem(loss, rows, inputs):
    random = np.random.default_rng(0)
    x, slopes = random.normal(size=(inputs, rows)), random.normal(size=inputs)
    h = 2 * slopes @ x / np.linalg.norm(slopes)
    y = h + random.standard_t(3, rows) if loss == "huber" else h > random.logistic(size=rows)
    return {f"x{number}": values for number, values in enumerate(x, 1)} | {"y": 1.0 * y}


def experiment_for(columns, loss):
    return experiment_of(columns, column_list(len(columns) - 1), loss=loss)


def fit_with_validation(columns):
    experiment, analysis = experiment_for(columns, "logistic"), Analysis()
    validation = validate(analysis.solver(experiment, Task()), Task())
    return analysis.fit(replace(experiment, lam=validation.best_lambda))


def huber_fit(columns):
    return Analysis().fit(experiment_for(columns, "huber"))


def logistic_cv(x, y):
    with warnings.catch_warnings(action="ignore"):
        LogisticRegressionCV(Cs=100, cv=10, scoring="neg_log_loss").fit(scale(x), y)


def slider_rows(loss, rows):
    experiment, analysis = experiment_for(problem(loss, rows, 10), loss), Analysis()
    solver = analysis.fit(experiment).solver
    lams, size = itertools.count(rows / 100, rows / 100), f"{loss}, {rows:,} × 10"
    drawn = our_seconds(lambda: solver.approximate_minimum(next(lams)), 3)
    yield Row(f"The curve during a drag, {size}", drawn, "A frame", 1 / 60, at_most=1)
    rested = our_seconds(lambda: analysis.fit(replace(experiment, lam=next(lams))).model, 3)
    yield Row("The true minimum after it", rested, "Half a second", 0.5, at_most=1)


def measure():
    million = int(10**6 * SHARE)
    for rows, inputs, gain in [(million, 10, 50), (20_000, 100, 10)]:
        columns = problem("logistic", rows, inputs)
        x, y = peers.as_matrix(columns)
        times = {"`LogisticRegressionCV`": median_seconds(partial(logistic_cv, x, y), 1, False)}
        if seconds := peers.r_seconds("glmnet", GLMNET, x, y):
            times["`cv.glmnet`"] = seconds
        peer = min(times, key=times.get)
        ours = our_seconds(partial(fit_with_validation, columns), 3)
        work = f"Logistic fit and 10 folds, {rows:,} × {inputs}"
        yield Row(work, ours, peer, times[peer], faster=gain)
    columns = problem("huber", million, 10)
    theirs = median_seconds(partial(HuberRegressor().fit, *peers.as_matrix(columns)), 3)
    ours = our_seconds(partial(huber_fit, columns))
    yield Row(f"Huber, one fit, {million:,} × 10", ours, "`HuberRegressor`", theirs, faster=2)
    for loss in ("logistic", "huber"):
        yield from slider_rows(loss, million)
