"""The second half of J: what it costs to have a large θ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats


@dataclass(frozen=True, eq=False)
class Penalty:
    """(λ/2m)·Σ p·[(1 − r)·θ² + 2r·|θ|]: ridge at r = 0, and the lasso at r = 1."""

    weights: Floats
    """p, for each θ. That of θ₀ is 0."""
    l1: float = 0.0
    """r."""

    @property
    def title(self) -> str:
        return {0.0: "ridge", 1.0: "lasso"}.get(self.l1, "elastic net")

    @property
    def formula(self) -> str:
        p = "" if (self.weights[1:] == 1).all() else "p·"
        if self.l1 == 0:
            return f"(λ/2m)·Σ {p}θ²"
        if self.l1 == 1:
            return f"(λ/m)·Σ {p}|θ|"
        return f"(λ/2m)·Σ {p}[{1 - self.l1:.3g}·θ² + {2 * self.l1:.3g}·|θ|]"

    def value(self, theta: Floats, lam: float, m: float) -> Floats:
        """Several θ give a value each."""
        # Roots first, because λ·p can overflow where the product with θ² does not.
        roots = math.sqrt(lam * (1 - self.l1)) * np.sqrt(self.weights)
        total: Floats = np.square(theta * roots).sum(axis=-1) / 2
        if self.l1:
            total = total + lam * self.l1 * (np.abs(theta) @ self.weights)
        return total / m

    def proximal(self, theta: Floats, step: float) -> Floats:
        """The proximal step of the |θ| part, which stops at exactly 0. `step` is α·λ/m."""
        threshold = step * self.l1 * self.weights
        return theta - np.clip(theta, -threshold, threshold)

    def keeping(self, kept: Sequence[int]) -> "Penalty":
        """For some of the terms."""
        return replace(self, weights=np.append(0.0, self.weights[1:][kept]))
