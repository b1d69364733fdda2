"""Smooth terms, from the table to the chosen λ."""

from functools import partial

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from ridgelab.engine.experiment import LambdaRule
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, median_seconds, our_seconds
from tests.support import fit_of, plane, wave

BAM = "bam(y ~ s(x, k = 20), data = data.frame(x = x, y = y), discrete = TRUE)"


def seconds(columns, features, repeats):
    return our_seconds(partial(fit_of, columns, features, lam=LambdaRule.AUTO), repeats)


def measure():
    columns = wave(1_000_000)
    bam = peers.r_seconds("mgcv", BAM, *peers.as_matrix(columns))
    curve = seconds(columns, "smooth(x)", 5)
    yield Row("`smooth(x)` with its λ, 1,000,000 rows", curve, "mgcv's `bam`", bam, faster=5)
    columns = plane(20_000, 10)
    *inputs, target = columns.values()
    boosting = partial(HistGradientBoostingRegressor().fit, np.column_stack(inputs), target)
    yield Row(
        "A smooth of 10 inputs with its λ, 20,000 rows",
        seconds(columns, "smooth(all)", 1),
        "One default boosting fit",
        median_seconds(boosting, 1),
    )
