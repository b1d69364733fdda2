"""The solver for logistic regression and Huber's loss, as the rest of the engine sees it."""

import functools
import math
from collections.abc import Iterator
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.summary import Factor, Summary
from ridgelab.engine.errors import InputError
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.model.scores import Score
from ridgelab.engine.model.uncertainty import Uncertainty
from ridgelab.engine.solvers.methods import Method, Rule
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.refit_errors import with_every_fold
from ridgelab.engine.solvers.reweighted.held_out import ReweightedErrors
from ridgelab.engine.solvers.reweighted.held_rows import FEW_ROWS, BasisRows, RowStore
from ridgelab.engine.solvers.reweighted.inference import Information, information, obstacle
from ridgelab.engine.solvers.reweighted.minima import ROUGH, Minima
from ridgelab.engine.solvers.reweighted.objective import Objective, Solution
from ridgelab.engine.solvers.reweighted.row_rules import Newton, PlainOnRows
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task

_FLAT = 1e200
_MOST_LEFT_OUT = 1_000
_SLOW_WORK, _MOST_WORK = 4e8, 5e10


class ReweightedSolver(Solver):
    """What takes no task is instant at a λ whose minimum has been found."""

    def __init__(
        self,
        summary: Summary,
        scaling: Scaling,
        penalty: Penalty,
        quadratic: type[Quadratic],
        store: RowStore | None = None,
    ) -> None:
        super().__init__(summary, scaling, penalty)
        self._kind, self._store = quadratic, store or RowStore(self.design)
        self._objective = Objective(self.scales, penalty, quadratic, self._store)
        self._minima = Minima(self._objective)
        self._informed: WeakKeyDictionary[Solution, Information] = WeakKeyDictionary()

    def _alike(self, summary: Summary, penalty: Penalty) -> Self:
        store = self._store if summary.design.basis.atoms is self.design.basis.atoms else None
        return type(self)(summary, self.scales.scaling, penalty, self._kind, store)

    def minimum(self, lam: float, task: Task, start: Point | None = None) -> Point:
        return self._minima.solution(lam, task, start).point

    def approximate_minimum(self, lam: float) -> Point | None:
        return self._minima.approximation(lam)

    def path(self, lams: Floats, task: Task) -> Point:
        return self._minima.path(lams, task)

    def rule(self, lam: float, method: Method, task: Task) -> Rule:
        solution, rows = self._minima.solution(lam, task), self._minima.rows
        rule: Rule
        if method is Method.PRECONDITIONED:
            rule = Newton(self._minima, lam, task)
        else:
            rule = PlainOnRows(self._minima, lam, method, task)
        rule.obstacle = obstacle(self._objective, rows, solution, lam, task)
        self._information(lam, task)
        if self.penalty.l1:  # For `lambda_decades`, which the GUI thread reads.
            self._minima.solution(_FLAT, task, self.origin())
        return rule

    @functools.cached_property
    def lambda_decades(self) -> tuple[float, float]:
        # These losses curve less than squared error does, so a smaller λ still tells.
        low, high = self._objective.least_squares.lambda_decades
        if (
            self.loss.classes
        ):  # Where the classes hardly overlap, a few rows hold all the curvature.
            low -= max(round(math.log10(self.summary.fitted.count)) - 2, 0)
            high -= 1
        if self.penalty.l1:
            high = self._minima.solution(_FLAT, Task(), self.origin()).quadratic.lambda_decades[1]
        return max(min(low - 1, math.floor(high) - 3), -300), high

    @property
    def _work_for_each_lambda(self) -> int:
        """Of one Newton step in every fold. On many rows, one step serves many λ."""
        rows, folds = self.summary.fitted.count, len(self.summary.folds)
        return folds * rows * min(self.design.basis.size, rows) ** 2 if rows <= FEW_ROWS else 0

    @property
    def slow_to_validate(self) -> bool:
        return self._work_for_each_lambda > _SLOW_WORK

    def held_out_errors(self, task: Task) -> ReweightedErrors:
        if self._work_for_each_lambda > _MOST_WORK:
            raise InputError(
                "This loss refits every fold at each λ, which would take too long with so many "
                "terms and rows. Use fewer terms or folds, or squared error."
            )
        fits = self.fold_fits(with_every_fold(self.summary, task, _MOST_LEFT_OUT), task)
        rounds = [(solver._objective, scored) for solver, scored in fits]
        return ReweightedErrors(self.summary, self._minima, rounds)

    def fold_curves(
        self, summary: Summary, lam: float, task: Task
    ) -> Iterator[tuple[Design, Floats, Factor]]:
        whole = self.minimum(lam, task)
        for solver, scored in self.fold_fits(summary, task):
            start = None
            if not self.design.learns_terms:
                rescaled = np.append(1.0, solver.scales.divisors / self.scales.divisors)
                start = Point(whole.theta * rescaled, whole.curve)
            yield solver.design, solver.minimum(lam, task, start).curve, scored

    def training_errors(self, lams: Floats, task: Task) -> Floats:
        minima, wanted = self._minima, lams.tolist()
        if len(lams) > 1 and not lams[0] and 0.0 in minima.solutions:
            free = self.errors(minima.solutions[0.0].point.curve, self.summary.fitted)
            return np.append(free, self.training_errors(lams[1:], task))
        if all(lam in minima.training_errors for lam in wanted):
            return np.array([minima.training_errors[lam] for lam in wanted])
        known = minima.points
        if all(lam in known for lam in wanted):
            curves = np.array([known[lam].curve for lam in wanted])
        else:
            curves = minima.path(lams, task, ROUGH).curve
        return minima.rows.mean(self.loss.row_errors, curves, task)

    def _rows_of(self, rows: Factor) -> BasisRows:
        if rows is self.summary.fitted:
            return self._minima.rows
        return BasisRows(self._store, rows.rows)

    def errors(self, curves: Floats, rows: Factor) -> Floats:
        return self._rows_of(rows).mean(self.loss.row_errors, curves, Task())

    def score(self, curve: Floats, rows: Factor) -> Score:
        read = self._rows_of(rows)
        return self.loss.score(read.at(curve, Task()), read.y, read.weights)

    def fit_cost(self, points: Point, lam: float) -> Floats:
        return self._minima.fit_cost(points.curve, lam, Task())

    def robust_weights(self, curve: Floats, lam: float, rows: Indices) -> Floats | None:
        read, task = BasisRows(RowStore(self.design), [rows]), Task()
        scale = self._minima.solution(lam, task).scale
        return self.loss.robust_weights(read.at(curve, task), read.y, scale)

    def _information(self, lam: float, task: Task | None = None) -> Information:
        task = task or Task()
        solution = self._minima.solution(lam, task)
        if solution not in self._informed:
            self._informed[solution] = information(
                self, self._objective, self._minima.rows, solution, lam, task
            )
        return self._informed[solution]

    def degrees_of_freedom(self, minimum: Point, lam: float) -> float:
        known = self._information(lam)
        return known.quadratic.degrees_of_freedom(minimum, known.lam)

    def term_freedoms(self, minimum: Point, lam: float) -> Floats:
        known = self._information(lam)
        return known.quadratic.term_freedoms(minimum, known.lam)

    def uncertainty(self, minimum: Point, lam: float) -> Uncertainty | None:
        known = self._information(lam)
        return known.quadratic.uncertainty(known.lam, known.noise) if known.noise else None

    def blind_directions(self, lam: float) -> Floats | None:
        return self._objective.least_squares.blind_directions(lam)

    def notes(self, lam: float) -> list[str]:
        return [*self._objective.least_squares.notes(lam), *self._information(lam).notes]
