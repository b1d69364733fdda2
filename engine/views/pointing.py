"""What a place on the main plot means in the table."""

import numpy as np

from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.tables.edits import with_cells, with_row
from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.cloud import MOST_POINTS
from ridgelab.engine.views.scene import Scene
from ridgelab.engine.views.section import describe_value

_MOST_CELLS_DESCRIBED = 8


def _cells_at(scene: Scene, x: float, y: float) -> dict[str, float]:
    design, section = scene.design, scene.section
    if scene.fitted.dense:
        raise InputError(f"Points can be edited in tables of up to {MOST_POINTS:,} rows.")
    if scene.y_axis.column:
        cells = {scene.y_axis.column.name: y}
    elif units := design.schema.original_units:
        cells = {units.column: float(units.values(np.array([y]))[0])}
    else:
        raise InputError(f"A point cannot be placed: {scene.y_axis.label} cannot be undone.")
    if section.axis.column:
        nearest = float(section.x[np.nanargmin(np.abs(section.x - x))])
        cells[section.axis.column.name] = x if section.inside.start else nearest
    return cells


def with_point_moved(scene: Scene, table: Table, row: int, x: float, y: float) -> Table:
    """Along a computed axis, such as area, the point moves only up and down."""
    return with_cells(table, row, _cells_at(scene, x, y))


def with_point_added(scene: Scene, table: Table, x: float, y: float) -> Table:
    """The inputs that the plot does not show get the values that the curve has there."""
    design, section = scene.design, scene.section
    at = np.nanargmin(np.abs(section.x - x))
    model_row = design.partition.folds[0][0]
    cells = {name: float(values[at]) for name, values in section.inputs[0].items()}
    for column in design.specification.split.needs(table):
        cells.setdefault(column.name, float(column.values[model_row]))
    for name in design.row_weights.columns if design.row_weights else ():
        cells.setdefault(
            name, float(np.median(design.table.by_name[name].values[design.partition.fitted]))
        )
    return with_row(table, cells | _cells_at(scene, x, y))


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
