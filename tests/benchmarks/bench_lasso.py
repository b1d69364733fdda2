"""From arrays to the lasso's fit with ten folds of 100 λ. glmnet runs if Rscript has it."""

import warnings
from functools import partial

from sklearn.linear_model import LassoCV
from sklearn.preprocessing import StandardScaler

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.experiment import LambdaRule
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, median_seconds, our_seconds
from tests.support import column_list, experiment_of, plane


def ours(columns, l1=1.0):
    features = column_list(len(columns) - 1)
    return Analysis().fit(experiment_of(columns, features, lam=LambdaRule.AUTO, l1=l1))


def lasso_cv(x, y):
    with warnings.catch_warnings(action="ignore"):
        return LassoCV(cv=10).fit(StandardScaler().fit_transform(x), y)


def measure():
    for rows, inputs, gain in [(10**6, 10, 50), (20_000, 100, 5), (442, 10, 2), (100, 2_000, 1)]:
        columns = plane(rows, inputs)
        x, y = peers.as_matrix(columns)
        times = {"`LassoCV`": median_seconds(partial(lasso_cv, x, y), 1, warm_up=rows < 1000)}
        if seconds := peers.r_seconds("glmnet", "cv.glmnet(x, y, nfolds = 10)", x, y):
            times["`cv.glmnet`"] = seconds
        peer = min(times, key=times.get)
        seconds = our_seconds(partial(ours, columns), 7)
        yield Row(
            f"Lasso and 10 folds, {rows:,} × {inputs:,}", seconds, peer, times[peer], faster=gain
        )
