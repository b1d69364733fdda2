"""The ridge solver, as the rest of the engine sees it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.design.summary import Factor, Summary, merge
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.solvers.folds import is_ordered
from ridgelab.engine.solvers.least_squares import LeastSquaresSolver
from ridgelab.engine.solvers.methods import Method, Rule
from ridgelab.engine.solvers.quadratic_rules import Plain
from ridgelab.engine.solvers.refit_errors import RefitErrors
from ridgelab.engine.solvers.ridge import gram_trials, small_folds
from ridgelab.engine.solvers.ridge.fold_errors import FoldErrors
from ridgelab.engine.solvers.ridge.leave_one_out import LeaveOneOut
from ridgelab.engine.solvers.ridge.preconditioned import Preconditioned
from ridgelab.engine.solvers.ridge.ridge_quadratic import RidgeQuadratic
from ridgelab.engine.solvers.solver import HeldOutErrors
from ridgelab.engine.task import Task


class RidgeSolver(LeastSquaresSolver):
    quadratic: RidgeQuadratic

    def __init__(self, summary: Summary, scaling: Scaling, penalty: Penalty) -> None:
        super().__init__(summary, scaling, penalty)
        self.quadratic = RidgeQuadratic(self.scales.terms, self.scales, penalty)

    def rule(self, lam: float, method: Method, task: Task) -> Rule:
        if method is Method.PRECONDITIONED:
            return Preconditioned(self.quadratic, lam, task)
        return Plain(self.quadratic, lam, task, method, len(self.quadratic.problem.spectrum.sigma))

    def held_out_errors(self, task: Task) -> HeldOutErrors:
        if self.design.learns_terms:  # The shortcuts assume the same terms in every fold.
            return RefitErrors(self, task)
        one_out = self.design.specification.split.scheme is Scheme.LEAVE_ONE_OUT
        if one_out and not self.summary.validation:
            return LeaveOneOut(self.summary, self.quadratic.problem)
        if small_folds.applies(self.summary):
            return small_folds.SmallFolds(self.summary, self.quadratic.problem)
        return FoldErrors(self.summary, self.quadratic.problem, task)

    def fold_curves(
        self, summary: Summary, lam: float, task: Task
    ) -> Iterator[tuple[Design, Floats, Factor]]:
        problem = self.quadratic.problem
        plain = not (summary.validation or is_ordered(summary) or self.design.learns_terms)
        if not (plain and gram_trials.applies(problem)):
            yield from super().fold_curves(summary, lam, task)
            return
        folds = gram_trials.GramFolds(problem, summary.folds)
        for number, scored in enumerate(summary.folds):
            task.report("Validating", number / len(summary.folds))
            curve = folds.curve(number, lam)
            if curve is None:
                training = merge([fold for fold in summary.folds if fold is not scored])
                curve = self.refitted(training).minimum(lam, task).curve
            yield self.design, curve, scored

    def hessian_root(self, thetas: Sequence[int], lam: float) -> Floats:
        rows = self.summary.fitted
        fit = rows.matrix[:, :-1] @ self.scales.theta_to_curve[:, thetas]
        penalty = np.diag(math.sqrt(lam) * np.sqrt(self.penalty.weights[thetas]))
        return np.vstack([fit, penalty]) / math.sqrt(2 * rows.weight)
