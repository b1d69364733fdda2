"""The exact minimum at one λ, for any mix of penalties and however alike the terms are.

Given which θ are not 0, and their signs, the minimum is a linear solve. The method adds the terms
that pull harder than their penalty, and drops those that reach 0; J falls at every step.
"""

import functools

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Indices
from ridgelab.engine.errors import InputError
from ridgelab.engine.task import Task

_LEAST_PIVOT = 1e-3
"""Of Cholesky's factor, for unit columns. Above it the normal equations keep ten digits."""
_TERMS_WORTH_A_DUAL = 100


class ActiveSet:
    """For ½‖terms·θ − target‖² + λ·Σ (½·l2·θ² + l1·|θ|), with unit columns and a unit target."""

    def __init__(self, terms: Floats, target: Floats, l1: Floats, l2: Floats) -> None:
        self.terms, self.target, self.l1, self.l2 = terms, target, l1, l2

    def minimum(self, lam: float, start: Floats, task: Task) -> tuple[Floats, Floats]:
        """θ, and its residuals. Where θ is huge, those cannot be had from θ."""
        theta, free = start.copy(), self.l1 == 0
        signs, bounds = np.sign(theta), lam * self.l1
        refused = np.zeros(len(theta), dtype=bool)
        added, one_by_one = np.empty(0, np.intp), False
        for _ in range(50 * len(theta) + 50):
            task.check()
            active = np.flatnonzero((signs != 0) | free)
            best, residuals = self._solve(active, lam, bounds[active] * signs[active])
            crossing = (best * signs[active] <= 0) & ~free[active]
            if crossing.any():
                here = theta[active]
                with np.errstate(invalid="ignore"):
                    shares = np.nan_to_num(here[crossing] / (here - best)[crossing])
                theta[active] = here + shares.min() * (best - here)
                dropped = active[crossing][shares == shares.min()]
                theta[dropped] = signs[dropped] = 0.0
                if not shares.min() and not signs[added].any():  # Rounding, not a real pull.
                    refused[added] = one_by_one or len(added) == 1
                    one_by_one = True
                continue
            theta[active] = best
            pulls = residuals @ self.terms
            rounding = 64 * EPSILON * (np.abs(residuals) @ self._sizes)
            excess = np.where((signs == 0) & ~free & ~refused, np.abs(pulls) - bounds - rounding, 0)
            if excess.max(initial=0) <= 0:
                return theta, residuals
            # Without a ridge, more terms than rows have no one solution.
            room = len(theta) if self.l2.any() else max(len(self.target) - len(active), 1)
            most = (
                1 if one_by_one else min(room, len(active) // 2 + 4, np.count_nonzero(excess > 0))
            )
            added = np.argsort(-excess, kind="stable")[:most]
            signs[added] = np.sign(pulls[added])
        raise InputError(
            "These terms are too alike for the lasso at this λ. Raise λ, or use ridge."
        )

    @functools.cached_property
    def _sizes(self) -> Floats:
        return np.abs(self.terms)

    @functools.cached_property
    def _gram(self) -> Floats:
        return self.terms.T @ self.terms

    def _solve(self, active: Indices, lam: float, pulls: Floats) -> tuple[Floats, Floats]:
        """θ and the residuals where the active terms' pulls equal ridge·θ + `pulls`."""
        terms, ridge = self.terms[:, active], lam * self.l2[active]
        if not len(active):
            return np.empty(0), self.target
        if len(active) > max(2 * len(terms), _TERMS_WORTH_A_DUAL) and ridge.all():
            spread = terms / ridge
            gram = spread @ terms.T + np.eye(len(terms))
            residuals = np.linalg.solve(gram, self.target + spread @ pulls).astype(float)
            return (residuals @ terms - pulls) / ridge, residuals
        from scipy.linalg.lapack import dpotrf, dpotrs

        wide = self.terms.shape[1] > 2 * len(terms)
        gram = terms.T @ terms if wide else self._gram[active][:, active]
        gram.flat[:: len(active) + 1] += ridge
        factor, failed = dpotrf(gram)
        if not failed and factor.diagonal().min() > _LEAST_PIVOT:
            theta = dpotrs(factor, self.target @ terms - pulls)[0]
            left = (self.target - terms @ theta) @ terms - pulls - ridge * theta
            correction = dpotrs(factor, left)[0]
            if np.abs(correction).max() <= 1e-9 * np.abs(theta).max():
                theta += correction
                return theta, self.target - terms @ theta
        return _by_householder(terms, self.target, ridge, pulls)


def _by_householder(
    terms: Floats, target: Floats, ridge: Floats, pulls: Floats
) -> tuple[Floats, Floats]:
    """Sorted rows and pivoted columns keep even the tiny rows that powers of a year make."""
    from scipy.linalg import qr, solve_triangular

    rows, count = terms.shape
    # With dependent terms the floor gives a huge θ, along which the caller finds the first zero.
    stacked = np.vstack([terms, np.diag(np.maximum(np.sqrt(ridge), 1e-60))])
    order = np.argsort(-np.abs(stacked).max(axis=1), kind="stable")
    orthogonal, triangle, pivots = qr(stacked[order], pivoting=True, check_finite=False)
    along = np.append(target, np.zeros(count))[order] @ orthogonal
    held_back = solve_triangular(triangle[:count], pulls[pivots], trans="T", check_finite=False)
    theta, residuals = np.empty(count), np.empty(rows + count)
    theta[pivots] = solve_triangular(
        triangle[:count], along[:count] - held_back, check_finite=False
    )
    residuals[order] = orthogonal @ np.append(held_back, along[count:])
    return theta, residuals[:rows]
