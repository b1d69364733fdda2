"""Few rows along the axes, where Newton's method fits many λ at once."""

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.solvers.reweighted.axes import Axes
from ridgelab.engine.solvers.reweighted.held_rows import BasisRows
from ridgelab.engine.task import Task

_MOST_PRODUCTS = 400_000
_MOST_AXES_AT_ONCE = 30
_STEPS_THAT_SHARE = 8
_ALIKE = 0.06
_ROWS_COMPARED = 500


class AxisSpace:
    """A `Space`. Use it from one thread."""

    def __init__(self, axes: Axes, rows: BasisRows, task: Task) -> None:
        self._axes, self._task, self.penalties = axes, task, axes.penalties
        values = self._values = rows.at(axes.curves, task)
        count, self._products = len(values), None
        self._picks = axes.sparse and count > max(_MOST_AXES_AT_ONCE, len(rows.y) / 10)
        if count * values.size <= _MOST_PRODUCTS and not self._picks:
            self._products = (values[:, None] * values).reshape(-1, values.shape[1]).T
        self._shared: list[tuple[Floats, Floats]] = []
        self._steps = 0

    def begin_batch(self) -> None:
        self._shared, self._steps = self._shared[-2:], 0

    def predict(self, places: Floats) -> Floats:
        return places @ self._values

    def proposals(self, places: Floats, slopes: Floats, curvatures: Floats, lams: Floats) -> Floats:
        gradients, moving, size = slopes @ self._values.T, None, len(self._values)
        self._steps += 1
        if self._picks:
            moving = self._axes.worth_moving(places, gradients, lams)
            scaled = self._values[moving] * np.sqrt(curvatures)[:, None]
            hessians = scaled @ scaled.mT
        elif self._products is not None:
            hessians = (curvatures @ self._products).reshape(-1, size, size)
        else:
            hessians = np.array([self._hessian(each) for each in curvatures])
        return self._axes.minima(places, gradients, hessians, lams, moving)

    def _hessian(self, curvatures: Floats) -> Floats:
        """A nearby fit's gives the same minimum in a few more steps. A slow fit gets its own."""
        self._task.check()
        sample = curvatures[:: max(len(curvatures) // _ROWS_COMPARED, 1)].copy()
        sharing = self._steps <= _STEPS_THAT_SHARE and len(curvatures) > 10 * len(self._values)
        for other, hessian in reversed(self._shared if sharing else []):
            if np.abs(sample - other).sum() <= _ALIKE * sample.sum():
                return hessian
        scaled = self._values * np.sqrt(curvatures)
        hessian = scaled @ scaled.T
        if sharing:
            self._shared.append((sample, hessian))
        return hessian
