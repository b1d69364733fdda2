"""Ridge's default method of descent."""

import math

import numpy as np

from ridgelab.engine.arrays import EPSILON
from ridgelab.engine.solvers.methods import ARRIVAL, Method, State, Steps
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic_rules import QuadraticRule
from ridgelab.engine.solvers.ridge.ridge_quadratic import RidgeQuadratic
from ridgelab.engine.task import Task


class Preconditioned(QuadraticRule):
    """Gradient descent along the spectrum's directions, each scaled to the same curvature.

    J's contours are then circles, so one α suits every direction. This is a damped Newton step.
    """

    condition = 1.0
    stable_limit = 2.0
    automatic_alpha = 0.5

    def __init__(self, quadratic: RidgeQuadratic, lam: float, task: Task) -> None:
        super().__init__(quadratic, lam, task)
        self._problem = problem = quadratic.problem
        # A last coordinate holds how much of the starting point is left; at the minimum, none.
        self._shares = np.append(problem.spectrum.shares(lam), 0.0)
        self._projections = np.append(problem.spectrum.projections, 0.0)

    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        # This rule goes on past ARRIVAL to the last digit.
        return math.log(ratio * ARRIVAL / EPSILON) / -math.log1p(-min(alpha, 2 - alpha, 0.999))

    def take(self, state: State, alpha: float, count: int) -> Steps:
        shares, projections = self._shares, self._projections
        path = np.zeros((count + 1, len(projections)))
        if state.memory is not None and state.anchor and state.method is Method.PRECONDITIONED:
            path[0], anchor = state.memory, state.anchor
        else:
            path[0, -1], anchor = state.point.theta.any(), state.point
        # The gradient of (a − g)² + λ·a²/σ², over its curvature, is a − share·g,
        # so each step leaves 1 − α of the way.
        pull = shares * projections
        path[1:] = pull + (1 - alpha) ** np.arange(1.0, count + 1)[:, None] * (path[0] - pull)
        tolerance = shares * (np.abs(projections) + EPSILON * np.abs(projections).max()) + 1e-290
        smallest = np.abs(self.minimum.theta).max() or 1.0
        tolerance[-1] = smallest / max(np.abs(anchor.theta).max(), smallest)
        rounding = EPSILON / min(alpha, max(2 - alpha, 1e-4), 0.5) / 2
        arrived = (np.abs(path - pull) <= min(rounding, ARRIVAL) * tolerance).all(axis=1)
        points = self._problem.at_coordinates(path[:, :-1], self._lam > 0)
        if path[0, -1]:
            left = path[:, -1:]
            points = Point(points.theta + left * anchor.theta, points.curve + left * anchor.curve)
        return Steps(points, arrived, Method.PRECONDITIONED, path, anchor)
