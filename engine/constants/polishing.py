"""Levenberg and Marquardt's method, on many starts at once."""

from dataclasses import dataclass, fields

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.constants.projection import Projected, Projection
from ridgelab.engine.task import Task

_FIRST_DAMPING, _MOST_DAMPING = 1e-3, 1e8


@dataclass(frozen=True, eq=False)
class Tries:
    """A row for each."""

    values: Floats
    steps: Floats
    """For central differences."""
    costs: Floats

    @classmethod
    def at(cls, values: Floats, costs: Floats) -> "Tries":
        return cls(values, 1e-7 * np.where(values == 0, 1.0, np.abs(values)), costs)

    def best(self, count: int = 1) -> "Tries":
        order = np.argsort(self.costs, kind="stable")[:count]
        return Tries(self.values[order], self.steps[order], self.costs[order])

    def joined(self, other: "Tries") -> "Tries":
        return Tries(
            np.vstack([self.values, other.values]),
            np.vstack([self.steps, other.steps]),
            np.append(self.costs, other.costs),
        )


def polished(problem: Projection, starts: Tries, tolerance: float, most: int, task: Task) -> Tries:
    """Each start goes on until a full step would remove less than `tolerance` of its cost."""
    values, steps = starts.values.copy(), starts.steps.copy()
    fit = problem.fit(values)
    costs, live = fit.costs.copy(), np.flatnonzero(np.isfinite(fit.costs))
    fit, damping = _rows(fit, live), np.full(len(values), _FIRST_DAMPING)
    for _ in range(most):
        task.check()
        if not len(live):
            break
        slopes, steps[live] = problem.slopes(values[live], fit, steps[live])
        sizes = np.linalg.norm(slopes, axis=2)
        sizes = np.where((sizes > 0) & np.isfinite(sizes), sizes, np.inf)
        jacobian = np.nan_to_num(problem.beside_terms(slopes, fit) / sizes[..., None])
        # Scaled by what is left after projection, since that alone can lower the cost.
        scales = np.maximum(np.linalg.norm(jacobian, axis=2), 1e-6)
        # LAPACK factorises a tall matrix faster than its transpose.
        left, sigma, right = np.linalg.svd((jacobian / scales[..., None]).mT, full_matrices=False)
        along = np.where(sigma > 1e-9, (fit.residuals[:, None] @ left)[:, 0], 0.0)
        promised = np.square(along).sum(axis=1)
        shares = along * sigma / (sigma**2 + damping[live, None])
        moved = values[live] + (shares[:, None] @ right)[:, 0] / scales / sizes
        after = problem.fit(moved)
        # Near the minimum a cost is too flat to confirm the last digits of a step.
        unseen = promised < 1e-11 * fit.costs
        better = after.costs < np.where(unseen, fit.costs * (1 + 1e-11), fit.costs)
        values[live[better]], costs[live[better]] = moved[better], after.costs[better]
        for field in fields(fit):
            getattr(fit, field.name)[better] = getattr(after, field.name)[better]
        damping[live] = np.maximum(damping[live] * np.where(better, 0.1, 6.0), 1e-20)
        going = (promised > tolerance * fit.costs) & (fit.costs > problem.rounding)
        going &= damping[live] < _MOST_DAMPING
        fit, live = _rows(fit, np.flatnonzero(going)), live[going]
    return Tries(values, steps, costs)


def _rows(fit: Projected, rows: Indices) -> Projected:
    if len(rows) == len(fit.costs):
        return fit
    return Projected(*(getattr(fit, field.name)[rows] for field in fields(fit)))
