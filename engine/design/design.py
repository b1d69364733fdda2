"""The design: a model's terms, target and rows, ready to be read in blocks."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Inputs
from ridgelab.engine.design.rows import UsableRows
from ridgelab.engine.design.specification import Specification, reserved_columns
from ridgelab.engine.design.split import Partition
from ridgelab.engine.features.basis import Basis, build_basis
from ridgelab.engine.features.cubics import cubic_gram, locate
from ridgelab.engine.features.expansion import expand
from ridgelab.engine.features.expression import (
    ALL,
    CATEGORY,
    Expression,
    Variable,
    calls_of,
    columns_of,
    evaluate,
    required_columns,
    smooths_of,
)
from ridgelab.engine.features.names import numbers_naming_columns
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.features.terms import FittedRows, Term
from ridgelab.engine.features.usable_columns import why_unusable
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.model.original_units import original_units
from ridgelab.engine.model.schema import Schema
from ridgelab.engine.model.weights import RowWeights, Weighting
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

if TYPE_CHECKING:
    from ridgelab.engine.constants.fitted_constants import WithConstants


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
        return not (self.reshaped or len(self.partition.validation)) and has_surface(*self.features)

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


def has_surface(*features: Expression) -> bool:
    return any(len(columns_of(*call.arguments)) > 1 for call in smooths_of(*features))
