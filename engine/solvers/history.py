"""The record of a descent. Later steps are kept ever more sparsely, so its size is bounded."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.solvers.point import Point

_STEPS_KEPT_PER_DOUBLING = 64


def _is_kept(steps: Indices) -> Mask:
    _, doublings = np.frexp(steps // (2 * _STEPS_KEPT_PER_DOUBLING))
    kept: Mask = steps % (1 << doublings) == 0
    return kept


@dataclass(frozen=True, eq=False)
class History:
    """Every step up to 128, then 64 for each doubling, and always the latest."""

    steps: Indices
    costs: Floats
    points: Point

    def until(self, step: int) -> "History":
        return self._rows(slice(int(self.steps.searchsorted(step, side="right"))))

    def extended(self, later: "History") -> "History":
        earlier, later = self._rows(_is_kept(self.steps)), later._sparse()
        return History(
            np.concatenate([earlier.steps, later.steps]),
            np.concatenate([earlier.costs, later.costs]),
            Point(
                np.concatenate([earlier.points.theta, later.points.theta]),
                np.concatenate([earlier.points.curve, later.points.curve]),
            ),
        )

    def _sparse(self) -> "History":
        kept = _is_kept(self.steps)
        kept[-1] = True
        return self._rows(kept)

    def _rows(self, rows: slice | Mask) -> "History":
        return History(self.steps[rows], self.costs[rows], self.points[rows])
