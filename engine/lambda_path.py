"""Training and validation error along λ, and the best λ."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.solver import HeldOutErrors, Solver
from ridgelab.engine.task import Task

_FINER, _A_LITTLE_FINER = np.arange(1, 13) / 13, np.array([0.25, 0.75])


def _rounded(lams: Floats) -> Floats:
    """To digits that a person would type, so the λ reported is exactly the λ that was scored."""
    return np.array([float(f"{lam:.3g}") for lam in lams.tolist()])


def lambda_grid(solver: Solver) -> Floats:
    """0, then at least 99 values from unpenalised to flat."""
    return _grid(*solver.lambda_decades).copy()


@functools.lru_cache(maxsize=64)
def _grid(low: float, high: float) -> Floats:
    count = min(max(math.ceil(4 * (high - low)), 99), 400)
    return np.concatenate([[0.0], _rounded(np.logspace(low, high, count))])


@dataclass(frozen=True, eq=False)
class Validation:
    """Describes the minimum of J at each λ, wherever descent itself stands."""

    solver: Solver
    lams: Floats
    train: Floats
    errors: Floats
    """`Score.error` on held-out rows. Infinite where it is not defined."""
    standard_error: Floats
    source: HeldOutErrors

    @property
    def description(self) -> str:
        return self.solver.design.partition.description

    @property
    def best(self) -> int:
        return int(self.errors.argmin()) if self.solver.penalty.weights.any() else 0

    @property
    def best_lambda(self) -> float:
        return float(self.lams[self.best])

    @property
    def one_se_lambda(self) -> float:
        """The largest λ whose error is within one standard error of the best."""
        within = self.errors <= self.errors[self.best] + self.standard_error[self.best]
        return float(self.lams[within].max())

    def score(self, lam: float, task: Task | None = None) -> Score | None:
        task, known = task or Task(), np.flatnonzero((self.lams == lam) & np.isfinite(self.errors))
        errors = self.errors[known] if len(known) else self.source.errors(np.array([lam]), task)[0]
        return self._scored(lam, float(errors[0]), task)

    def estimate(self, lam: float) -> Score | None:
        """`score`, read off the curve: instant, and right to about three digits."""
        error = self.errors[0]
        if lam:
            error = np.interp(math.log(lam), np.log(self.lams[1:]), self.errors[1:])
        return self._scored(lam, float(error), None)

    def _scored(self, lam: float, error: float, task: Task | None) -> Score | None:
        return self.source.score(lam, error, task) if math.isfinite(error) else None


def can_validate(solver: Solver) -> bool:
    return solver.summary.validation is not None or len(solver.summary.folds) > 1


def validate(solver: Solver, task: Task) -> Validation | None:
    """None where there are too few rows."""
    if not can_validate(solver):
        return None
    source, slow = solver.held_out_errors(task), solver.slow_to_validate
    if slow:
        lams, errors, standard_error = _down_to_the_best(source, solver, task)
    else:
        lams = lambda_grid(solver)
        errors, standard_error = source.errors(lams, task)
    if not np.isfinite(errors).any():
        return None
    best = int(np.nanargmin(errors))
    if 1 < best < len(lams) - 1:
        steps = _A_LITTLE_FINER if slow else _FINER
        finer = _rounded(lams[best - 1] * (lams[best + 1] / lams[best - 1]) ** steps)
        finer_errors, finer_standard_error = source.errors(finer, task)
        lams, order = np.unique(np.concatenate([lams, finer]), return_index=True)
        errors = np.concatenate([errors, finer_errors])[order]
        standard_error = np.concatenate([standard_error, finer_standard_error])[order]
    defined = np.isfinite(errors)
    if slow:  # λ 0 was not scored, so it is not fitted either.
        train = np.append(np.nan, solver.training_errors(lams[1:], task))
    else:
        train = solver.training_errors(lams, task)
    return Validation(
        solver,
        lams,
        train,
        np.where(defined, errors, np.inf),
        np.where(defined & np.isfinite(standard_error), standard_error, 0.0),
        source,
    )


def _down_to_the_best(
    source: HeldOutErrors, solver: Solver, task: Task
) -> tuple[Floats, Floats, Floats]:
    """λ, errors and standard errors: a λ for each decade, until the error has plainly turned up.

    The overfit end, which this spares, takes by far the most steps. λ 0 is listed, but not scored.
    """
    low, high = solver.lambda_decades
    found: list[tuple[float, float, float]] = []
    for lam in _rounded(10.0 ** np.arange(high, low - 1, -1)).tolist():
        (error,), (standard_error,) = source.errors(np.array([lam]), task)
        found.append((lam, error, standard_error))
        _, least, margin = min(found, key=lambda scored: scored[1])
        if error > least + margin:
            break
    lams, errors, standard_errors = np.array([(0.0, np.inf, 0.0), *reversed(found)]).T
    return lams, errors, standard_errors
