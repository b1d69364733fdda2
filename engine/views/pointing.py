"""What a place on the main plot means in the table."""

import numpy as np

from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.features.printing import label
from ridgelab.engine.tables.edits import with_cells, with_row
from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.cloud import MOST_POINTS
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.scene import PlotKind, Scene
from ridgelab.engine.views.section import describe_value, held_at

_MOST_CELLS_DESCRIBED = 8


def _value(axis: Axis, place: float) -> float:
    return float(axis.value(np.array([place]))[0])


def _input_cells(scene: Scene, x: float, y: float) -> dict[str, float]:
    """Those that the place sets. Along a computed axis, such as area, there are none."""
    if scene.design.partition.count > MOST_POINTS:
        raise InputError(f"Points can be edited in tables of up to {MOST_POINTS:,} rows.")
    across, up, sweep = scene.x_axis, scene.y_axis, scene.sweep
    if scene.kind is PlotKind.CLASS_MAP:
        return {across.columns[0]: _value(across, x), up.columns[0]: _value(up, y)}
    if not (sweep and across.column):
        return {}
    name = across.column.name
    return {name: _on_curve(scene, x)[name] if sweep.level_width else _value(across, x)}


def _on_curve(scene: Scene, x: float) -> dict[str, float]:
    """Every input's value at the nearest place on the curve."""
    assert scene.sweep is not None
    section = scene.sweep.section(scene.home.x)
    at = np.nanargmin(np.abs(section.x - x))
    return {name: float(values[at]) for name, values in section.inputs[0].items()}


def _class_cells(design: Design, positive: bool) -> dict[str, float]:
    """The target's cells in some fitted row of this class."""
    rows = np.arange(design.table.row_count)[design.partition.fitted]
    row = rows[(design.fitted.values(design.target) == positive).argmax()]
    return {name: design.table.by_name[name].values[row] for name in columns_of(design.target)}


def _target_cells(scene: Scene, value: float) -> dict[str, float]:
    design = scene.design
    if design.loss.classes:
        return _class_cells(design, value > 0.5)
    if column := scene.y_axis.column:
        return {column.name: value}
    if units := design.schema.original_units:
        return {units.column: float(units.values(np.array([value]))[0])}
    raise InputError(f"A point cannot be placed: {label(design.target)} cannot be undone.")


def with_point_moved(frame: Frame, table: Table, row: int, x: float, y: float) -> Table:
    scene = frame.scene
    cells = _input_cells(scene, x, y)
    if scene.kind is PlotKind.CLASS_MAP:
        return with_cells(table, row, cells)
    value, model = _value(scene.y_axis, y), frame.fit.model
    if adjusted_to := scene.rows.adjusted_to:
        own = {name: table.by_name[name].values[row] for name in scene.design.inputs} | cells
        basis = scene.design.basis
        there, here = (basis.at(held_at(values, 1), 1) for values in (own, own | dict(adjusted_to)))
        value += float((model.at(there) - model.at(here))[0])
    return with_cells(table, row, cells | _target_cells(scene, value))


def with_point_added(scene: Scene, table: Table, x: float, y: float, positive: bool) -> Table:
    """Inputs that are not shown get the curve's values. On a map, `positive` is its class."""
    design = scene.design
    if scene.kind is PlotKind.AGREEMENT:
        raise InputError("To add a point, first choose an input for the x axis.")
    cells = _input_cells(scene, x, y)
    if scene.kind is PlotKind.CLASS_MAP:
        cells |= _class_cells(design, positive)
    else:
        cells = _on_curve(scene, x) | cells | _target_cells(scene, _value(scene.y_axis, y))
    for name in design.row_weights.columns if design.row_weights else ():
        values = design.table.by_name[name].values[design.partition.fitted]
        cells.setdefault(name, float(np.median(values)))
    model_row = design.partition.folds[0][0]
    for column in design.specification.split.needs(table):
        cells.setdefault(column.name, float(column.values[model_row]))
    return with_row(table, cells)


def describe_row(design: Design, row: int) -> str:
    """For a tooltip: the row's number, the cells that the model uses, and its first text cell."""
    table = design.table
    titles = [column.name for column in table.columns if len(column.levels) > table.row_count / 2]
    names = dict.fromkeys([*titles[:1], *columns_of(design.target), *design.inputs])
    cells = [
        f"{name}: {describe_value(design, name, float(table.by_name[name].values[row]))}"
        for name in list(names)[:_MOST_CELLS_DESCRIBED]
    ]
    return "\n".join([f"Row {row + 1:,}", *cells])
