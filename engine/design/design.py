"""The design: a model's terms, target and rows, ready to be read in blocks."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Inputs, thinned
from ridgelab.engine.design.rows import UsableRows, usable_rows
from ridgelab.engine.design.split import Partition, Scheme, Split, partition
from ridgelab.engine.design.target import bind_subject, choose_outcome
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.basis import Basis, build_basis
from ridgelab.engine.features.binding import (
    Feature,
    Scope,
    bind_features,
    bind_value,
    categories_of,
)
from ridgelab.engine.features.cubics import cubic_gram, locate
from ridgelab.engine.features.expansion import expand
from ridgelab.engine.features.expression import (
    ALL,
    CATEGORY,
    Expression,
    Variable,
    calls_of,
    columns_of,
    constants_of,
    evaluate,
    required_columns,
    smooths_of,
    with_constants,
)
from ridgelab.engine.features.names import numbers_naming_columns
from ridgelab.engine.features.printing import label, quoted
from ridgelab.engine.features.terms import FittedRows, Term
from ridgelab.engine.features.usable_columns import why_unusable
from ridgelab.engine.limits import MAX_TARGET, MIN_TARGET
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.model.original_units import original_units
from ridgelab.engine.model.schema import Schema
from ridgelab.engine.model.weights import RowWeights, Weighting
from ridgelab.engine.tables.table import Kind, Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

if TYPE_CHECKING:
    from ridgelab.engine.constants.fitted_constants import WithConstants

_ROWS_THAT_OUTWEIGH_A_SHAPE, _MOST_RESHAPINGS = 500, 12


@dataclass(frozen=True)
class Specification:
    """Every choice whose change means reading the rows again."""

    table: Table
    target: str
    features: tuple[Feature, ...]
    intercept: bool
    weights: str | None
    weighting: Weighting
    split: Split
    ignore: tuple[str, ...] = ()
    """Columns that are never an input of `all`."""
    where: str | None = None
    """Only the rows where this holds are used."""
    starts: tuple[tuple[str, float], ...] = ()
    held: tuple[tuple[str, float], ...] = ()
    loss: str | None = None
    """A `Loss.name`; None is the default for the target."""
    positive: str | None = None


@dataclass(frozen=True, eq=False)
class Design:
    specification: Specification
    target: Expression
    features: tuple[Expression, ...]
    """The enabled features, bound to the table."""
    terms: tuple[Term, ...]
    basis: Basis
    inputs: tuple[str, ...]
    """The columns that the features read."""
    categories: tuple[str, ...]
    """Those of the inputs that are used as categories."""
    loss: Loss
    row_weights: RowWeights | None
    weights: Floats | None
    """w, for each of the table's rows."""
    usable: UsableRows
    partition: Partition
    fitted: FittedRows
    shift: float
    """Taken off the target in blocks, so that a large offset costs no digits."""
    constants: "WithConstants | None" = None
    reshaped: Mapping[int, Expression] | None = None
    """The bound features, if their surfaces are shaped afresh in each fold."""

    @property
    def table(self) -> Table:
        return self.specification.table

    @property
    def intercept(self) -> bool:
        return self.specification.intercept

    @functools.cached_property
    def schema(self) -> Schema:
        """Reads the rows once, so a change of λ costs nothing here."""
        table, rows = self.table, self.partition.fitted
        used = {*self.inputs, *columns_of(self.target)}
        columns = tuple(
            replace(column, values=np.empty(0), levels=column.levels if column.name in used else ())
            for column in table.columns
        )
        blank = replace(table, columns=columns, excluded=None)
        categories = set(self.categories)
        return Schema(
            blank,
            self.specification.target,
            self.target,
            original_units(self.target, self.fitted),
            self.terms,
            self.basis,
            self.intercept,
            tuple(
                Input.of(blank.by_name[name], table.by_name[name].values[rows], name in categories)
                for name in self.inputs
            ),
            self.row_weights,
            tuple(
                (part, tuple(np.unique(self.fitted.values(part)).tolist()))
                for part in {call.arguments[0]: None for call in calls_of(CATEGORY, *self.features)}
                if not isinstance(part, Variable)
            ),
        )

    @functools.cached_property
    def usual_weight(self) -> float:
        """Of a new row that brings no weight or σ of its own: from the fitted rows' median."""
        weights = self.row_weights
        if weights is None or weights.kind is Weighting.COUNTS:
            return 1.0
        given = self.fitted.values(weights.expression)
        return float(weights.from_given(np.median(given, keepdims=True))[0])

    def rows_without_target(self) -> Indices:
        """The table's rows that have every input but no target."""
        columns, lacking = self.table.by_name, np.zeros(self.table.row_count, dtype=bool)
        if not self.usable.left_out:
            return np.empty(0, np.intp)
        for name in columns_of(self.target):
            lacking |= np.isnan(columns[name].values)
        rows = np.flatnonzero(lacking)
        for name in required_columns(*self.features):
            rows = rows[np.isfinite(columns[name].values[rows])]
        return rows

    @property
    def notes(self) -> list[str]:
        used = dict.fromkeys([*columns_of(self.target), *self.inputs])
        about_columns = [note for name in used for note in self.table.by_name[name].notes]
        return [*self.table.notes, *about_columns, *self.usable.notes, *self._cautions()]

    def _cautions(self) -> Iterator[str]:
        split, target = self.specification.split, columns_of(self.target)
        if split.test_fraction and not len(self.partition.test):
            yield "There is no test score: every row of the test set was left out."
        if target and set(target) <= set(self.inputs):
            yield "The target is also among the features, so a good score means nothing."
        for name in numbers_naming_columns(self.table, *self.features):
            if name not in self.inputs and len(name) > 2:
                yield f"{name} is read as a number. For the column, write {quoted(name)}."
        if calls_of(ALL, *self.features):
            taken = {*self.inputs, *reserved_columns(self.specification)}
            skipped = (column for column in self.table.columns if column.name not in taken)
            if names := [f"{column.name} ({why_unusable(column)})" for column in skipped]:
                yield f"“all” leaves out {listed(names)}."

    def keeping(self, kept: Sequence[int]) -> "Design":
        """Some of the terms on the same rows and basis, so the same summary serves them."""
        basis = replace(self.basis, mixture=self.basis.mixture[:, kept], unmixing=None)
        terms, constants = tuple(self.terms[index] for index in kept), self.constants
        return replace(
            self,
            terms=terms,
            basis=basis,
            constants=constants and constants.keeping(kept),
            reshaped=None,
        )

    @property
    def fits_constants(self) -> bool:
        return bool(self.constants and self.constants.fitted.free)

    @property
    def learns_terms(self) -> bool:
        """Whether each fold must learn the terms for itself, or its score would flatter them."""
        return self.fits_constants or self.reshaped is not None

    @property
    def flatters_validation(self) -> bool:
        """Whether a surface was shaped on rows that validation then scores."""
        return not (self.reshaped or len(self.partition.validation)) and _has_surface(
            *self.features
        )

    def learned_from(self, rows: Indices, task: Task) -> "Design":
        """The same design, with its constants or surfaces from these rows alone."""
        key = hash(rows.tobytes())
        if key not in self._learned:
            self._learned[key] = self._learn(rows, task)
        return self._learned[key]

    @functools.cached_property
    def _learned(self) -> dict[int, "Design"]:
        """Validation, importance and comparisons all ask for the same folds."""
        return {}

    def _learn(self, rows: Indices, task: Task) -> "Design":
        if self.constants:
            built = self.constants.fitted.refitted(rows, task).built(
                self.fitted, self.intercept, task
            )
            return replace(self, terms=built.terms, basis=built.basis, constants=built)
        assert self.reshaped is not None
        weights = None if self.weights is None else self.weights[rows]
        fitted = replace(self.fitted, rows=rows, count=len(rows), weights=weights)
        terms = expand(self.specification.features, self.reshaped, fitted, self.intercept, task)
        return replace(self, terms=terms, basis=build_basis(terms, fitted, self.intercept, task))

    def pieces(self, rows: Indices, length: int = 0) -> Iterator[tuple[Indices, Inputs]]:
        """`rows` in pieces that fit the cache, each with its inputs and target columns."""
        names = {*self.basis.columns, *columns_of(self.target)}
        length = length or (8192 if self.basis.size < 64 else 4096)
        for start in range(0, len(rows), length):
            piece = rows[start : start + length]
            yield piece, self.table.inputs(names, piece)

    def blocks(self, rows: Indices, weighted: bool = True) -> Iterator[tuple[Indices, Floats]]:
        """[basis | target − shift] piece by piece, times √weight. The next overwrites the last."""
        block = np.empty((0, 0))
        for piece, inputs in self.pieces(rows):
            if len(block) != len(piece):
                block = np.empty((len(piece), self.basis.size + 1), order="F")
            self.basis.fill(inputs, block)
            np.subtract(evaluate(self.target, inputs, len(piece)), self.shift, block[:, -1])
            if weighted and self.weights is not None:
                block *= np.sqrt(self.weights[piece])[:, None]
            yield piece, block

    def spline_gram(self, rows: Indices) -> Floats | None:
        """The Gram matrix of the `blocks` without making them, if the model is one curve."""
        spline = self.basis.spline
        if spline is None:
            return None
        gram = np.zeros((self.basis.size + 1,) * 2)
        for piece, inputs in self.pieces(rows, length=32_768):
            values = evaluate(spline.argument, inputs, len(piece))
            target = evaluate(self.target, inputs, len(piece)) - self.shift
            weights = None if self.weights is None else self.weights[piece]
            located = locate(spline.knots, values, spline.periodic)
            gram += cubic_gram(spline.pieces, *located, target, weights)
        return gram


def build_design(specification: Specification, task: Task) -> Design:
    task.report("Building the terms")
    table = specification.table
    subject = bind_subject(specification.target, table)
    bound = bind_features(specification.features, table, reserved_columns(specification))
    row_weights = bind_weights(specification)
    helpers = specification.split.needs(table, columns_of(subject))
    outcomes = [subject, *(Variable(column.name) for column in helpers)]
    usable = usable_rows(
        table, outcomes, list(bound.values()), row_weights, specification.where, task
    )
    outcome = choose_outcome(
        subject, table, usable.mask, specification.loss, specification.positive
    )
    target, loss = outcome.target, outcome.loss
    parts = partition(table, usable.mask, specification.split, columns_of(target), outcome.classes)
    weights = own_weights = None
    if row_weights:
        given = row_weights.given(table.inputs(row_weights.columns), table.row_count)
        weights = row_weights.from_given(given)
        own_weights = weights[parts.fitted]
        _check_magnitude(
            f"the weights from {label(row_weights.expression)}", own_weights, 1e-60, 1e60
        )
    fitted = FittedRows(table, parts.fitted, parts.count, own_weights, target)
    targets = fitted.values(target)
    _check_magnitude(label(target), targets)
    outcome.check_fitted(targets)
    terms = expand(specification.features, bound, fitted, specification.intercept, task)
    if not terms and not specification.intercept:
        raise InputError("With no intercept, the model needs at least one term.")
    features, constants = tuple(map(fitted.filling, bound.values())), None
    if constants_of(*features):
        from ridgelab.engine.constants.fitted_constants import fit_constants  # Not at launch.

        hints, held = dict(specification.starts), dict(specification.held)
        found = fit_constants(
            terms, fitted, usable.mask, loss, specification.intercept, hints, held, task
        )
        constants = found.built(fitted, specification.intercept, task)
        features = tuple(with_constants(feature, found.values) for feature in features)
    return Design(
        specification,
        target,
        features,
        constants.terms if constants else terms,
        constants.basis if constants else build_basis(terms, fitted, specification.intercept, task),
        columns_of(*bound.values()),
        categories_of(*bound.values()),
        loss,
        row_weights,
        weights,
        usable,
        parts,
        fitted,
        _middle_value(targets) if specification.intercept else 0.0,
        constants,
        bound if not constants and _has_flexible_surface(specification, bound, parts) else None,
    )


def _has_surface(*features: Expression) -> bool:
    return any(len(columns_of(*call.arguments)) > 1 for call in smooths_of(*features))


def _has_flexible_surface(
    specification: Specification, bound: Mapping[int, Expression], parts: Partition
) -> bool:
    """Whether a surface's shape has few enough rows to learn their noise.

    One that the search chose is reported as optimistic in any case.
    """
    if parts.count > _ROWS_THAT_OUTWEIGH_A_SHAPE or len(parts.folds) > _MOST_RESHAPINGS:
        return False
    typed = (bound[at] for at in bound if not specification.features[at].searched)
    return _has_surface(*typed) and specification.split.scheme is not Scheme.LEAVE_ONE_OUT


def reserved_columns(specification: Specification) -> set[str]:
    """Those that make no sense as inputs: ignored, or read by the target, weights or split."""
    table, weights = specification.table, bind_weights(specification)
    return {
        *columns_of(Scope(table).bind(specification.target)),
        *(weights.columns if weights else ()),
        *(
            table.column(name).name
            for name in (*specification.split.columns, *specification.ignore)
        ),
    }


def bind_weights(specification: Specification) -> RowWeights | None:
    text, table = specification.weights, specification.table
    if not text:
        return None
    expression = bind_value(text, table, "weight")
    if any(table.by_name[name].kind is not Kind.NUMBER for name in columns_of(expression)):
        raise InputError(f"Row weights must be numbers, but “{text}” is not.")
    return RowWeights(expression, specification.weighting)


def _middle_value(values: Floats) -> float:
    """One of the values, unlike their mean, so that subtracting it is usually exact."""
    sample = np.sort(thinned(values, 100))
    return float(sample[len(sample) // 2])


def _check_magnitude(
    name: str, values: Floats, least: float = MIN_TARGET, most: float = MAX_TARGET
) -> None:
    largest = max(-values.min(), values.max())
    if largest and not least <= largest <= most:
        raise InputError(
            f"The values of {name} are too {'large' if largest > 1 else 'small'} to square: the "
            f"largest must lie between {least:g} and {most:g}. Change their units."
        )
