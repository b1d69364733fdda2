"""What the solvers for squared error share: their whole cost is one `Quadratic`."""

import math

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.model.uncertainty import Noise, Uncertainty
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task

_TERMS_THAT_SLOW_A_FRAME = 250


def estimated_noise(solver: Solver, squares: float, used: float) -> Noise | None:
    """From the weighted sum of squared residuals, and the degrees of freedom that the fit used.

    None if no rows are left over to estimate it from.
    """
    design, rows = solver.design, solver.summary.fitted
    kind = design.row_weights and design.row_weights.kind
    if kind is Weighting.SIGMA:
        return Noise(1.0, math.inf, design.usual_weight)
    freedom = (rows.weight if kind is Weighting.COUNTS else rows.count) - used
    if freedom < 0.5:
        return None
    return Noise(math.sqrt(squares / freedom), freedom, design.usual_weight)


class LeastSquaresSolver(Solver):
    quadratic: Quadratic

    def minimum(self, lam: float, task: Task, start: Point | None = None) -> Point:
        return self.quadratic.minimum(lam, task, start)

    def path(self, lams: Floats, task: Task) -> Point:
        return self.quadratic.path(lams, task)

    @property
    def lambda_decades(self) -> tuple[float, float]:
        return self.quadratic.lambda_decades

    def degrees_of_freedom(self, minimum: Point, lam: float) -> float:
        return self.quadratic.degrees_of_freedom(minimum, lam)

    def term_freedoms(self, minimum: Point, lam: float) -> Floats:
        return self.quadratic.term_freedoms(minimum, lam)

    def approximate_minimum(self, lam: float) -> Point | None:
        """It is exact, but with many terms it spares a drag the descent and the scores."""
        if self.design.basis.size <= _TERMS_THAT_SLOW_A_FRAME:
            return None
        return self.quadratic.path(np.array([lam]), Task())[0]

    def notes(self, lam: float) -> list[str]:
        return self.quadratic.notes(lam)

    def blind_directions(self, lam: float) -> Floats | None:
        return self.quadratic.blind_directions(lam)

    def uncertainty(self, minimum: Point, lam: float) -> Uncertainty | None:
        squares = float(self.summary.fitted.squared_error(minimum.curve))
        noise = estimated_noise(self, squares, self.degrees_of_freedom(minimum, lam))
        return self.quadratic.uncertainty(lam, noise) if noise else None
