"""The rows as points on the main plot. On some plots their places depend on the model."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Selector
from ridgelab.engine.design.design import Design
from ridgelab.engine.model.model import Model
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.cloud import MOST_POINTS, Cloud
from ridgelab.engine.views.ranges import NO_LINE, Polyline, strokes
from ridgelab.engine.views.section import held_at

_MOST_ERROR_BARS = 1_000
_MOST_HELD_OUT = 2_000
_MOST_MOVING = 4_000
_MOST_CELLS_MOVING = 1_500_000
_GOLDEN, _SILVER = 0.6180339887, 0.4142135624


@dataclass(frozen=True, eq=False)
class Points:
    fitted: Cloud
    groups: tuple[Cloud, ...]
    """The fitted points again, by level or by class, where those have colours of their own."""
    held_out: Cloud
    excluded: Cloud
    error_bars: Polyline
    """± σ about each fitted point."""


@dataclass(frozen=True, eq=False)
class _Subset:
    """All that the model does not change about some rows' points."""

    rows: Selector
    x: Floats
    y: Floats
    groups: tuple[Indices, ...]
    sigma: Floats | None


@dataclass(frozen=True, eq=False)
class PlottedRows:
    design: Design
    x_axis: Axis
    y_axis: Axis
    predicted: bool = False
    """Whether x is the prediction."""
    adjusted_to: Mapping[str, float] = field(default_factory=dict)
    """Each y is moved by as much as the model says these values of the inputs would move it."""
    grouped_by: Axis | None = None
    group_values: tuple[float, ...] = ()
    scatter: tuple[float, float] = (0.0, 0.0)
    """How far to spread points that would otherwise lie in a row, across and up."""

    @property
    def moves(self) -> bool:
        return self.predicted or bool(self.adjusted_to)

    @property
    def sampled(self) -> bool:
        """Whether `quickly` leaves some fitted rows out."""
        return self.moves and self.design.partition.count > self._most_moving

    def quickly(self, model: Model) -> Points:
        """In a time that does not grow with the table."""
        if not self.moves:
            return self._still
        with np.errstate(all="ignore"):
            shifts = [
                (subset, model.at(basis) if self.predicted else basis @ model.curve)
                for subset, basis in self._sample
            ]
        return self._points(shifts)

    def in_full(self, model: Model, task: Task) -> Points:
        if not self.sampled:
            return self.quickly(model)
        if (points := self._last_in_full.get(model)) is None:
            shifted = [(part, self._shift(model, part, task)) for part in self._whole]
            points = self._points(shifted)
            self._last_in_full.clear()
            self._last_in_full[model] = points
        return points

    def _shift(self, model: Model, subset: _Subset, task: Task) -> Floats:
        """These rows' predictions, or what adjusting takes off their y."""
        inputs, count = self.design.table.inputs(self.design.inputs, subset.rows), len(subset.y)
        own = model.predict(inputs, count, task)
        if self.predicted:
            return own
        return own - model.predict({**inputs, **held_at(self.adjusted_to, count)}, count, task)

    @functools.cached_property
    def _last_in_full(self) -> dict[Model, Points]:
        """A pan draws the same model again, and need not read the rows for it."""
        return {}

    @property
    def _most_moving(self) -> int:
        return min(_MOST_MOVING, _MOST_CELLS_MOVING // self.design.basis.size)

    @functools.cached_property
    def _still(self) -> Points:
        return self._points([(subset, np.empty(0)) for subset in self._whole])

    @functools.cached_property
    def _whole(self) -> list[_Subset]:
        return [self._subset(self.design.partition.fitted), *self._unfitted(MOST_POINTS)]

    @functools.cached_property
    def _sample(self) -> list[tuple[_Subset, Floats]]:
        """With the matrix that turns a curve into their `_shift`."""
        design, most = self.design, self._most_moving
        fitted = _at_most(np.arange(design.table.row_count)[design.partition.fitted], most)
        sample = []
        for subset in (self._subset(fitted), *self._unfitted(most)):
            inputs, count = design.table.inputs(design.inputs, subset.rows), len(subset.y)
            basis = design.basis.at(inputs, count)
            if not self.predicted:
                with np.errstate(all="ignore"):
                    basis -= design.basis.at({**inputs, **held_at(self.adjusted_to, count)}, count)
            sample.append((subset, basis))
        return sample

    def _unfitted(self, most: int) -> list[_Subset]:
        parts, excluded = self.design.partition, self.design.table.excluded
        held_out = _at_most(
            np.concatenate([parts.validation, parts.test]), min(most, _MOST_HELD_OUT)
        )
        by_hand = _at_most(np.flatnonzero([] if excluded is None else excluded), most)
        return [self._subset(held_out), self._subset(by_hand)]

    def _subset(self, rows: Selector) -> _Subset:
        table, weights = self.design.table, self.design.row_weights
        y = self.y_axis.values(table, rows)
        x = y if self.predicted else self.x_axis.place(self.x_axis.values(table, rows))
        if any(self.scatter):
            numbers = np.arange(table.row_count)[rows]
            x = x + (numbers * _GOLDEN % 1 - 0.5) * self.scatter[0]
            y = y + (numbers * _SILVER % 1 - 0.5) * self.scatter[1]
        groups: tuple[Indices, ...] = ()
        if self.grouped_by:
            values = self.grouped_by.values(table, rows)
            groups = tuple(np.flatnonzero(values == value) for value in self.group_values)
        sigma = None
        about_target = self.y_axis.expression is self.design.target
        known = weights and weights.kind is Weighting.SIGMA and about_target
        if weights and known and len(y) <= _MOST_ERROR_BARS:
            sigma = weights.given(table.inputs(weights.columns, rows), len(y))
        return _Subset(rows, x, y, groups, sigma)

    def _points(self, shifted: list[tuple[_Subset, Floats]]) -> Points:
        clouds, heights = [], []
        for subset, shift in shifted:
            x = self.x_axis.place(shift) if self.predicted else subset.x
            heights.append(subset.y - shift if self.adjusted_to else subset.y)
            rows = None if isinstance(subset.rows, slice) else subset.rows
            clouds.append(Cloud(x, self.y_axis.place(heights[-1]), rows))
        (fitted, held_out, excluded), own = clouds, shifted[0][0]
        bars = NO_LINE
        if own.sigma is not None:
            ends = self.y_axis.place(heights[0][:, None] + np.outer(own.sigma, [-1, 1]))
            bars = strokes(np.column_stack([fitted.x, fitted.x]), ends)
        return Points(fitted, tuple(map(fitted.part, own.groups)), held_out, excluded, bars)


def _at_most(rows: Indices, most: int) -> Indices:
    """Evenly spaced. The step is odd so that alternating rows both count."""
    return rows if len(rows) <= most else rows[:: (len(rows) // most + 1) | 1]
