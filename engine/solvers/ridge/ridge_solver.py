"""The ridge solver, as the rest of the engine sees it."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.design.summary import Summary
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.model.uncertainty import Uncertainty
from ridgelab.engine.solvers.methods import Method, Rule
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.ridge.covariance import Covariance, estimated_noise
from ridgelab.engine.solvers.ridge.fold_errors import FoldErrors
from ridgelab.engine.solvers.ridge.leave_one_out import LeaveOneOut
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.rules import Plain, Preconditioned
from ridgelab.engine.solvers.solver import HeldOutErrors, Solver
from ridgelab.engine.task import Task


class RidgeSolver(Solver):
    def __init__(self, summary: Summary, scaling: Scaling, penalty: Penalty) -> None:
        super().__init__(summary, scaling, penalty)
        self._problem = Problem(self.scales.terms, self.scales, penalty.weights)

    def minimum(self, lam: float, task: Task, start: Point | None = None) -> Point:
        return self._problem.minimum(lam)

    def path(self, lams: Floats, task: Task) -> Point:
        points = self._problem.minimum(lams)
        points.theta[lams == 0] = self._problem.minimum(0.0).theta
        return points

    def rule(self, lam: float, method: Method, task: Task) -> Rule:
        if method is Method.PRECONDITIONED:
            return Preconditioned(self._problem, lam)
        return Plain(self._problem, lam, method)

    @property
    def lambda_decades(self) -> tuple[float, float]:
        return self._problem.lambda_decades

    def degrees_of_freedom(self, minimum: Point, lam: float) -> float:
        return self._problem.degrees_of_freedom(lam)

    def term_freedoms(self, minimum: Point, lam: float) -> Floats:
        return self._covariance.term_freedoms(lam)

    def held_out_errors(self, task: Task) -> HeldOutErrors:
        one_out = self.design.specification.split.scheme is Scheme.LEAVE_ONE_OUT
        if one_out and not self.summary.validation:
            return LeaveOneOut(self.summary, self._problem, task)
        return FoldErrors(self.summary, self._problem, task)

    def notes(self, lam: float) -> list[str]:
        if self._problem.unique or (lam and self.penalty.weights[1:].all()):
            return []
        return [
            "The minimum is not unique: some terms duplicate others, or there are more terms "
            "than the rows can tell apart. This is the limit as λ → 0, with the smallest θ."
        ]

    @functools.cached_property
    def _covariance(self) -> Covariance:
        return Covariance(self._problem)

    def uncertainty(self, minimum: Point, lam: float) -> Uncertainty | None:
        rows = self.summary.fitted
        squares, used = (
            float(rows.squared_error(minimum.curve)),
            self._problem.degrees_of_freedom(lam),
        )
        noise = estimated_noise(self.design, rows, squares, used)
        return noise and self._covariance.uncertainty(lam, *noise, self.design.usual_weight)

    def blind_directions(self, lam: float) -> Floats | None:
        return self._covariance.blind_directions(lam)

    def hessian_root(self, thetas: Sequence[int], lam: float) -> Floats:
        rows = self.summary.fitted
        fit = rows.matrix[:, :-1] @ self.scales.theta_to_curve[:, thetas]
        penalty = np.diag(math.sqrt(lam) * np.sqrt(self.penalty.weights[thetas]))
        return np.vstack([fit, penalty]) / math.sqrt(2 * rows.weight)
