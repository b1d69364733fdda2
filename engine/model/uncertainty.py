"""How far a fitted model can be off: standard errors, and the widths of 95% intervals.

At λ 0 these are ordinary least squares'. Above 0 they read the penalty as a normal prior on θ,
which allows for the bias that shrinking brings.
"""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, column_norms

LEVEL = 0.95


def t_quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + LEVEL) / 2))


@dataclass(frozen=True)
class Noise:
    deviation: float
    """The standard deviation of a row of weight 1 about the true curve."""
    freedom: float
    """The residual degrees of freedom; infinite where the noise is known."""
    row_weight: float | None
    """Of a new row that brings none. None if a new row has no interval, as for a yes or no."""


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """The estimate errs independently along each of some directions, with variance noise²·share."""

    directions: Floats
    """A column of basis coefficients for each. A solver keeps one array for all λ if it can."""
    coefficient_directions: Floats
    """The same moves, as the intercept and the coefficients in the data's units."""
    shares: Floats
    noise: Noise

    def standard_errors(self) -> Floats:
        """Of the intercept, then of each coefficient, in the data's units."""
        with np.errstate(all="ignore"):
            return self.noise.deviation * column_norms(
                (self.coefficient_directions * np.sqrt(self.shares)).T
            )

    def squared(self, basis: Floats) -> Floats:
        """The costly part of an interval at rows of the basis. It depends on `directions` alone."""
        with np.errstate(all="ignore"):
            return np.square(basis @ self.directions)

    def half_widths(self, squared: Floats, weights: Floats | None = None) -> dict[str, Floats]:
        """Of the `prediction` and the `confidence` interval of h. A NaN weight is the usual one."""
        reach = t_quantile(self.noise.freedom) * self.noise.deviation
        widths = {}
        with np.errstate(all="ignore"):
            variance = squared @ self.shares
            if usual := self.noise.row_weight:
                own = usual if weights is None else np.where(weights > 0, weights, usual)
                widths["prediction"] = reach * np.sqrt(1 / own + variance)
            widths["confidence"] = reach * np.sqrt(variance)
        return widths
