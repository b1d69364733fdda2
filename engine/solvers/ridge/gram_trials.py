"""Trials for a model of many terms, from the normal equations.

A fold's Gram matrix is the whole one less the fold's own. That is many times cheaper than
factoring each fold, and needs no full rank; but it cannot see a σ far below the largest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.scaling import divisors_for
from ridgelab.engine.design.summary import Factor, joint_extents
from ridgelab.engine.features.expression import is_condition, parts_of
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.trials import Trial

# These two are shares of the largest σ². From the second up, errors keep seven digits.
_ROUNDING, _TRUSTED = 1e-13, 1e-9
_VANISHED = 1e-9
_FEWEST_TERMS = 64
_TERMS_WORTH_LANCZOS, _LANCZOS_SPREAD = 500, 20.0


def applies(problem: Problem) -> bool:
    count = int(problem.terms.varies.sum())
    return _FEWEST_TERMS < count < 2 * problem.factor.count and bool(problem.penalties[1:].all())


@dataclass(frozen=True, eq=False)
class _Equations:
    """For one fold's training rows, in units where the penalty is λ·‖θ‖²."""

    gram: Floats
    moments: Floats
    held_terms: Floats
    held_target: Floats
    multipliers: Floats
    """From θ in these units to the coefficients of unit columns."""


class GramFolds:
    def __init__(self, problem: Problem, folds: Sequence[Factor]) -> None:
        self._problem, self._folds, terms = problem, folds, problem.terms
        self._kept = np.flatnonzero(terms.varies)
        self._mixture = terms.mixture[:, self._kept] * (1 / terms.norms[self._kept])
        columns = terms.body @ self._mixture
        self._gram, self._moments = columns.T @ columns, terms.target @ columns
        sigma = problem.spectrum.sigma[int(problem.design.intercept) :]
        self._largest, self._spread = float(sigma.max()) ** 2, float(sigma.max() / sigma.min())

    def trial(self, number: int) -> tuple[Trial, float] | None:
        """With the least λ at which it is exact. None if a far row dominates some term."""
        equations = self._equations(number)
        if equations is None:
            return None
        found = None
        if len(self._kept) > _TERMS_WORTH_LANCZOS and self._spread < _LANCZOS_SPREAD:
            found = _ritz_pairs(equations.gram, equations.moments)
        squares, vectors = found or np.linalg.eigh(equations.gram)
        largest = max(self._largest, squares[-1])
        seen = squares > _ROUNDING * largest
        squares, vectors = squares[seen], vectors[:, seen]
        # A clear gap shows that what was dropped is exactly 0, as for a level that the fold lacks.
        exact = self._spread**-2 > _TRUSTED and squares.min(initial=np.inf) > _TRUSTED * largest
        moves = equations.held_terms @ vectors * (equations.moments @ vectors / squares)
        trial = Trial(np.sqrt(squares), moves.T, equations.held_target)
        return trial, 0.0 if exact else _TRUSTED * largest

    def curve(self, number: int, lam: float) -> Floats | None:
        """The fold's fit to about five digits, without its spectrum."""
        equations, floor = self._equations(number), 1e-11 * self._largest
        if equations is None or (lam < 1e3 * floor and self._spread**-2 < 1e-8):
            return None
        equations.gram.flat[:: len(self._kept) + 1] += max(lam, floor)
        theta = np.linalg.solve(equations.gram, equations.moments)
        body = self._mixture @ (theta * equations.multipliers)
        if not self._problem.design.intercept:
            return np.asarray(body)
        whole, fold = self._problem.factor, self._folds[number]
        curve = np.append(0.0, body)
        sums = [rows.matrix[:, 0] @ rows.residuals(curve) for rows in (whole, fold)]
        curve[0] = (sums[1] - sums[0]) / (whole.weight - fold.weight)
        return curve

    def _equations(self, number: int) -> _Equations | None:
        problem, fold, kept = self._problem, self._folds[number], self._kept
        design, terms, weight = problem.design, problem.terms, problem.weight - fold.weight
        ones, held, target = fold.matrix[:, 0], fold.matrix[:, :-1], fold.matrix[:, -1]
        if design.intercept:
            held = held[:, 1:] - np.outer(ones, terms.basis_means[1:])
            target = target - ones * (problem.factor.target_mean - design.shift)
        held = held @ self._mixture
        removed, removed_target = held, target
        if design.intercept:  # The training rows' means differ a little from those of all the rows.
            sums, target_sum = ones @ held, ones @ target
            removed = np.vstack([held, sums / np.sqrt(weight)])
            removed_target = np.append(target, target_sum / np.sqrt(weight))
            held, target = held + np.outer(ones, sums / weight), target + ones * target_sum / weight
        gram = self._gram - removed.T @ removed
        left = gram.diagonal()
        if not all(_has_levels(problem, index) for index in kept[left < 1e-4]):
            return None
        norms = np.zeros(len(design.terms))
        norms[kept] = terms.norms[kept] * np.sqrt(np.where(left > _VANISHED, left, 0.0))
        extents = joint_extents([*self._folds[:number], *self._folds[number + 1 :]])
        divisors = divisors_for(problem.scales.scaling, design, norms, weight, extents)
        multipliers = (terms.norms * (norms > 0) / divisors / np.sqrt(problem.penalties[1:]))[kept]
        gram *= multipliers
        gram *= multipliers[:, None]
        moments = (self._moments - removed_target @ removed) * multipliers
        return _Equations(gram, moments, held * multipliers, target, multipliers)


def _has_levels(problem: Problem, index: int) -> bool:
    """Whether the term may well be 0 on all of a fold's training rows."""
    term = problem.design.terms[index]
    return not term.standardised or any(is_condition(part) for part in parts_of(term.expression))


def _ritz_pairs(gram: Floats, moments: Floats) -> tuple[Floats, Floats] | None:
    """Lanczos's few directions, which serve this target at every λ as all the eigenvectors would.

    None unless they converge quickly, as they do where the terms are far from dependent.
    """
    most = len(gram) // 4
    basis, tridiagonal = np.zeros((most + 1, len(gram))), np.zeros((most + 1, most + 1))
    basis[0] = moments / (np.linalg.norm(moments) or 1.0)
    for size in range(1, most):
        known, new = basis[:size], gram @ basis[size - 1]
        tridiagonal[size - 1, size - 1] = new @ known[-1]
        for _ in range(2):
            new -= known @ new @ known
        length = tridiagonal[size, size - 1] = np.linalg.norm(new)
        if length < 1e-10 * tridiagonal[0, 0] or not length:
            return None
        basis[size] = new / length
        if size % 10 == 0:
            squares, vectors = np.linalg.eigh(tridiagonal[:size, :size])
            if length * abs(vectors[-1] @ (vectors[0] / squares)) < 1e-11:  # The residual at λ 0.
                return squares, known.T @ vectors
    return None
