"""Row weights. All kinds enter J alike; they differ in what the errors mean."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.features.expression import Expression, columns_of, evaluate


class Weighting(StrEnum):
    """Each value is also the name of the option that asks for it."""

    RELATIVE = "weights"
    """Relative precision. The noise is estimated, with degrees of freedom from the rows."""
    SIGMA = "sigma"
    """Each row's known standard deviation."""
    COUNTS = "counts"
    """Each row stands for that many copies."""


@dataclass(frozen=True)
class RowWeights:
    expression: Expression
    kind: Weighting

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.expression)

    def given(self, inputs: Inputs, count: int) -> Floats:
        """The weights, σ or counts, as the user wrote them."""
        return evaluate(self.expression, inputs, count)

    def from_given(self, given: Floats) -> Floats:
        """w, as it enters J."""
        with np.errstate(all="ignore"):
            return 1 / given**2 if self.kind is Weighting.SIGMA else given
