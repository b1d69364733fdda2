"""A section through the model: its curve along one axis, with the other inputs held still."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs, thinned
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.views.axis import Axis, spans_decades
from ridgelab.engine.views.ranges import Span, span_of, widened
from ridgelab.engine.wording import clipped, listed, short

MOST_LEVELS_DRAWN = 7
_LEVEL_WIDTH = 0.7
_POINTS_OUT_OF_VIEW = 16
_REACH = np.geomspace(0.002, 1000, 90)
"""How far a computed axis's columns go past the data, in the data's own ranges."""


def typical_values(design: Design) -> dict[str, float]:
    """Each input's median, or a category's commonest level."""
    typical = {}
    rows = design.partition.fitted
    if not isinstance(rows, slice):
        rows = rows[:: (len(rows) // 2000) | 1]
    for name, values in design.table.inputs(design.inputs, rows).items():
        sample = _sorted_sample(values)
        if not len(sample):  # A filled input may be missing in nearly every row.
            typical[name] = float(np.nanmedian(design.table.by_name[name].values))
        elif name in design.categories:
            levels, counts = np.unique(sample, return_counts=True)
            typical[name] = float(levels[counts.argmax()])
        else:
            typical[name] = float(sample[len(sample) // 2])
    return typical


def _sorted_sample(values: Floats) -> Floats:
    sample = thinned(values, 2000)
    return np.sort(sample[np.isfinite(sample)])


def held_at(values: Mapping[str, float], count: int) -> dict[str, Floats]:
    return {name: np.broadcast_to(float(value), count) for name, value in values.items()}


def describe_value(design: Design, name: str, value: float) -> str:
    column = design.table.by_name[name]
    plain = column.kind is Kind.NUMBER and not column.clock and name not in design.categories
    return short(value) if plain and value % 1 else column.describe(value)


def held_caption(design: Design, still: Mapping[str, float]) -> str:
    names = list(still)
    values = [
        f"{clipped(name, 24)} = {describe_value(design, name, still[name])}" for name in names[:2]
    ]
    return f"Held at typical values: {listed(values + names[2:], 2)}." if still else ""


def is_discrete(design: Design, axis: Axis) -> bool:
    column = axis.column
    return column is not None and (column.kind is Kind.TEXT or column.name in design.categories)


@dataclass(frozen=True, eq=False)
class Section:
    x: Floats
    """Places on the plot."""
    inside: slice
    """The part of `x` that lies within the fitted rows' range."""
    inputs: tuple[Inputs, ...]
    basis: Floats
    """For each line, the basis at each x."""


class Sweep:
    """How the inputs move along an axis. It reads the rows once; a section reads none."""

    def __init__(
        self, design: Design, axis: Axis, held: Mapping[str, float], by_level: bool = False
    ) -> None:
        self.design, self.axis, self.held = design, axis, dict(held)
        along = axis.place(axis.values(design.table, design.partition.fitted))
        self.span, self._sample = span_of(along), _sorted_sample(along)
        self.split_by, self.levels = _levels(design, axis) if by_level else (None, ())
        self.level_width = 0.0
        """Along a category, how wide each level's mark is."""
        self._fixed: tuple[Inputs, Floats, slice] | None = None
        if is_discrete(design, axis):
            self._fixed = self._marks(np.unique(along[np.isfinite(along)]))
        elif axis.expression and not axis.column:
            self._fixed = self._path(along)

    @property
    def still(self) -> dict[str, float]:
        """The inputs that the plot does not show."""
        shown = (*self.axis.columns, self.split_by)
        return {name: value for name, value in self.held.items() if name not in shown}

    def section(self, view: Span, resolution: int = 360) -> Section:
        moving, x, inside = self._fixed or self._across(view, resolution)
        base = held_at(self.held, len(x)) | dict(moving)
        inputs = [base]
        if name := self.split_by:
            inputs = [base | held_at({name: level}, len(x)) for level in self.levels]
        basis = np.stack([self.design.basis.at(line, len(x)) for line in inputs])
        return Section(x, inside, tuple(inputs), basis)

    def _across(self, view: Span, resolution: int) -> tuple[Inputs, Floats, slice]:
        """Even steps, more where the rows crowd together, and a few for a pan to uncover."""
        low, high = view
        crowd = thinned(self._sample[slice(*self._sample.searchsorted(view))], resolution // 3)
        crowd = crowd[1:][np.diff(crowd / 2) < (high / 2 - low / 2) / resolution]
        around = np.linspace(*widened(view, 0.5), 4 * _POINTS_OUT_OF_VIEW)
        around = around[(around < low) | (around > high)]
        x = np.unique(
            np.concatenate([np.linspace(low, high, resolution), crowd, around, self.span])
        )
        first, last = x.searchsorted(self.span).tolist()
        return dict.fromkeys(self.axis.columns, self.axis.value(x)), x, slice(first, last + 1)

    def _marks(self, levels: Floats) -> tuple[Inputs, Floats, slice]:
        """A short stroke at each level: there is nothing between them to draw."""
        self.level_width = _LEVEL_WIDTH * float(np.diff(levels).min() if len(levels) > 1 else 1)
        x = (levels[:, None] + np.array([-0.5, 0.5, np.nan]) * self.level_width).ravel()
        return {self.axis.columns[0]: levels.repeat(3)}, x, slice(0, len(x))

    def _path(self, along: Floats) -> tuple[Inputs, Floats, slice]:
        """Values of a term's columns that sweep it from end to end, and on until it turns."""
        axis, within = self.axis, np.linspace(0, 1, 360)
        assert axis.expression is not None
        time = np.concatenate([-_REACH[::-1], within, 1 + _REACH])
        columns = self.design.table.inputs(axis.columns, self.design.partition.fitted)
        if len(columns) == 1:
            moving = {name: _through(values, time) for name, values in columns.items()}
        else:
            # From the row where the term is lowest, through the typical row, to its highest.
            known = np.where(np.isfinite(along), along, np.mean(self.span))
            ends = np.where(time < 0.5, known.argmin(), known.argmax())
            middles = {
                name: np.nanmedian(thinned(values, 2000)) for name, values in columns.items()
            }
            moving = {
                name: middles[name] + np.abs(2 * time - 1) * (values[ends] - middles[name])
                for name, values in columns.items()
            }
        x = np.array(axis.place(evaluate(axis.expression, moving, len(time))))
        x[np.isinf(x)] = np.nan
        inside = slice(len(_REACH), len(_REACH) + len(within))
        for beyond in (x[inside.start :: -1], x[inside.stop - 1 :]):
            directions = np.sign(np.diff(beyond))
            beyond[1:][~np.logical_and.accumulate(directions == directions[0])] = np.nan
        return moving, x, inside


def _through(values: Floats, time: Floats) -> Floats:
    """From the lowest value at time 0 to the highest at 1."""
    axis = Axis(None, log=spans_decades(values))
    low, high = axis.place(np.array(span_of(values)))
    with np.errstate(over="ignore"):
        return axis.value(low + time * (high - low))


def _levels(design: Design, axis: Axis) -> tuple[str | None, tuple[float, ...]]:
    """A model's only other category gets a line for each level."""
    others = [name for name in design.categories if name not in axis.columns]
    if len(others) != 1:
        return None, ()
    levels = np.unique(design.table.by_name[others[0]].values[design.partition.fitted])
    return (others[0], tuple(levels.tolist())) if len(levels) <= MOST_LEVELS_DRAWN else (None, ())
