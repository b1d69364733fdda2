"""A model's constants at their best values, and the terms and basis that follow from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.constants.curve_rows import CurveRows, CurveTable
from ridgelab.engine.constants.determination import Determination, determination
from ridgelab.engine.constants.global_search import lowest_minimum
from ridgelab.engine.constants.polishing import Tries, polished
from ridgelab.engine.constants.projection import Projection, Shapes
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.basis import Basis, build_basis
from ridgelab.engine.features.expression import (
    Binary,
    Number,
    columns_of,
    constants_of,
    with_constants,
)
from ridgelab.engine.features.terms import FittedRows, Term
from ridgelab.engine.model.constant import ConstantEstimate
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.model.uncertainty import Uncertainty
from ridgelab.engine.task import Task

MOST_CONSTANTS, MOST_SHAPES = 20, 60
_LAST_DIGITS = 1e-19
_ENOUGH_FOR_A_FOLD = 1e-13
_REWEIGHTINGS = 200


@dataclass(frozen=True, eq=False)
class _Free:
    """The constants that are not held."""

    source: CurveTable
    loss: Loss
    best: Tries
    determination: Determination


@dataclass(frozen=True, eq=False)
class FittedConstants:
    """They minimise the loss alone. Like the scaling, they are learned before λ has its say."""

    typed: tuple[Term, ...]
    """All the model's terms, with their constants still as names."""
    held: Mapping[str, float]
    free: _Free | None

    @property
    def estimates(self) -> tuple[ConstantEstimate, ...]:
        found = {
            name: ConstantEstimate(name, value, held=True) for name, value in self.held.items()
        }
        if free := self.free:
            names, values = free.source.shapes.names, free.best.values[0].tolist()
            for name, value, sure in zip(names, values, free.determination.determined, strict=True):
                found[name] = ConstantEstimate(name, value, determined=bool(sure))
        return tuple(found.values())

    @property
    def values(self) -> dict[str, float]:
        return {constant.name: constant.value for constant in self.estimates}

    @property
    def moving(self) -> list[str]:
        """The constants that have a column in the `slopes`."""
        if not self.free:
            return []
        names = self.free.source.shapes.names
        return [names[at] for at in np.flatnonzero(self.free.determination.independent)]

    def with_errors(
        self, joint: Uncertainty | None
    ) -> tuple[Uncertainty | None, tuple[ConstantEstimate, ...]]:
        """Splits the uncertainty of the coefficients, then the `moving` constants, into the two."""
        if joint is None:
            return None, self.estimates
        count = 1 + len(self.typed)
        errors = dict(zip(self.moving, joint.standard_errors()[count:].tolist(), strict=True))
        vague = {constant.name for constant in self.estimates if not constant.determined}
        directions = joint.coefficient_directions[:count].copy()
        for number, term in enumerate(self.typed, 1):
            if vague.intersection(constants_of(term.expression)):
                directions[number] = np.nan
        estimates = tuple(
            constant
            if constant.name in vague
            else replace(constant, standard_error=errors.get(constant.name) or None)
            for constant in self.estimates
        )
        return replace(joint, coefficient_directions=directions), estimates

    def refitted(self, rows: Indices, task: Task) -> "FittedConstants":
        """On other rows, starting from here."""
        if not self.free:
            return self
        free = self.free
        tolerance = _ENOUGH_FOR_A_FOLD if len(rows) <= 10_000 else 1e-4 / len(rows)
        best, _ = _settled(
            free.source, free.source.rows(rows), free.loss, free.best, tolerance, task
        )
        return replace(self, free=replace(free, best=best))

    def built(self, rows: FittedRows, intercept: bool, task: Task) -> "WithConstants":
        values = self.values
        terms = tuple(
            replace(term, expression=with_constants(term.expression, values)) for term in self.typed
        )
        places, derivatives = [], []
        for at, name in enumerate(self.moving):
            assert self.free is not None
            step = float(self.free.best.steps[0, self.free.source.shapes.names.index(name)])
            above, below = values[name] + step, values[name] - step
            for index, term in enumerate(self.typed):
                if name in constants_of(term.expression):
                    ends = (
                        with_constants(term.expression, values | {name: v}) for v in (above, below)
                    )
                    slope = Binary("/", Binary("-", *ends), Number(above - below))
                    if np.isfinite(rows.values(slope)).all():
                        places.append((index, at))
                        derivatives.append(Term(slope, slope, term.feature))
        basis = build_basis([*terms, *derivatives], rows, intercept, task)
        slopes = np.zeros((basis.size, len(terms), len(self.moving)))
        for (index, at), column in zip(places, basis.mixture.T[len(terms) :], strict=True):
            slopes[:, index, at] = column
        basis = replace(basis, mixture=basis.mixture[:, : len(terms)], unmixing=None)
        return WithConstants(self, terms, basis, slopes)


@dataclass(frozen=True, eq=False)
class WithConstants:
    fitted: FittedConstants
    terms: tuple[Term, ...]
    """With numbers for the constants."""
    basis: Basis
    """It spans the slopes as well, so that one summary serves the standard errors too."""
    slopes: Floats
    """Each term's derivative by each `moving` constant: by basis column, term and constant."""

    def keeping(self, kept: Sequence[int]) -> "WithConstants":
        typed = tuple(self.fitted.typed[index] for index in kept)
        return replace(self, fitted=replace(self.fitted, typed=typed), slopes=self.slopes[:, kept])


def fit_constants(
    terms: Sequence[Term],
    fitted: FittedRows,
    usable: Mask,
    loss: Loss,
    intercept: bool,
    starts: Mapping[str, float],
    held: Mapping[str, float],
    task: Task,
) -> FittedConstants:
    names = constants_of(*(term.expression for term in terms))
    held = {name: value for name, value in held.items() if name in names}
    partly = [replace(term, expression=with_constants(term.expression, held)) for term in terms]
    shapes = Shapes([term.expression for term in partly if constants_of(term.expression)])
    if not shapes.names:
        return FittedConstants(tuple(terms), held, None)
    if len(shapes.names) > MOST_CONSTANTS or len(shapes.expressions) > MOST_SHAPES:
        raise InputError(
            f"A model can fit at most {MOST_CONSTANTS} constants, in at most {MOST_SHAPES} terms."
        )
    table, others = fitted.table, [term for term in partly if not constants_of(term.expression)]
    rows = np.arange(table.row_count)[fitted.rows]
    weights = None
    if fitted.weights is not None:
        weights = np.zeros(table.row_count)
        weights[rows] = fitted.weights
    assert fitted.target is not None
    extremes = CurveTable.extremes_of(
        table, columns_of(*shapes.expressions), np.flatnonzero(usable)
    )
    basis = build_basis(others, fitted, intercept, task)
    source = CurveTable(table, fitted.target, weights, shapes, basis, intercept, extremes)
    with np.errstate(all="ignore"):
        data = source.rows(rows)
        best = lowest_minimum(data.sample(data.projection(shapes)).projection(shapes), starts, task)
        task.report("Fitting the constants")
        best, problem = _settled(source, data, loss, best, _LAST_DIGITS, task)
        if not np.isfinite(best.costs[0]):
            raise InputError("A term is undefined on some rows at the constants that fit the rest.")
        return FittedConstants(
            tuple(terms), held, _Free(source, loss, best, determination(problem, best))
        )


def _working(rows: CurveRows, loss: Loss, h: Floats) -> CurveRows:
    counted = rows.weights > 0
    target, weights = rows.target.copy(), rows.weights.copy()
    target[counted], curvatures = loss.working(h[counted], target[counted])
    weights[counted] *= curvatures
    return replace(rows, target=target, weights=weights)


def _settled(
    source: CurveTable, rows: CurveRows, loss: Loss, start: Tries, tolerance: float, task: Task
) -> tuple[Tries, Projection]:
    """Polishes and reweights in turn, until the loss asks for the same weights again."""
    best = start
    with np.errstate(all="ignore"):
        working = rows
        for _ in range(_REWEIGHTINGS):
            problem = working.projection(source.shapes)
            best = polished(problem, best, tolerance, 300, task)
            fitted = working.target - problem.unweighted(problem.fit(best.values).residuals[0])
            before, working = working, _working(rows, loss, fitted)
            change = np.abs(working.weights - before.weights).max() / before.weights.max()
            if not change > max(tolerance**0.5, 1e-9):
                break
    return best, problem
