"""A section through the model: its curve along one axis, with the other inputs held still."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs, thinned
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.ranges import Span, span_of, widened
from ridgelab.engine.wording import listed, short

MOST_LEVELS_DRAWN = 7
BEYOND = 0.12
"""How far the curve continues past the data, as a share of the data's range."""
_POINTS_BEYOND = 24


def typical_values(design: Design) -> dict[str, float]:
    """Each input's median, or a category's commonest level."""
    typical = {}
    rows = design.partition.fitted
    if not isinstance(rows, slice):
        rows = rows[:: (len(rows) // 2000) | 1]
    for name, values in design.table.inputs(design.inputs, rows).items():
        sample = np.sort(thinned(values, 2000))
        if name in design.categories:
            levels, counts = np.unique(sample, return_counts=True)
            typical[name] = float(levels[counts.argmax()])
        else:
            typical[name] = float(sample[len(sample) // 2])
    return typical


def held_at(values: Mapping[str, float], count: int) -> dict[str, Floats]:
    return {name: np.full(count, value) for name, value in values.items()}


def describe_value(design: Design, name: str, value: float) -> str:
    column = design.table.by_name[name]
    plain = column.kind is Kind.NUMBER and name not in design.categories and value % 1
    return short(value) if plain else column.describe(value)


@dataclass(frozen=True, eq=False)
class Section:
    axis: Axis
    x: Floats
    inside: slice
    """The part of `x` that lies within the fitted rows' range."""
    span: Span
    inputs: tuple[Inputs, ...]
    basis: Floats
    """For each line, the basis at each x."""
    split_by: str | None
    levels: tuple[float, ...]
    """With `split_by`, the level that each line stands for."""
    caption: str


def build_section(
    design: Design,
    axis: Axis,
    held: Mapping[str, float] | None = None,
    resolution: int = 240,
    by_level: bool = True,
) -> Section:
    held = dict(typical_values(design) if held is None else held)
    along = axis.values(design.table, design.partition.fitted)
    discrete = axis.column is not None and (
        axis.column.kind is Kind.TEXT or axis.column.name in design.categories
    )
    if discrete:
        x = np.unique(along[np.isfinite(along)])
        moving, inside = {axis.columns[0]: x}, slice(0, len(x))
    else:
        moving, x = _path(design, axis, along, held, resolution)
        inside = slice(_POINTS_BEYOND, len(x) - _POINTS_BEYOND)
    split_by, levels = _levels(design, axis) if by_level else (None, ())
    base = held_at(held, len(x)) | moving
    inputs = [base | held_at({split_by: level}, len(x)) for level in levels if split_by] or [base]
    still = [name for name in design.inputs if name not in moving and name != split_by]
    return Section(
        axis,
        x,
        inside,
        span_of(along),
        tuple(inputs),
        np.stack([design.basis.at(line, len(x)) for line in inputs]),
        split_by,
        levels,
        _caption(design, axis, {name: held[name] for name in still}),
    )


def _levels(design: Design, axis: Axis) -> tuple[str | None, tuple[float, ...]]:
    for name in design.categories:
        if name not in axis.columns:
            levels = np.unique(design.table.by_name[name].values[design.partition.fitted])
            if len(levels) <= MOST_LEVELS_DRAWN:
                return name, tuple(levels.tolist())
    return None, ()


def _grid(values: Floats, resolution: int) -> Floats:
    """Even steps over the range and beyond, with more where the rows crowd together."""
    low, high = span = span_of(values)
    before, after = widened(span, BEYOND)
    crowd = thinned(np.sort(thinned(values, 2000)), resolution // 2)
    crowd = crowd[np.isfinite(crowd)]
    crowd = crowd[1:][np.diff(crowd / 2) < (high / 2 - low / 2) / resolution]
    inside = np.concatenate([np.linspace(low, high, resolution), crowd])
    return np.concatenate(
        [
            np.linspace(before, low, _POINTS_BEYOND, endpoint=False),
            np.unique(inside),
            np.linspace(high, after, _POINTS_BEYOND + 1)[1:],
        ]
    )


def _path(
    design: Design, axis: Axis, along: Floats, held: Mapping[str, float], resolution: int
) -> tuple[dict[str, Floats], Floats]:
    """Values for the axis's columns that sweep it from end to end, and the axis's own values."""
    if axis.expression is None:
        return {}, _grid(along, resolution)
    columns = design.table.inputs(axis.columns, design.partition.fitted)
    if len(columns) == 1:
        moving = {name: _grid(values, resolution) for name, values in columns.items()}
    else:
        # From the row where the term is lowest, through the typical row, to its highest.
        time = _grid(np.array([-1.0, 1.0]), resolution)
        ends = np.where(time < 0, along.argmin(), along.argmax())
        moving = {
            name: held[name] + np.abs(time) * (values[ends] - held[name])
            for name, values in columns.items()
        }
    return moving, evaluate(axis.expression, moving, len(moving[axis.columns[0]]))


def held_caption(design: Design, still: Mapping[str, float]) -> str:
    names = list(still)
    values = [f"{name} = {describe_value(design, name, still[name])}" for name in names[:2]]
    return f"Held at typical values: {listed(values + names[2:], 2)}." if still else ""


def _caption(design: Design, axis: Axis, still: Mapping[str, float]) -> str:
    together = len(axis.columns) > 1 and design.features != (axis.expression,)
    moving = f"Along the curve, {listed(axis.columns)} move together. " if together else ""
    return (moving + held_caption(design, still)).strip()
