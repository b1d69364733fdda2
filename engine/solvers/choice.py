"""The one place that asks what kind of model this is."""

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.summary import Summary
from ridgelab.engine.model.loss import SquaredError
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.solvers.lasso.lasso_quadratic import LassoQuadratic
from ridgelab.engine.solvers.lasso.lasso_solver import LassoSolver
from ridgelab.engine.solvers.reweighted.reweighted_solver import ReweightedSolver
from ridgelab.engine.solvers.ridge.ridge_quadratic import RidgeQuadratic
from ridgelab.engine.solvers.ridge.ridge_solver import RidgeSolver
from ridgelab.engine.solvers.solver import Solver


def solver_for(summary: Summary, scaling: Scaling, penalty: Penalty) -> Solver:
    if not isinstance(summary.design.loss, SquaredError):
        quadratic = LassoQuadratic if penalty.l1 else RidgeQuadratic
        return ReweightedSolver(summary, scaling, penalty, quadratic)
    if penalty.l1:
        return LassoSolver(summary, scaling, penalty)
    return RidgeSolver(summary, scaling, penalty)
