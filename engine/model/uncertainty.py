"""Standard errors, and 95% confidence and prediction intervals.

At λ 0 these are ordinary least squares'. Above 0 they read the penalty as a normal prior on θ,
which allows for the bias that shrinking brings.
"""

import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.analysis import Fit
from ridgelab.engine.arrays import Floats, Inputs, column_norms
from ridgelab.engine.model.prediction import basis_blocks
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.task import Task

LEVEL = 0.95


def squared_directions(problem: Problem, basis: Floats) -> Floats:
    """The part of an interval that does not depend on λ, for rows of the basis."""
    with np.errstate(all="ignore"):
        return np.square(basis @ problem.spectrum.to_curve)


def t_quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + LEVEL) / 2))


@dataclass(frozen=True, eq=False)
class Uncertainty:
    problem: Problem
    lam: float
    shares: Floats
    noise: float
    """The estimated standard deviation of one row about the true curve."""
    freedom: float

    @classmethod
    def of(cls, fit: Fit) -> "Uncertainty | None":
        """None short of the minimum, or where the fit leaves no rows to estimate noise from."""
        problem, lam = fit.problem, fit.experiment.lam
        shares = problem.spectrum.shares(lam)
        freedom = problem.weight - float(shares.sum())
        if fit.run.status is not Status.CONVERGED or freedom < 0.5:
            return None
        return cls(
            problem, lam, shares, math.sqrt(fit.train.mse * problem.weight / freedom), freedom
        )

    def standard_errors(self) -> Floats:
        """Of the intercept, then of each coefficient, in the data's units."""
        problem = self.problem
        with np.errstate(all="ignore"):
            moves = problem.at_coordinates(np.diag(np.sqrt(self.shares)), self.lam > 0).theta
            return self.noise * column_norms(problem.in_data_units(moves))

    def half_widths(self, squared: Floats) -> tuple[Floats, Floats]:
        """Of the confidence and the prediction interval, from `squared_directions`."""
        reach = t_quantile(self.freedom) * self.noise
        with np.errstate(all="ignore"):
            variance = squared @ self.shares
            return reach * np.sqrt(variance), reach * np.sqrt(1 + variance)

    def half_widths_at(self, inputs: Inputs, count: int, task: Task) -> tuple[Floats, Floats]:
        confidence, prediction = np.empty(count), np.empty(count)
        for rows, basis in basis_blocks(self.problem.design, inputs, count, task):
            squared = squared_directions(self.problem, basis)
            confidence[rows], prediction[rows] = self.half_widths(squared)
        return confidence, prediction
