"""A place in the space that descent moves through."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Point:
    """One hypothesis in two coordinates, or a row of each for several hypotheses.

    θ alone would not do: with powers of a year, the curve is lost in θ's last digits.
    """

    theta: Floats
    """θ₀, then one for each term. θ₀ is 0 with no intercept."""
    curve: Floats
    """Coefficients of the basis."""

    @classmethod
    def stack(cls, points: Sequence["Point"]) -> "Point":
        return cls(np.array([p.theta for p in points]), np.array([p.curve for p in points]))

    def __getitem__(self, rows: int | slice | Mask | None) -> "Point":
        return Point(self.theta[rows], self.curve[rows])
