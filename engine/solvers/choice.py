"""The one place that asks what kind of model this is."""

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.summary import Summary
from ridgelab.engine.model.loss import SquaredError
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.solvers.ridge.ridge_quadratic import RidgeQuadratic
from ridgelab.engine.solvers.ridge.ridge_solver import RidgeSolver
from ridgelab.engine.solvers.solver import Solver


def solver_for(summary: Summary, scaling: Scaling, penalty: Penalty) -> Solver:
    squared = isinstance(summary.design.loss, SquaredError)
    if squared and not penalty.l1:
        return RidgeSolver(summary, scaling, penalty)

    # The first screen needs only ridge, so the others are not loaded at launch.
    from ridgelab.engine.solvers.lasso.lasso_quadratic import LassoQuadratic
    from ridgelab.engine.solvers.lasso.lasso_solver import LassoSolver
    from ridgelab.engine.solvers.reweighted.reweighted_solver import ReweightedSolver

    if squared:
        return LassoSolver(summary, scaling, penalty)
    quadratic = LassoQuadratic if penalty.l1 else RidgeQuadratic
    return ReweightedSolver(summary, scaling, penalty, quadratic)
