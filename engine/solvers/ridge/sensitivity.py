"""Finds the λ at which rounding decides the curve.

A penalty on unscaled high powers weighs terms that agree in nearly all their digits.
"""

import numpy as np

from ridgelab.engine.arrays import EPSILON
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.spectrum import decompose
from ridgelab.engine.wording import short

_SAFE_SPREAD = 1e8
_MOST_ERROR = 1e-6
"""As a share of the target's spread."""


def is_at_risk(problem: Problem) -> bool:
    weights, sigma = problem.penalties[problem.penalties > 0], problem.spectrum.sigma
    if not np.isfinite(sigma).any():
        return False
    uneven = problem.scales.scaling is Scaling.NONE or weights.max() > _SAFE_SPREAD * weights.min()
    return bool(uneven and sigma[np.isfinite(sigma)].max() > _SAFE_SPREAD * sigma.min())


class Sensitivity:
    """Solves again with each term moved by its rounding error, and compares the fitted values."""

    def __init__(self, problem: Problem) -> None:
        self._problem, terms = problem, problem.terms
        mixture = problem.design.basis.mixture[int(problem.design.intercept) :, terms.varies]
        jitter = 1 + 4 * EPSILON * np.random.default_rng(0).choice([-1, 1], mixture.shape)
        with np.errstate(all="ignore"):
            moved = mixture * jitter / problem.scales.divisors[terms.varies]
            penalties = problem.penalties[1:][terms.varies]
            self._other = decompose(terms.body, terms.target, moved, terms.noise, penalties)

    def check(self, lam: float) -> None:
        problem, other, rows = self._problem, self._other, self._problem.factor
        curve = problem.minimum(lam).curve[int(problem.design.intercept) :]
        gap = problem.terms.body @ (
            curve - other.to_curve @ (other.shares(lam) * other.projections)
        )
        if not np.linalg.norm(gap) <= _MOST_ERROR * rows.spread * np.sqrt(rows.weight):
            raise InputError(
                f"At λ {short(lam, 3)}, rounding would decide this curve: the penalty weighs high "
                "powers of very different sizes. Turn on scaling, lower the degree, or use λ 0."
            )
