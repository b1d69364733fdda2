"""What the rest of the engine may ask of any solver."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol, Self

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.scaling import CentredTerms, Scales, Scaling
from ridgelab.engine.design.summary import Factor, Summary, factorise_rows
from ridgelab.engine.features.expression import Constant
from ridgelab.engine.features.terms import Term
from ridgelab.engine.model.model import Model
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.model.scores import Score
from ridgelab.engine.model.uncertainty import Uncertainty
from ridgelab.engine.solvers.folds import check_affordable, rounds
from ridgelab.engine.solvers.methods import Method, Rule
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.task import Task


class HeldOutErrors(Protocol):
    """Each fold's rows, scored by a fit that did not see them."""

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        """`Score.error` over all the scored rows at each λ, and its standard error."""

    def score(self, lam: float, error: float, task: Task | None) -> Score:
        """Given the error at `lam`. With no task it must be instant, and may be an estimate."""


class Solver(ABC):
    """One cost J on one set of rows, at any λ. Any thread may use it.

    A method that takes a task may iterate or read the rows, so the GUI thread never calls it.
    The defaults here are for squared error, which needs only the summary.
    """

    def __init__(self, summary: Summary, scaling: Scaling, penalty: Penalty) -> None:
        self.summary, self.penalty = summary, penalty
        self.design, self.loss = summary.design, summary.design.loss
        self.scales = Scales.learned(CentredTerms(summary.design, summary.fitted), scaling)

    @abstractmethod
    def minimum(self, lam: float, task: Task, start: Point | None = None) -> Point:
        """The exact minimum of J. A `start` near it may save time."""

    @abstractmethod
    def rule(self, lam: float, method: Method, task: Task) -> Rule:
        """How descent takes its steps."""

    @property
    @abstractmethod
    def lambda_decades(self) -> tuple[float, float]:
        """The base-10 logarithms between which λ takes this model from unpenalised to flat."""

    @abstractmethod
    def degrees_of_freedom(self, minimum: Point, lam: float) -> float:
        """How many parameters the minimum uses in effect, the intercept included."""

    @abstractmethod
    def held_out_errors(self, task: Task) -> HeldOutErrors:
        """By the design's own folds or validation rows, of which there must be enough."""

    @property
    def slow_to_validate(self) -> bool:
        """Whether a hundred λ would take minutes, so that only a few should be scored."""
        return False

    def path(self, lams: Floats, task: Task) -> Point:
        """The minimum at each of these rising λ, as a row each."""
        points: list[Point] = []
        for lam in reversed(lams.tolist()):
            points.append(self.minimum(lam, task, points[-1] if points else None))
        return Point.stack(points[::-1])

    def training_errors(self, lams: Floats, task: Task) -> Floats:
        """`Score.error` on the fitted rows, of the minimum at each of these rising λ."""
        with np.errstate(all="ignore"):
            return self.errors(self.path(lams, task).curve, self.summary.fitted)

    def errors(self, curves: Floats, rows: Factor) -> Floats:
        """`Score.error` of each curve."""
        return rows.squared_error(curves) / rows.weight

    def score(self, curve: Floats, rows: Factor) -> Score:
        return rows.score(curve)

    def fit_cost(self, points: Point, lam: float) -> Floats:
        """Huber's s belongs to the minimum, and so depends on λ."""
        return self.errors(points.curve, self.summary.fitted) / 2

    def penalty_cost(self, points: Point, lam: float) -> Floats:
        return self.penalty.value(points.theta, lam, self.summary.fitted.weight)

    def cost(self, points: Point, lam: float) -> Floats:
        """J, at one point or at each of several."""
        return self.fit_cost(points, lam) + self.penalty_cost(points, lam)

    @property
    def formula(self) -> str:
        weight = "" if self.design.weights is None else "w·"
        return f"J = {self.loss.formula.format(w=weight)} + {self.penalty.formula}"

    def origin(self) -> Point:
        return Point(np.zeros(len(self.penalty.weights)), np.zeros(self.design.basis.size))

    def at_theta(self, theta: Floats) -> Point:
        return Point(theta, theta @ self.scales.theta_to_curve.T)

    def model(self, point: Point, lam: float, at_minimum: bool = True) -> Model:
        with np.errstate(all="ignore"):
            in_units = self.scales.in_data_units(point.theta)
        model = Model(
            self.design.schema,
            self.loss,
            point.curve,
            float(in_units[0]),
            in_units[1:],
            self.uncertainty(point, lam) if at_minimum else None,
            self.blind_directions(lam),
        )
        if not (constants := self.design.constants):
            return model
        uncertainty = model.uncertainty
        if uncertainty and constants.fitted.moving:
            uncertainty = self._with_constants_as_terms(model, point, lam)
        uncertainty, estimates = constants.fitted.with_errors(uncertainty)
        return replace(model, uncertainty=uncertainty, constants=estimates)

    def _with_constants_as_terms(
        self, model: Model, minimum: Point, lam: float
    ) -> Uncertainty | None:
        """Near the minimum each constant acts as one more, unpenalised term: the curve's slope."""
        assert self.design.constants is not None
        names, slopes = self.design.constants.fitted.moving, self.design.constants.slopes
        terms = [Term(Constant(name), Constant(name), 0) for name in names]
        zeros = np.zeros(len(names))
        wider = self._alike(
            self.summary.with_terms(terms, model.coefficients @ slopes),
            replace(self.penalty, weights=np.append(self.penalty.weights, zeros)),
        )
        return wider.uncertainty(Point(np.append(minimum.theta, zeros), minimum.curve), lam)

    def fold_fits(self, summary: Summary, task: Task) -> Iterator[tuple[Self, Factor]]:
        """For each round of validation, a solver that has not seen the scored rows, and those.

        Terms may be learned afresh, so use each solver's own design. `summary` has the folds.
        """
        check_affordable(summary)
        for number, (training, scored) in enumerate(rounds(summary)):
            task.report("Validating", number / len(summary.folds))
            if training is self.summary.fitted:
                yield self, scored
            elif self.design.learns_terms:
                groups = [np.concatenate(part.rows) for part in (training, scored)]
                design = self.design.learned_from(groups[0], task)
                training, scored = factorise_rows(design, groups, task)
                part = Summary(design, (training,), training)
                ranged = part.with_extents(task) if summary.fitted.extents else part
                yield self._alike(ranged, self._penalty_for(design)), scored
            else:
                yield self.refitted(training), scored

    def _penalty_for(self, design: Design) -> Penalty:
        keys = (term.key for term in self.design.terms)
        known = dict(zip(keys, self.penalty.weights[1:].tolist(), strict=True))
        weights = [known.get(term.key, 1.0) for term in design.terms]
        return replace(self.penalty, weights=np.array([0.0, *weights]))

    def fold_curves(
        self, summary: Summary, lam: float, task: Task
    ) -> Iterator[tuple[Design, Floats, Factor]]:
        """Each round's design, its curve at one λ to at least five digits, and its scored rows."""
        for solver, scored in self.fold_fits(summary, task):
            yield solver.design, solver.minimum(lam, task).curve, scored

    def refitted(self, rows: Factor) -> Self:
        """The same model on other rows, with its scaling learned from them alone."""
        return self._alike(Summary(self.design, (rows,), rows), self.penalty)

    def keeping(self, kept: Sequence[int]) -> Self:
        """Some of the terms, on the same rows and folds."""
        return self._alike(self.summary.keeping(kept), self.penalty.keeping(kept))

    def _alike(self, summary: Summary, penalty: Penalty) -> Self:
        return type(self)(summary, self.scales.scaling, penalty)

    # What follows is optional: a view that gets nothing shows nothing.

    def approximate_minimum(self, lam: float) -> Point | None:
        """Instant, for drawing only. None where the true minimum is itself instant."""
        return None

    def notes(self, lam: float) -> list[str]:
        return []

    def uncertainty(self, minimum: Point, lam: float) -> Uncertainty | None:
        return None

    def blind_directions(self, lam: float) -> Floats | None:
        """See `Model.blind_directions`."""
        return None

    def term_freedoms(self, minimum: Point, lam: float) -> Floats | None:
        """Each term's share of the degrees of freedom."""
        return None

    def robust_weights(self, curve: Floats, lam: float, rows: Indices) -> Floats | None:
        """The share of its full weight that the loss leaves each of these rows of the table."""
        return None

    def hessian_root(self, thetas: Sequence[int], lam: float) -> Floats | None:
        """Where J is quadratic: A, such that a move d of these θ from the minimum adds ‖A·d‖²."""
        return None
