"""Variable projection: for any values of the constants the rest is linear, and is solved outright.

Values come as a row for each of several tries, so that all tries share each call to NumPy.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Inputs
from ridgelab.engine.features.expression import (
    Constant,
    Expression,
    Variable,
    compute,
    constants_of,
    rewritten,
)

_DEPENDENT = 1e-9
_RELATIVE_CHANGE = 1e-5
"""Of a term, over one step of a central difference: rounding and curvature then both cost 1e-10."""


def key_of(name: str) -> str:
    """Where a constant's values stand among the inputs. No column's name holds a NUL."""
    return f"\0{name}"


def with_constants_as_inputs(expression: Expression) -> Expression:
    return rewritten(
        expression, lambda part: Variable(key_of(part.name)) if isinstance(part, Constant) else part
    )


class Shapes:
    """The terms that hold constants."""

    def __init__(self, expressions: Sequence[Expression]) -> None:
        self.expressions, self.names = tuple(expressions), constants_of(*expressions)
        self._computable = [with_constants_as_inputs(shape) for shape in expressions]
        own = [tuple(map(self.names.index, constants_of(shape))) for shape in expressions]
        self.groups = list(dict.fromkeys(own))
        """The constants that appear together in a term, by position."""
        self.users = [
            [term for term, held in enumerate(own) if at in held] for at in range(len(self.names))
        ]
        """For each constant, the terms that hold it."""

    def at(self, inputs: Inputs, count: int, values: Floats, terms: Sequence[int]) -> Floats:
        """By try, term and row."""
        constants = {key_of(name): values[:, at, None] for at, name in enumerate(self.names)}
        known, out = {**inputs, **constants}, np.empty((len(values), len(terms), count))
        for place, term in enumerate(terms):
            out[:, place] = compute(self._computable[term], known)
        return out


@dataclass(frozen=True, eq=False)
class Projected:
    """The best linear fit at each try."""

    costs: Floats
    """Sums of squared residuals; infinite where a term is undefined."""
    residuals: Floats
    directions: Floats
    """Orthonormal, and orthogonal to the other terms."""
    coefficients: Floats
    peaks: Floats
    """Each weighted term's largest magnitude."""


class Projection:
    """Weighted least squares on some rows. The caller sets the floating-point errors."""

    def __init__(
        self, shapes: Shapes, inputs: Inputs, others: Floats, target: Floats, weights: Floats
    ) -> None:
        """`others` holds the terms without constants. A row of weight 0 must still be defined."""
        self.shapes, self.inputs, self.count = shapes, inputs, len(target)
        self._roots: Floats = np.sqrt(weights / weights.max())
        self._others = _orthonormal(others * self._roots[:, None])
        weighted = target * self._roots
        self.unit = float(np.abs(weighted).max()) or 1.0
        """Residuals are in this unit."""
        self.target = self._beside_others(self._beside_others(weighted / self.unit))
        self.rounding = float(self.count * (8 * EPSILON) ** 2)
        """A cost below this is as good as 0."""
        self.freedom = np.count_nonzero(weights) - len(self._others) - len(shapes.expressions)

    def _beside_others(self, rows: Floats) -> Floats:
        return rows - rows @ self._others.T @ self._others if len(self._others) else rows

    def unweighted(self, residuals: Floats) -> Floats:
        """In the target's units."""
        in_units: Floats = residuals * self.unit / self._roots
        return in_units

    def fit(self, values: Floats) -> Projected:
        count = len(self.shapes.expressions)
        columns = self.shapes.at(self.inputs, self.count, values, range(count))
        # Before weighting, since a row of weight 0 stands for rows that will count later.
        defined = (np.abs(columns).max(axis=2) < 1e150).all(axis=1)
        columns *= self._roots
        peaks = np.abs(columns).max(axis=2)
        peaks = np.where(defined[:, None] & (peaks > 1e-150), peaks, np.inf)
        columns[~defined] = 0.0
        columns /= peaks[..., None]
        columns = self._beside_others(self._beside_others(columns))
        triangle = np.zeros((len(values), count, count))
        for term in range(count):  # Gram–Schmidt, twice over, as once can lose orthogonality.
            column, earlier = columns[:, term : term + 1], columns[:, :term]
            for _ in range(2 if term else 0):
                overlap = column @ earlier.mT
                column -= overlap @ earlier
                triangle[:, :term, term] += overlap[:, 0]
            norm = np.sqrt(np.einsum("tji,tji->t", column, column))
            triangle[:, term, term] = norm = np.where(norm > _DEPENDENT, norm, 1e300)
            column /= norm[:, None, None]
        along = columns @ self.target
        residuals = self.target - (along[:, None] @ columns)[:, 0]
        costs = np.where(defined, np.einsum("ti,ti->t", residuals, residuals), np.inf)
        coefficients = np.linalg.solve(triangle, along[..., None])[..., 0] / peaks
        return Projected(costs, residuals, columns, coefficients, peaks)

    def slopes(self, values: Floats, fit: Projected, steps: Floats) -> tuple[Floats, Floats]:
        """The fitted values' derivative by try, constant and row; and better steps for it."""
        slopes, better = np.empty((*values.shape, self.count)), np.empty(values.shape)
        for at, terms in enumerate(self.shapes.users):
            ends = np.concatenate([values, values])
            ends[:, at] += np.concatenate([steps[:, at], -steps[:, at]])
            above, below = np.split(self.shapes.at(self.inputs, self.count, ends, terms), 2)
            width = np.subtract(*np.split(ends[:, at], 2))
            changes = (above - below) * self._roots
            changes[~np.isfinite(changes)] = 0.0
            slopes[:, at] = (fit.coefficients[:, None, terms] @ changes)[:, 0] / width[:, None]
            relative = (np.abs(changes).max(axis=2) / fit.peaks[:, terms]).max(axis=1)
            better[:, at] = steps[:, at] * np.clip(2 * _RELATIVE_CHANGE / relative, 1e-3, 10)
        size = np.abs(values)
        return slopes, np.maximum(np.minimum(better, np.maximum(size / 1e4, steps)), 1e-14 * size)

    def beside_terms(self, slopes: Floats, fit: Projected) -> Floats:
        """What of the slopes the linear coefficients cannot mimic: Kaufman's Jacobian."""
        slopes = self._beside_others(slopes)
        return slopes - slopes @ fit.directions.mT @ fit.directions


def _orthonormal(columns: Floats) -> Floats:
    """Rows that span these columns."""
    peaks = np.abs(columns).max(axis=0, initial=0)
    columns = columns[:, peaks > 0] / peaks[peaks > 0]
    if not columns.size:
        beside: Floats = columns.T
        return beside
    left, sigma, _ = np.linalg.svd(columns, full_matrices=False)
    return np.ascontiguousarray(left[:, sigma > 1e-12 * sigma[0]].T)
