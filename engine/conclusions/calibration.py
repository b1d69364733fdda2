"""Which inputs could have given a reading: where the 95% prediction band holds it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.model.inversion import search_grid
from ridgelab.engine.model.model import Model
from ridgelab.engine.task import Task

_HALVINGS = 44
_FAR = 2.0 ** np.arange(-2, 30, 0.25)
"""Past the grid, in ranges of the data. An interval that reaches the last is open."""
_CELLS_A_BATCH = 4_000_000


@dataclass(frozen=True)
class InputInterval:
    low: float | None
    high: float | None
    """None for an open end: the reading does not bound the input on that side."""
    split: bool
    """Whether inputs elsewhere in or near the data, where the curve misses the reading, fit too."""


@dataclass(frozen=True, eq=False)
class Readings:
    """One input for each reading, NaN if none gives it. An open end is infinite."""

    values: Floats
    low: Floats
    high: Floats
    solutions: Indices
    """How many inputs give the reading. One inside the fitted range is preferred."""
    split: Mask


class Calibration:
    """One model along one input, for the mean of `readings` new readings.

    A yes-or-no model has no readings, so its interval is where the curve itself might be there.
    """

    def __init__(
        self,
        model: Model,
        name: str,
        seen: Floats,
        held: Mapping[str, float],
        task: Task,
        readings: int = 1,
    ) -> None:
        """`seen` are the input's fitted values, and `held` the other inputs."""
        self._model, self._name, self._held, self._task = model, name, held, task
        self._seen, self._readings = seen[np.isfinite(seen)], readings
        near = search_grid(self._seen)
        far = (near[-1] - near[0]) * _FAR
        self._x = np.concatenate([near[0] - far[::-1], near, near[-1] + far])
        self._near = slice(len(far), len(far) + len(near))
        self._curve, self._low, self._high = self._at(self._x)

    def intervals(self, goal: float, values: tuple[float, ...]) -> list[InputInterval] | None:
        """Around each of the values that give `goal`. None if the model has no intervals."""
        if self._model.uncertainty is None:
            return None
        low, high, split = self._around(np.full(len(values), goal), np.array(values))
        return [
            InputInterval(None if np.isinf(a) else a, None if np.isinf(b) else b, parted)
            for a, b, parted in zip(low.tolist(), high.tolist(), split.tolist(), strict=True)
        ]

    def of_readings(self, goals: Floats) -> Readings:
        """For a whole file at once."""
        distinct, which = np.unique(goals, return_inverse=True)
        values, low, high = np.full((3, len(distinct)), np.nan)
        counts, split = np.zeros(len(distinct), np.intp), np.zeros(len(distinct), dtype=bool)
        size = _CELLS_A_BATCH // len(self._x)
        for start in range(0, len(distinct), size):
            self._task.report("Solving for each reading", start / len(distinct))
            part = slice(start, start + size)
            values[part], counts[part] = self._solutions(distinct[part])
            found = start + np.flatnonzero(counts[part])
            if self._model.uncertainty:
                low[found], high[found], split[found] = self._around(distinct[found], values[found])
        return Readings(values[which], low[which], high[which], counts[which], split[which])

    def _at(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """The curve and its band's edges."""
        inputs = {name: np.broadcast_to(value, len(x)) for name, value in self._held.items()}
        uncertainty, weights = self._model.uncertainty, None
        if uncertainty and uncertainty.noise.row_weight:
            weights = np.full(len(x), self._readings * uncertainty.noise.row_weight)
        found = self._model.estimate(inputs | {self._name: x}, len(x), self._task, weights)
        band = found.intervals.get("prediction") or found.intervals.get("confidence")
        return found.values, *(band or (found.values, found.values))

    def _solutions(self, goals: Floats) -> tuple[Floats, Indices]:
        x, curve = self._x[self._near], self._curve[self._near]
        below, above = curve < goals[:, None], curve >= goals[:, None]
        which, steps = np.nonzero(below[:, :-1] & above[:, 1:] | above[:, :-1] & below[:, 1:])
        low, high, rising = x[steps], x[steps + 1], below[which, steps]
        for _ in range(_HALVINGS):
            middle = low / 2 + high / 2
            short = (self._at(middle)[0] < goals[which]) == rising
            low, high = np.where(short, middle, low), np.where(short, high, middle)
        # The curve passes the reading at a pole or a jump too, but there the gap does not close.
        gaps = np.abs(self._at(high)[0] - goals[which])
        closed = gaps <= 1e-4 * np.abs(curve[steps + 1] - curve[steps])
        which, high = which[closed], high[closed]
        outside = np.maximum(np.maximum(self._seen.min() - high, high - self._seen.max()), 0)
        order = np.lexsort((high, outside, which))
        first = order[np.unique(which[order], return_index=True)[1]]
        values = np.full(len(goals), np.nan)
        values[which[first]] = high[first]
        return values, np.bincount(which, minlength=len(goals))

    def _around(self, goals: Floats, values: Floats) -> tuple[Floats, Floats, Mask]:
        x, goal = self._x, goals[:, None]
        inside = (self._low <= goal) & (goal <= self._high)
        # Where a term is undefined the band says nothing, so it cannot close the interval.
        outside = (self._low > goal) | (goal > self._high)
        before, after = outside & (x < values[:, None]), outside & (x > values[:, None])
        last = len(x) - 1 - before[:, ::-1].argmax(axis=1)
        first = after.argmax(axis=1)
        low = self._edge(goals, np.minimum(x[np.minimum(last + 1, len(x) - 1)], values), x[last])
        high = self._edge(goals, np.maximum(x[np.maximum(first - 1, 0)], values), x[first])
        low[~before.any(axis=1)], high[~after.any(axis=1)] = -np.inf, np.inf
        return low, high, self._has_stray_piece(goal, inside[:, self._near], low, high)

    def _edge(self, goals: Floats, inner: Floats, outer: Floats) -> Floats:
        for _ in range(_HALVINGS):
            middle = inner / 2 + outer / 2
            _, low, high = self._at(middle)
            out = (low > goals) | (goals > high)
            inner, outer = np.where(out, inner, middle), np.where(out, middle, outer)
        return inner

    def _has_stray_piece(self, goal: Floats, inside: Mask, low: Floats, high: Floats) -> Mask:
        """A piece in which the curve passes the reading is another solution's own interval."""
        x, above = self._x[self._near], self._curve[self._near] >= goal
        elsewhere = inside & ((x < low[:, None]) | (x > high[:, None]))
        split = np.zeros(len(goal), dtype=bool)
        for row in np.flatnonzero(elsewhere.any(axis=1)):
            edges = np.flatnonzero(np.diff(elsewhere[row], prepend=False, append=False))
            pieces = (above[row, max(a - 1, 0) : b + 1] for a, b in edges.reshape(-1, 2))
            split[row] = any(sides.all() or not sides.any() for sides in pieces)
        return split
