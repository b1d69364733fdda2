"""From arrays to a converged fit with validation over 100 λ."""

from dataclasses import replace
from functools import partial

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.task import Task
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, median_seconds, our_seconds
from tests.support import column_list, experiment_of, plane


def fit_with_validation(columns, degree, scheme=Scheme.SHUFFLED):
    features = f"poly({column_list(len(columns) - 1)}, {degree})"
    experiment, analysis = experiment_of(columns, features, split=Split(scheme)), Analysis()
    validation = validate(analysis.solver(experiment, Task()), Task())
    return analysis.fit(replace(experiment, lam=validation.best_lambda))


def measure():
    for rows, inputs, degree, gain in [(20_000, 8, 2, 40), (10**6, 1, 10, 150), (10**5, 8, 3, 40)]:
        columns, size = plane(rows, inputs), f"{rows:,} × {inputs} at degree {degree}"
        x, y = peers.as_matrix(columns)
        ridge_cv = median_seconds(partial(peers.ridge_cv, x, y, degree), 3, warm_up=False)
        ridge = median_seconds(partial(peers.ridge, x, y, degree), 7)
        folds = our_seconds(partial(fit_with_validation, columns, degree), 7)
        one_out = our_seconds(
            partial(fit_with_validation, columns, degree, Scheme.LEAVE_ONE_OUT), 3
        )
        yield Row(f"Fit and 10 folds, {size}", folds, "`RidgeCV`", ridge_cv, faster=gain)
        yield Row("The same", folds, "One `Ridge`", ridge, faster=2)
        yield Row("The same with leave-one-out", one_out, "`RidgeCV`", ridge_cv, faster=5)
    columns = plane(100, 1)
    ridge_cv = median_seconds(partial(peers.ridge_cv, *peers.as_matrix(columns), 8), 101)
    folds = our_seconds(partial(fit_with_validation, columns, 8), 101)
    yield Row("Fit and 10 folds, 100 × 1 at degree 8", folds, "`RidgeCV`", ridge_cv, faster=2)
