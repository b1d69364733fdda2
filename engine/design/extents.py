"""The range of each term on some rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.task import Task


@dataclass(frozen=True, eq=False)
class Extents:
    """Each term's lowest and highest value. A triangular factor does not hold these."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, design: Design, rows: Indices, task: Task) -> "Extents":
        low, high = np.full(len(design.terms), np.inf), np.full(len(design.terms), -np.inf)
        for piece, inputs in design.pieces(rows):
            task.report("Finding the terms' ranges")
            for index, term in enumerate(design.terms):
                if not term.standardised:
                    low[index] = high[index] = 0.0
                    continue
                values = evaluate(term.expression, inputs, len(piece))
                low[index] = min(low[index], values.min())
                high[index] = max(high[index], values.max())
        return cls(low, high)

    @classmethod
    def stack(cls, each: Sequence["Extents"]) -> "Extents | None":
        """A row for each, or None if there are none."""
        return (
            cls(np.array([e.low for e in each]), np.array([e.high for e in each])) if each else None
        )

    def __or__(self, other: "Extents") -> "Extents":
        return Extents(np.minimum(self.low, other.low), np.maximum(self.high, other.high))
