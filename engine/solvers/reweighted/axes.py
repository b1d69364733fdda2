"""Newton's steps for many λ in one batch, along axes in which the penalty is separable.

These use the normal equations, which are safe here: the axes are far from dependent, and an error
in one step is put right by the next.
"""

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.reweighted.held_rows import BasisRows
from ridgelab.engine.task import Task

_LEAST_EIGENVALUE = 1e-10
_LARGEST_PENALTY = 1e150
_MOST_PIVOTS = 60
_BOLD_PIVOTS = 5
_MOST_PRODUCTS = 1_500_000


class Axes:
    def __init__(self, quadratic: Quadratic) -> None:
        self._points, penalty = quadratic.axes, quadratic.penalty
        self.curves = self._points.curve
        with np.errstate(over="ignore"):
            roots = self._points.theta * np.sqrt((1 - penalty.l1) * penalty.weights)
            self._ridge = np.minimum(np.square(roots).sum(axis=1), 1e300)
        self._lasso = np.abs(self._points.theta) @ (penalty.l1 * penalty.weights)
        self._triangle = quadratic.terms.factor.matrix[:, :-1]
        self._values = self._triangle @ self.curves.T

    @property
    def usable(self) -> bool:
        rows, count = self._values.shape
        if not 0 < count <= rows:
            return False
        gram = self._values.T @ self._values
        try:
            np.linalg.cholesky(gram - _LEAST_EIGENVALUE * np.diag(gram.diagonal()))
        except np.linalg.LinAlgError:
            return False
        return bool(np.isfinite(gram).all())

    def point(self, places: Floats) -> Point:
        return Point(places @ self._points.theta, places @ self.curves)

    def places_near(self, points: Point) -> Floats:
        """With the same fitted values, and the same θ at 0. The points' scaling may be another."""
        along = self._values.T @ self._triangle @ points.curve.T
        places: Floats = np.linalg.solve(self._values.T @ self._values, along).T
        if self._lasso.any():
            alive = np.abs(points.theta[:, 1:]) @ np.abs(self._points.theta[:, 1:]).T > 0
            places *= alive | (self._lasso == 0)
        return places

    def _strengths(self, lams: Floats) -> tuple[Floats, Floats]:
        return (
            np.minimum(lams[:, None] * self._ridge, _LARGEST_PENALTY),
            np.minimum(lams[:, None] * self._lasso, 1e300),
        )

    def penalties(self, places: Floats, lams: Floats) -> Floats:
        ridge, lasso = self._strengths(lams)
        penalties: Floats = (ridge * places**2 / 2 + lasso * np.abs(places)).sum(axis=1)
        return penalties

    def minima(self, places: Floats, gradients: Floats, hessians: Floats, lams: Floats) -> Floats:
        """Of the penalty plus the quadratic with these derivatives at `places`. NaN on failure."""
        ridge, lasso = self._strengths(lams)
        count, size = places.shape
        hessians = np.broadcast_to(hessians, (count, size, size)).copy()
        diagonals = hessians.reshape(count, -1)[:, :: size + 1]
        diagonals *= 1 + 1e-15
        diagonals += ridge
        gradients = gradients + ridge * places
        try:
            if not lasso.any():
                return places - np.linalg.solve(hessians, gradients[..., None])[..., 0]
            return _by_pivoting(places, gradients, hessians, lasso)
        except np.linalg.LinAlgError:
            return np.full(places.shape, np.nan)


def _by_pivoting(places: Floats, gradients: Floats, hessians: Floats, bounds: Floats) -> Floats:
    """Guesses which coordinates are 0 and the signs of the rest, and corrects what comes out wrong.

    Correcting all at once is quick but can cycle, so later rounds correct only the first.
    """
    minima, fits = np.full(places.shape, np.nan), np.arange(len(places))
    signs, identity = np.sign(places), np.eye(places.shape[1])
    for pivots in range(_MOST_PIVOTS):
        active: Mask = (signs != 0) | (bounds == 0)
        dropped = np.where(active, 0.0, -places)
        pulls = -gradients - _times(hessians, dropped) - bounds * signs
        system = np.where(active[:, :, None] & active[:, None, :], hessians, identity)
        moves = np.linalg.solve(system, np.where(active, pulls, dropped)[..., None])[..., 0]
        found, pulls = np.where(active, places + moves, 0.0), -gradients - _times(hessians, moves)
        wrong = np.where(
            active, (found * signs < 0) & (bounds > 0), np.abs(pulls) > bounds * (1 + 1e-11)
        )
        left = wrong.any(axis=1)
        minima[fits[~left]] = found[~left]
        if not left.any():
            break
        if pivots >= _BOLD_PIVOTS:
            wrong &= wrong.cumsum(axis=1) == 1
        signs = np.where(wrong, np.where(active, 0.0, np.sign(pulls)), signs)[left]
        fits, places, gradients = fits[left], places[left], gradients[left]
        hessians, bounds = hessians[left], bounds[left]
    return minima


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]


class AxisSpace:
    """A `Space` for few rows."""

    def __init__(self, axes: Axes, rows: BasisRows, task: Task) -> None:
        self._axes, self._task, self.penalties = axes, task, axes.penalties
        values = self._values = rows.at(axes.curves, task)
        self._products = None
        if len(values) * values.size <= _MOST_PRODUCTS:
            self._products = (values[:, None] * values).reshape(-1, values.shape[1]).T

    def predict(self, places: Floats) -> Floats:
        return places @ self._values

    def proposals(self, places: Floats, slopes: Floats, curvatures: Floats, lams: Floats) -> Floats:
        size = len(self._values)
        if self._products is not None:
            hessians = (curvatures @ self._products).reshape(-1, size, size)
        else:
            hessians = np.array([self._hessian(weights) for weights in curvatures])
        return self._axes.minima(places, slopes @ self._values.T, hessians, lams)

    def _hessian(self, curvatures: Floats) -> Floats:
        self._task.check()
        scaled = self._values * np.sqrt(curvatures)
        return scaled @ scaled.T
