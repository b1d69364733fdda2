"""Training and validation error over λ, and the best λ."""

import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.analysis import Setup
from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.design.summary import Score
from ridgelab.engine.solvers.ridge.folds import FoldErrors
from ridgelab.engine.solvers.ridge.leave_one_out import LeaveOneOut
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.trials import Trial
from ridgelab.engine.task import Task


def _rounded(lams: Floats) -> Floats:
    """To digits that a person would type, so the λ reported is exactly the λ that was scored."""
    return np.array([float(f"{lam:.3g}") for lam in lams.tolist()])


def lambda_grid(problem: Problem) -> Floats:
    """0, then at least 99 values from unpenalised to flat."""
    low, high = problem.lambda_decades
    count = min(max(4 * (high - low), 99), 400)
    return np.concatenate([[0.0], _rounded(np.logspace(low, high, count))])


@dataclass(frozen=True, eq=False)
class Validation:
    """Describes the minimum of J at each λ, wherever descent itself stands."""

    setup: Setup
    lams: Floats
    train: Floats
    mse: Floats
    """Infinite where it is not defined."""
    standard_error: Floats
    source: FoldErrors | LeaveOneOut

    @property
    def description(self) -> str:
        return self.setup.design.partition.description

    @property
    def best(self) -> int:
        return int(self.mse.argmin())

    @property
    def best_lambda(self) -> float:
        return float(self.lams[self.best])

    @property
    def one_se_lambda(self) -> float:
        """The largest λ whose error is within one standard error of the best."""
        within = self.mse <= self.mse[self.best] + self.standard_error[self.best]
        return float(self.lams[within].max())

    def score(self, lam: float, task: Task | None = None) -> Score | None:
        known = np.flatnonzero(self.lams == lam)
        mse = (
            self.mse[known]
            if len(known)
            else self.source.errors(np.array([lam]), task or Task())[0]
        )
        return self._scored(float(mse[0]))

    def estimate(self, lam: float) -> Score | None:
        """`score`, read off the curve: instant, and right to about three digits."""
        if not lam:
            return self._scored(float(self.mse[0]))
        return self._scored(float(np.interp(math.log(lam), np.log(self.lams[1:]), self.mse[1:])))

    def _scored(self, mse: float) -> Score | None:
        weight = self.source.weight
        return Score.of(mse * weight, weight, self.source.variation) if math.isfinite(mse) else None


def error_source(setup: Setup, task: Task) -> FoldErrors | LeaveOneOut | None:
    """None where there are too few rows."""
    if setup.summary.validation:
        return FoldErrors(setup, task)
    if len(setup.summary.folds) < 2:
        return None
    if setup.design.specification.split.scheme is Scheme.LEAVE_ONE_OUT:
        return LeaveOneOut(setup)
    return FoldErrors(setup, task)


def validate(setup: Setup, task: Task) -> Validation | None:
    """None where there are too few rows."""
    source = error_source(setup, task)
    if source is None:
        return None
    problem, lams = setup.problem, lambda_grid(setup.problem)
    mse, standard_error = source.errors(lams, task)
    if not np.isfinite(mse).any():
        return None
    best = int(np.nanargmin(mse))
    if 1 < best < len(lams) - 1:
        finer = _rounded(np.geomspace(lams[best - 1], lams[best + 1], 14)[1:-1])
        finer_mse, finer_error = source.errors(finer, task)
        lams, order = np.unique(np.concatenate([lams, finer]), return_index=True)
        mse = np.concatenate([mse, finer_mse])[order]
        standard_error = np.concatenate([standard_error, finer_error])[order]
    train = Trial.of(problem.spectrum, problem.factor).squared_errors(lams) / problem.weight
    defined = np.isfinite(mse)
    standard_error = np.where(defined & np.isfinite(standard_error), standard_error, 0.0)
    return Validation(setup, lams, train, np.where(defined, mse, np.inf), standard_error, source)
