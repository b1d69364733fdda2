"""The lasso and elastic net solver, as the rest of the engine sees it."""

import math

import numpy as np

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.summary import Summary
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.solvers.lasso.lasso_quadratic import LassoQuadratic
from ridgelab.engine.solvers.least_squares import LeastSquaresSolver
from ridgelab.engine.solvers.methods import ARRIVAL, Method, Rule, State, Steps
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic_rules import Plain, QuadraticRule
from ridgelab.engine.solvers.refit_errors import RefitErrors
from ridgelab.engine.solvers.solver import HeldOutErrors
from ridgelab.engine.task import Task


class LassoSolver(LeastSquaresSolver):
    def __init__(self, summary: Summary, scaling: Scaling, penalty: Penalty) -> None:
        super().__init__(summary, scaling, penalty)
        self.quadratic = LassoQuadratic(self.scales.terms, self.scales, penalty)

    def rule(self, lam: float, method: Method, task: Task) -> Rule:
        if method is Method.PRECONDITIONED:
            return ProximalNewton(self.quadratic, lam, task)
        rows = self.summary.fitted.count
        return Plain(self.quadratic, lam, task, method, min(len(self.penalty.weights), rows))

    def held_out_errors(self, task: Task) -> HeldOutErrors:
        return RefitErrors(self, task)


class ProximalNewton(QuadraticRule):
    """A proximal step in J's own metric lands on the minimum, so α is the share taken."""

    condition = 1.0
    stable_limit = 2.0
    automatic_alpha = 0.5

    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        return math.log(ratio) / -math.log1p(-min(alpha, 2 - alpha, 0.999))

    def take(self, state: State, alpha: float, count: int) -> Steps:
        start, minimum = state.point, self.minimum
        left = ((1 - alpha) ** np.arange(count + 1.0))[:, None]
        offsets = left * (start.theta - minimum.theta)
        size = np.abs(minimum.theta).max() or self._spread
        arrived = np.abs(offsets).max(axis=1) <= ARRIVAL * size
        # The last step goes all the way, so that a θ which belongs at 0 is exactly 0.
        left[arrived & (np.arange(count + 1) > 0)] = 0.0
        arrived[0] = not offsets[0].any()
        points = Point(
            minimum.theta + left * (start.theta - minimum.theta),
            minimum.curve + left * (start.curve - minimum.curve),
        )
        return Steps(points, arrived, Method.PRECONDITIONED, left)
