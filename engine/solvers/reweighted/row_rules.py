"""Descent's update rules where J is not quadratic.

They measure the way to the minimum by the quadratic that matches J there.
"""

import functools

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.solvers.methods import Method, State, Steps
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic_rules import Bowl, Plain, ProximalNewton, QuadraticRule
from ridgelab.engine.solvers.reweighted.minima import Minima
from ridgelab.engine.task import Task

_ROWS_WORTH_WATCHING = 2_000
_CELLS_A_BATCH = 4_000_000


def _bowl(minima: Minima, lam: float, task: Task) -> Bowl:
    solution, objective = minima.solution(lam, task), minima.objective
    offset = 0.0 if objective.loss.classes else objective.factor.target_mean
    return Bowl(solution.point, minima.rows.weight, solution.scale, offset)


class _OnRows(QuadraticRule):
    _minima: Minima
    _task: Task

    def _few(self, count: int) -> int:
        """Each step reads the rows, and a batch must be brief."""
        cells = len(self._minima.rows.y) * len(self.minimum.curve)
        return min(count, max(_CELLS_A_BATCH // cells, 1))

    def _cost(self, point: Point) -> float:
        misfit = self._minima.fit_cost(point.curve, self._lam, self._task)
        return float(misfit + self._penalty.value(point.theta, self._lam, self._weight))

    @functools.cached_property
    def _least_cost(self) -> float:
        return self._cost(self.minimum)

    def excess_cost(self, point: Point) -> float:
        near = super().excess_cost(point)
        if near < 1e-8 * self._spread**2:  # A difference of two costs would have no digits left.
            return near
        with np.errstate(all="ignore"):
            return float(np.fmin(self._cost(point) - self._least_cost, 1e300))


class Newton(_OnRows, ProximalNewton):
    """Newton's method has found the quadratic, and α is the share of its step that is taken."""

    def __init__(self, minima: Minima, lam: float, task: Task) -> None:
        super().__init__(minima.solution(lam, task).quadratic, lam, task, _bowl(minima, lam, task))
        self._minima, self._task = minima, task
        if len(minima.rows.y) > _ROWS_WORTH_WATCHING:  # J is recorded at each step, for a pass.
            self.automatic_alpha = 1.0

    def take(self, state: State, alpha: float, count: int) -> Steps:
        return super().take(state, alpha, self._few(count))


class PlainOnRows(_OnRows, Plain):
    """The gradient is J's own, summed over the rows at every step."""

    def __init__(self, minima: Minima, lam: float, method: Method, task: Task) -> None:
        objective, solution = minima.objective, minima.solution(lam, task)
        rank = round(objective.least_squares.degrees_of_freedom(solution.point, 0.0))
        super().__init__(solution.quadratic, lam, task, method, rank, _bowl(minima, lam, task))
        self._minima, self._task = minima, task
        # Away from the minimum J can be steeper, and a run that starts at 0 passes through there.
        terms = objective.factor.matrix[:, :-1] @ self._to_curve
        steepest = objective.loss.greatest_curvature * np.linalg.norm(terms, 2) ** 2 / self._weight
        self.automatic_alpha = float(1 / (steepest + self._decay.max()))

    def _fit_gradient(self, theta: Floats) -> Floats:
        rows, loss, curve = (
            self._minima.rows,
            self._minima.objective.loss,
            self._to_curve.dot(theta),
        )
        total = np.zeros(len(curve))
        for place, block in rows.blocks(self._task):
            slopes = loss.slope(curve.dot(block), rows.y[place], self._spread)
            total += block.dot(rows.weighted(slopes, place))
        gradient: Floats = total.dot(self._to_curve) / self._weight
        return gradient

    def take(self, state: State, alpha: float, count: int) -> Steps:
        return super().take(state, alpha, self._few(count))
