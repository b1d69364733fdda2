"""The rows on which constants are fitted, held in memory as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Inputs, column_norms
from ridgelab.engine.constants.projection import Projection, Shapes
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.basis import Basis
from ridgelab.engine.features.expression import Expression, columns_of, evaluate
from ridgelab.engine.tables.table import Table

MOST_CELLS = 100_000_000
_SAMPLED, _FURTHEST = 500, 200


@dataclass(frozen=True, eq=False)
class CurveRows:
    inputs: Inputs
    others: Floats
    """Columns that span the terms without constants, and the intercept."""
    target: Floats
    weights: Floats

    def projection(self, shapes: Shapes) -> Projection:
        return Projection(shapes, self.inputs, self.others, self.target, self.weights)

    def sample(self, problem: Projection) -> "CurveRows":
        """Rows with the largest residuals are all kept, so that a narrow peak is not missed."""
        count = len(self.target)
        if count <= _SAMPLED + _FURTHEST:
            return self
        furthest = np.argpartition(np.abs(problem.target), -_FURTHEST)[-_FURTHEST:]
        certain = np.union1d(furthest, np.flatnonzero(self.weights == 0))
        drawn = np.setdiff1d(
            np.random.default_rng(0).choice(count, _SAMPLED, replace=False), certain
        )
        rows = np.concatenate([certain, drawn])
        weights = self.weights[rows]
        weights[len(certain) :] *= (count - len(certain)) / max(len(drawn), 1)
        inputs = {name: values[rows] for name, values in self.inputs.items()}
        return CurveRows(inputs, self.others[rows], self.target[rows], weights)


@dataclass(frozen=True, eq=False)
class CurveTable:
    """Makes `CurveRows` for any of a table's rows."""

    table: Table
    target: Expression
    weights: Floats | None
    shapes: Shapes
    others: Basis
    intercept: bool
    extremes: Indices
    """Usable rows at the inputs' ends. At weight 0 they keep terms defined on held-out rows."""

    @classmethod
    def extremes_of(cls, table: Table, names: Sequence[str], usable: Indices) -> Indices:
        columns = table.inputs(names, usable).values()
        ends = [pick(values) for values in columns for pick in (np.nanargmin, np.nanargmax)]
        return usable[np.unique(np.array(ends, dtype=np.intp))]

    def rows(self, fitted: Indices) -> CurveRows:
        table, basis, rows = self.table, self.others, np.concatenate([fitted, self.extremes])
        if len(rows) * (basis.size + 4 * len(self.shapes.expressions)) > MOST_CELLS:
            raise InputError(
                "There are too many rows and terms to fit constants: hold them at values found "
                "on fewer rows, or use fewer terms."
            )
        others = basis.at(table.inputs(basis.columns, rows), len(rows))
        if basis.size != basis.mixture.shape[1] + 1 or not self.intercept:
            mixture = basis.mixture / np.maximum(column_norms(basis.mixture), 1e-300)
            terms = others @ mixture
            others = np.column_stack([others[:, 0], terms]) if self.intercept else terms
        target = evaluate(self.target, table.inputs(columns_of(self.target), rows), len(rows))
        weights = np.ones(len(rows)) if self.weights is None else self.weights[rows]
        weights[len(fitted) :] = 0.0
        inputs = table.inputs(columns_of(*self.shapes.expressions), rows)
        return CurveRows(inputs, others, np.where(weights > 0, target, 0.0), weights)
