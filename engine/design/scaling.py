"""Feature scaling: z = (term − centre) / scale, learned from the fitted rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.task import Task


class Scaling(StrEnum):
    STANDARD = "standard"
    SAMPLE = "sample"
    RANGE = "range"
    NONE = "none"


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


def scales_for(
    scaling: Scaling,
    lengths: Floats,
    weight: float | Floats,
    extents: Extents | None,
    intercept: bool,
) -> Floats:
    """`lengths` are the terms' root sums of squares: about their means, given an intercept."""
    if scaling is Scaling.NONE:
        return np.ones(lengths.shape)
    if scaling is Scaling.RANGE:
        assert extents is not None
        scales = extents.high - extents.low if intercept else np.maximum(-extents.low, extents.high)
    else:
        corrected = scaling is Scaling.SAMPLE and intercept
        scales = lengths / np.sqrt(weight - (corrected & (weight > 1)))
    return np.where((scales > 0) & (lengths > 0), scales, 1.0)
