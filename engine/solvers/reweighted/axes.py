"""Newton's steps for many λ in one batch, along axes in which the penalty is separable.

These use the normal equations, which are safe here: the axes are far from dependent, or the lasso
uses few of them at once, and an error in one step is put right by the next.
"""

import functools

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.design.scaling import Scales
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic

_LEAST_EIGENVALUE = 1e-10
_LEAST_LASSO, _LEAST_LASSO_IF_WIDE = 1e-5, 1e-7
"""As a share of the strongest pull. A weaker lasso may not keep dependent axes apart."""
_LARGEST_PENALTY = 1e150
_MOST_ROUNDS = 200


class Axes:
    @np.errstate(all="ignore")
    def __init__(self, quadratic: Quadratic) -> None:
        self._points, penalty = quadratic.axes, quadratic.penalty
        self._scales, self._terms = quadratic.scales, quadratic.terms
        self.curves = self._points.curve
        theta, weights = self._points.theta, (1 - penalty.l1) * penalty.weights
        self._ridge = np.minimum(np.einsum("ij,j,ij->i", theta, weights, theta), 1e300)
        self._lasso = np.abs(theta) @ (penalty.l1 * penalty.weights)
        self.sparse = bool(self._lasso.any())
        self._values = self._terms.factor.matrix[:, :-1] @ self.curves.T
        self._independent = _far_from_dependent(self._values)
        self.least_lambda = 0.0 if self._independent else self._enough_lasso()
        """Below it these steps cannot be trusted."""

    def _enough_lasso(self) -> float:
        free = self._lasso == 0
        if free.all() or (free.any() and not _far_from_dependent(self._values[:, free])):
            return np.inf
        pulls = np.linalg.norm(self._values[:, ~free], axis=0) * np.linalg.norm(self._terms.target)
        wide = len(free) > self._terms.factor.count
        return (_LEAST_LASSO_IF_WIDE if wide else _LEAST_LASSO) * float(
            (pulls / self._lasso[~free]).max()
        )

    def point(self, places: Floats) -> Point:
        return Point(places @ self._points.theta, places @ self.curves)

    def places_of(self, points: Point, scales: Scales) -> Floats:
        """With the same fitted values, and the same θ at 0. `scales` are those of the points."""
        if not self.sparse:
            return points.curve @ self._from_curve
        thetas = points.theta[:, 1:] * (self._scales.divisors / scales.divisors)
        places = thetas[:, self._points.theta[:, 1:].argmax(axis=1)]
        if self._terms.design.intercept:
            places[:, 0] = points.curve @ self._terms.basis_means
        return places

    @functools.cached_property
    def _from_curve(self) -> Floats:
        along = self._values.T @ self._terms.factor.matrix[:, :-1]
        return np.asarray(np.linalg.solve(self._values.T @ self._values, along).T, float)

    def _strengths(self, lams: Floats) -> tuple[Floats, Floats]:
        return (
            np.minimum(lams[:, None] * self._ridge, _LARGEST_PENALTY),
            np.minimum(lams[:, None] * self._lasso, 1e300),
        )

    def penalties(self, places: Floats, lams: Floats) -> Floats:
        ridge, lasso = self._strengths(lams)
        penalties: Floats = (ridge * places**2 / 2 + lasso * np.abs(places)).sum(axis=1)
        return penalties

    def worth_moving(self, places: Floats, gradients: Floats, lams: Floats) -> Indices:
        """For each fit: the axes in use, then a few of those that pull hardest to come in."""
        bounds = self._strengths(lams)[1]
        urges = np.where((places != 0) | (bounds == 0), np.inf, np.abs(gradients) / bounds)
        used, wanted = np.isinf(urges).sum(axis=1), (urges > 1).sum(axis=1)
        return np.argsort(-urges)[:, : max(np.minimum(wanted, used + used // 4 + 4).max(), 1)]

    def minima(
        self,
        places: Floats,
        gradients: Floats,
        hessians: Floats,
        lams: Floats,
        moving: Indices | None = None,
    ) -> Floats:
        """Of the penalty plus the quadratic with these derivatives at `places`. NaN on failure.

        With `moving`, the Hessians are for those axes alone, and the rest stay at 0.
        """
        parts = places, gradients, *self._strengths(lams)
        if moving is None:
            return self._minima(hessians, *parts)
        found = self._minima(hessians, *(np.take_along_axis(part, moving, 1) for part in parts))
        minima = np.zeros(places.shape)
        np.put_along_axis(minima, moving, found, 1)
        return minima

    def _minima(
        self, hessians: Floats, places: Floats, gradients: Floats, ridge: Floats, lasso: Floats
    ) -> Floats:
        count, size = places.shape
        hessians = np.broadcast_to(hessians, (count, size, size)).copy()
        diagonals = hessians.reshape(count, -1)[:, :: size + 1]
        diagonals *= 1 + (1e-15 if self._independent else _LEAST_EIGENVALUE)
        diagonals += ridge
        gradients = gradients + ridge * places
        try:
            if not lasso.any():
                return places - np.linalg.solve(hessians, gradients[..., None])[..., 0]
            return _by_active_sets(places, gradients, hessians, lasso)
        except np.linalg.LinAlgError:
            return np.full(places.shape, np.nan)


def _far_from_dependent(columns: Floats) -> bool:
    if not 0 < columns.shape[1] <= len(columns):
        return False
    gram = columns.T @ columns
    try:
        np.linalg.cholesky(gram - _LEAST_EIGENVALUE * np.diag(gram.diagonal()))
    except np.linalg.LinAlgError:
        return False
    return bool(np.isfinite(gram).all())


def _by_active_sets(places: Floats, gradients: Floats, hessians: Floats, bounds: Floats) -> Floats:
    """The lasso's active-set method, for all the fits in step. The cost falls at every round.

    Each solves for the coordinates in use, and goes as far as their signs hold. One that arrives
    takes in the coordinates that pull harder than their bound, and ends when there are none.
    """
    minima, fits = np.full(places.shape, np.nan), np.arange(len(places))
    signs, identity = np.sign(places), np.eye(places.shape[1])
    for _ in range(_MOST_ROUNDS):
        active: Mask = (signs != 0) | (bounds == 0)
        system = np.where(active[:, :, None] & active[:, None, :], hessians, identity)
        pulls = np.where(active, -gradients - bounds * signs, 0.0)
        moves = np.linalg.solve(system, pulls[..., None])[..., 0]
        crossing = ((places + moves) * signs < 0) & (bounds > 0)
        reaches = np.where(crossing, -places / moves, 1.0)
        shares = reaches.min(axis=1, keepdims=True)
        dropped = crossing & (reaches == shares)
        places = np.where(dropped, 0.0, places + shares * moves)
        gradients = gradients + shares * (hessians @ moves[..., None])[..., 0]
        arrived = ~crossing.any(axis=1, keepdims=True)
        added = arrived & ~active & (np.abs(gradients) > bounds * (1 + 1e-10))
        signs = np.where(added, -np.sign(gradients), np.where(dropped, 0.0, signs))
        left = (added | dropped).any(axis=1)
        minima[fits[~left]] = places[~left]
        if not left.any():
            break
        fits, places, gradients = fits[left], places[left], gradients[left]
        signs, hessians, bounds = signs[left], hessians[left], bounds[left]
    return minima
