"""Turns a ridge problem into independent one-dimensional ones.

Along direction i the cost is (aᵢ − gᵢ)² + λ·aᵢ²/σᵢ², so the minimum is aᵢ = gᵢ·σᵢ²/(σᵢ² + λ).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Indices, Mask, column_norms, triangular_factor

# An ordinary SVD is accurate relative to the largest singular value only.
_ORDINARY_SPREAD = 1e-5
# From this size on Jacobi's method takes seconds, so nine digits must do in place of eleven.
_LARGE, _LARGE_SPREAD = 200, 1e-7
_GRAM_SPREAD = 3e-3


@dataclass(frozen=True, eq=False)
class Spectrum:
    sigma: Floats
    """Infinite for a direction that is not penalised."""
    projections: Floats
    """g: the target along each direction, which is where the unpenalised fit lies."""
    to_curve: Floats
    """Basis coefficients for a unit move along each direction."""
    to_theta: Floats

    def shares(self, lam: float | Floats) -> Floats:
        return surviving_shares(self.sigma, lam)


def surviving_shares(sigma: Floats, lam: float | Floats) -> Floats:
    """σ²/(σ² + λ): how much of each direction survives. Several λ give a row each."""
    with np.errstate(over="ignore"):
        shares: Floats = 1 / (1 + np.asarray(lam)[..., None] / sigma / sigma)
    return shares


def decompose(
    body: Floats, target: Floats, mixture: Any, noise: Floats, penalties: Floats
) -> Spectrum:
    """For ‖body·mixture·θ − target‖² + λ·Σ penalty·θ², where `noise` bounds body's rounding.

    `mixture` may be a sparse array.
    """
    mixture = mixture if isinstance(mixture, np.ndarray) else mixture.tocsr()
    used = np.flatnonzero(abs(mixture).sum(axis=1))
    kept, dependent = _independent_columns(body, used, noise)
    count = len(kept)
    order = np.concatenate([kept, dependent])
    if count == body.shape[1]:
        triangle, target = body[:count], target[:count]
    else:
        reduced = triangular_factor(np.column_stack([body[:, order], target]))[:count]
        triangle, target = reduced[:, :-1], reduced[:, -1]
        triangle[:, count:] *= np.abs(triangle[:, count:]) > noise[dependent]

    def rank(terms: Mask | slice) -> int:
        dense = mixture if isinstance(mixture, np.ndarray) else mixture.toarray()
        return _rank(triangle, dense[order][:, terms], noise[dependent])

    sigma, directions, to_theta = _directions(triangle @ mixture[order], penalties, rank)
    # Going through θ would cancel away the curve's digits, so solve for it on the basis.
    to_curve = np.zeros((body.shape[1], len(sigma)))
    to_curve[dependent] = mixture[dependent] @ to_theta
    to_curve[kept] = np.linalg.solve(
        triangle[:, :count], directions - triangle[:, count:] @ to_curve[dependent]
    )
    return Spectrum(sigma, target @ directions, to_curve, to_theta)


def _independent_columns(body: Floats, used: Indices, noise: Floats) -> tuple[Indices, Indices]:
    """Splits `used` into columns that the rows tell apart, and those that follow from them."""
    alive = used[body[:, used].any(axis=0)]
    scaled = body[:, alive] / noise[alive]
    if not _plainly_independent(scaled):
        from scipy.linalg import qr

        triangle, pivots = qr(scaled, mode="r", pivoting=True)
        alive = np.sort(alive[pivots[: np.count_nonzero(np.abs(triangle.diagonal()) > 1)]])
    return alive, used[:0] if len(alive) == len(used) else np.setdiff1d(used, alive)


def _plainly_independent(scaled: Floats) -> bool:
    rows, columns = scaled.shape
    if rows < columns:
        return False
    square = triangular_factor(scaled) if scaled[columns:].any() else scaled[:columns]
    try:
        return bool(np.abs(np.linalg.inv(square)).max(initial=0) * columns < 1)
    except np.linalg.LinAlgError:
        return False


def _directions(
    terms: Floats, penalties: Floats, rank: Callable[[Mask | slice], int]
) -> tuple[Floats, Floats, Floats]:
    """σ, the orthonormal directions of the fitted values, and the θ that gives each."""
    free = penalties == 0
    root = np.sqrt(np.where(free, 1.0, penalties))
    terms = terms / root
    if not free.any():
        directions, sigma, right = _svd(terms, lambda: rank(~free))
        return sigma, directions, right / sigma / root[:, None]

    free_directions, free_sigma, free_right = _svd(terms[:, free], lambda: rank(free))
    count = len(free_sigma)
    rest = np.linalg.qr(free_directions, mode="complete")[0][:, count:]
    penalised = max(rank(slice(None)) - count, 0)
    directions, sigma, right = _accurate_svd(rest.T @ terms[:, ~free], penalised)
    to_theta = np.zeros((len(free), count + len(sigma)))
    to_theta[free, :count] = free_right / free_sigma
    to_theta[~free, count:] = right / sigma
    # The free terms undo whatever the others add in their directions.
    overlap = free_directions.T @ terms[:, ~free] @ to_theta[~free, count:]
    to_theta[free, count:] = -to_theta[free, :count] @ overlap
    return (
        np.concatenate([np.full(count, np.inf), sigma]),
        np.hstack([free_directions, rest @ directions]),
        to_theta / root[:, None],
    )


def _rank(triangle: Floats, mixture: Floats, noise: Floats) -> int:
    """The number of independent terms, however different their sizes.

    `noise` is that of the triangle's last, dependent columns.
    """
    rows, columns = triangle.shape
    if not rows or not mixture.size:
        return 0
    # Terms with different highest basis columns are independent, whatever rounding suggests.
    certain: int = len(np.unique((mixture[::-1] != 0).argmax(axis=0))) - (columns - rows)
    if certain >= min(rows, mixture.shape[1]):
        return certain
    bound = np.abs(triangle) @ np.abs(mixture) + noise @ np.abs(mixture[rows:]) / (64 * EPSILON)
    across = column_norms(bound)
    down = column_norms((bound / across).T)
    even = triangle @ mixture / across / np.where(down > 0, down, 1.0)[:, None]
    sigma = np.linalg.svd(even, compute_uv=False)
    return max(certain, int(np.count_nonzero(sigma > 64 * EPSILON * max(even.shape))))


def _svd(matrix: Floats, rank: Callable[[], int]) -> tuple[Floats, Floats, Floats]:
    large = min(matrix.shape) >= _LARGE
    if large and (quick := _svd_by_gram(matrix)):
        return quick
    left, sigma, right = np.linalg.svd(matrix, full_matrices=False)
    spread = _LARGE_SPREAD if large else _ORDINARY_SPREAD
    if len(sigma) and sigma[-1] <= spread * sigma[0]:
        count = rank()
        if count and sigma[count - 1] <= spread * sigma[0]:
            return _accurate_svd(matrix, count)
        return left[:, :count], sigma[:count], right[:count].T
    return left, sigma, right.T


def _svd_by_gram(matrix: Floats) -> tuple[Floats, Floats, Floats] | None:
    """Twice as fast, and as good where the singular values are all alike. Otherwise None."""
    if len(matrix) < matrix.shape[1]:
        turned = _svd_by_gram(matrix.T)
        return turned and turned[::-1]
    gram = matrix.T @ matrix
    try:
        # The Frobenius norm bounds the largest eigenvalue, and Cholesky tests the least.
        np.linalg.cholesky(gram - _GRAM_SPREAD**2 * np.linalg.norm(gram) * np.eye(len(gram)))
        squares, right = np.linalg.eigh(gram)
    except np.linalg.LinAlgError:
        return None
    sigma = np.sqrt(squares)
    return (matrix @ right / sigma, sigma, right) if 1e-100 < sigma[0] < 1e100 else None


def _accurate_svd(matrix: Floats, rank: int) -> tuple[Floats, Floats, Floats]:
    """Jacobi's method, which gets tiny singular values right when rows or columns are graded."""
    from scipy.linalg.lapack import dgejsv

    rows, columns = matrix.shape
    if not rank:
        return np.empty((rows, 0)), np.empty(0), np.empty((columns, 0))
    if rows < columns:
        right, sigma, left = _accurate_svd(matrix.T, rank)
        return left, sigma, right
    scaled, left, right, work, _, _ = dgejsv(matrix, joba=2, jobu=0, jobv=0, jobr=0, jobp=0)
    sigma = scaled * (work[0] / work[1])
    count = min(rank, np.count_nonzero(sigma > 1e-305))
    return left[:, :count], sigma[:count], right[:, :count]
