"""The lasso and elastic net solver, as the rest of the engine sees it."""

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.summary import Summary
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.solvers.lasso.lasso_quadratic import LassoQuadratic
from ridgelab.engine.solvers.least_squares import LeastSquaresSolver
from ridgelab.engine.solvers.methods import Method, Rule
from ridgelab.engine.solvers.quadratic_rules import Plain, ProximalNewton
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
