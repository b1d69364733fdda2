"""A sample of the fitted rows, on which a model's smooths are tried out."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Inputs
from ridgelab.engine.features.expression import Expression, columns_of, compute, evaluate
from ridgelab.engine.features.smooths.prior import Prior
from ridgelab.engine.features.terms import FittedRows

_FEW_OUTCOMES = 10


@dataclass(frozen=True, eq=False)
class Pilot:
    """The rows are in an order that owes nothing to the table's."""

    inputs: Inputs
    target: Floats | None
    """Centred, and at most 1 in size. None if it is unknown or constant."""
    weights: Floats
    """They average 1."""
    population: int
    """The number of fitted rows."""

    @classmethod
    def of(
        cls, rows: FittedRows, terms: list[Expression], along: list[Expression], most: int
    ) -> "Pilot":
        """About `most` rows, which include the extremes of each expression in `along`."""
        random = np.random.default_rng(0)
        places = np.arange(min(rows.count, most))
        if rows.count > most:
            ends = [[own.argmin(), own.argmax()] for own in map(rows.values, along)]
            places = np.append(random.choice(rows.count, most, replace=False), ends)
        names = columns_of(*terms, *filter(None, [rows.target]))
        inputs = rows.table.inputs(
            names, places if isinstance(rows.rows, slice) else rows.rows[places]
        )
        weights = np.ones(len(places)) if rows.weights is None else rows.weights[places]
        target = (
            evaluate(rows.target, inputs, len(places)) if rows.target else np.zeros(len(places))
        )
        kept, weights = _without_copies([*inputs.values(), target], weights)
        order = random.permutation(len(kept))
        kept, weights = kept[order], weights[order]
        target = target[kept] - np.average(target[kept], weights=weights)
        varies = target.min() < target.max()
        return cls(
            {name: values[kept] for name, values in inputs.items()},
            target / np.abs(target).max() if varies else None,
            np.maximum(weights / weights.mean(), 1e-12),
            rows.count,
        )

    def values(self, expression: Expression) -> Floats:
        return evaluate(expression, self.inputs, len(self.weights))

    def columns(self, prior: Prior) -> Floats:
        """The whitened components."""
        columns: Floats = np.hstack([compute(own, self.inputs) for own in prior.families])
        return columns * prior.shares


def _without_copies(columns: list[Floats], weights: Floats) -> tuple[Indices, Floats]:
    """Rows that repeat exactly would pass for proof that there is no noise, so they are merged.

    With few possible outcomes in the last column, they repeat honestly.
    """
    order = np.argsort(columns[-1])
    outcomes = 1 + np.count_nonzero(np.diff(columns[-1][order]))
    if outcomes == len(order):
        return order, weights[order]
    order = np.lexsort(columns)
    if outcomes <= _FEW_OUTCOMES:
        return order, weights[order]
    differs = np.any([np.diff(np.nan_to_num(column[order])) != 0 for column in columns], axis=0)
    starts = np.flatnonzero(np.append(True, differs))
    return order[starts], np.add.reduceat(weights[order], starts)
