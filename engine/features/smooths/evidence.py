"""How large each kind of coefficient should be, by marginal likelihood (the evidence).

Coefficient j is drawn with variance σ²·Σₗ sizeₗ·patternₗⱼ, where σ² is the noise's. The sizes come
from the Fellner–Schall update.
"""

import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats

# Noise is taken to be at least this share of the target's variation, so that exact data factorises.
_LEAST_NOISE = 1e-11
_MOST_UPDATES = 40
_SETTLED = 0.02


@dataclass(frozen=True, eq=False)
class Reduced:
    """A centred least-squares problem, in no more rows than it has columns."""

    columns: Floats
    target: Floats
    unexplained: float
    count: int

    @classmethod
    def of(cls, gram: Floats, count: int) -> "Reduced":
        """From the Gram matrix of [1 | columns | target] on `count` rows."""
        centred = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:] / gram[0, 0])
        eigenvalues, vectors = np.linalg.eigh(centred[:-1, :-1])
        kept = eigenvalues > 1e-12 * eigenvalues[-1]
        roots, vectors = np.sqrt(eigenvalues[kept]), vectors[:, kept]
        target, variation = centred[-1, :-1] @ vectors / roots, max(centred[-1, -1], 1e-300)
        unexplained = max(variation - target @ target, 0.0) + _LEAST_NOISE * count * variation
        return cls(roots[:, None] * vectors.T, target, float(unexplained), count)


@dataclass(frozen=True, eq=False)
class Belief:
    """One choice of sizes, and what the rows say under it."""

    patterns: Floats
    sizes: Floats
    evidence: float
    """The log of the marginal likelihood, less that of the mean alone."""
    noise: float
    whitened: Floats
    """L⁻¹·columns, where L·Lᵀ is the target's covariance over σ²."""
    pulls: Floats
    """The coefficients over their variances."""

    @classmethod
    def at(cls, problem: Reduced, patterns: Floats, sizes: Floats) -> "Belief":
        columns, target = problem.columns, problem.target
        spread = columns * np.sqrt(sizes @ patterns)
        covariance = spread @ spread.T
        covariance[np.diag_indices(len(target))] += 1 + 1e-14 * covariance.trace()
        lower = np.linalg.cholesky(covariance)
        inverse = np.linalg.inv(lower)
        whitened, residuals = inverse @ columns, inverse @ target
        left = problem.unexplained + float(residuals @ residuals)
        share, freedom = left / (problem.unexplained + target @ target), max(problem.count - 1, 1)
        evidence = -float(np.log(lower.diagonal()).sum()) - freedom / 2 * math.log(share)
        return cls(patterns, sizes, evidence, left / freedom, whitened, residuals @ whitened)

    @property
    def variances(self) -> Floats:
        return self.sizes @ self.patterns

    @property
    def coefficients(self) -> Floats:
        return self.variances * self.pulls

    @property
    def precisions(self) -> Floats:
        """The squared pull over σ² that each coefficient would have by chance."""
        precisions: Floats = np.einsum("ij,ij->j", self.whitened, self.whitened)
        return precisions

    def surprise(self, patterns: Floats) -> Floats:
        """For other patterns, a z score: how much the rows ask for each to be added."""
        excess = patterns @ (np.square(self.pulls) / self.noise - self.precisions)
        information = np.square(self.whitened.T @ self.whitened)
        variance = 2 * ((patterns @ information) * patterns).sum(axis=1)
        scores: Floats = excess / np.sqrt(variance + 1e-300)
        return scores


def faint_sizes(problem: Reduced, patterns: Floats) -> Floats:
    """The size at which each pattern would take up about a tenth of a degree of freedom."""
    sizes: Floats = 0.1 / np.maximum(patterns @ np.square(problem.columns).sum(axis=0), 1e-100)
    return sizes


def likeliest(problem: Reduced, patterns: Floats, start: Floats | None = None) -> Belief:
    """The sizes with the most evidence. None is less than faint, so a small λ still frees it."""
    least = faint_sizes(problem, patterns)
    best = belief = Belief.at(problem, patterns, 1e4 * least if start is None else start)
    for _ in range(_MOST_UPDATES):
        asked = patterns @ np.square(belief.pulls) / belief.noise
        growth = np.clip(asked / (patterns @ belief.precisions + 1e-300), 1e-2, 1e3)
        last, sizes = belief, np.clip(belief.sizes * growth, least, 1e15 * least)
        belief = Belief.at(problem, patterns, sizes)
        best = max(best, belief, key=lambda each: each.evidence)
        if abs(belief.evidence - last.evidence) < _SETTLED:
            break
    return best
