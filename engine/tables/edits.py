"""Edits to a table's rows. Each gives a new table; the source file is never touched."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ridgelab.engine.arrays import Indices
from ridgelab.engine.tables.table import Table


def with_cells(table: Table, row: int, cells: Mapping[str, float]) -> Table:
    columns = []
    for column in table.columns:
        if column.name in cells:
            column = replace(column, values=column.values.copy())
            column.values[row] = cells[column.name]
        columns.append(column)
    return replace(table, columns=tuple(columns), edited=True)


def with_row(table: Table, cells: Mapping[str, float]) -> Table:
    """One more row at the end, missing wherever `cells` is silent."""
    columns = tuple(
        replace(column, values=np.append(column.values, cells.get(column.name, np.nan)))
        for column in table.columns
    )
    excluded = None if table.excluded is None else np.append(table.excluded, False)
    return replace(table, columns=columns, excluded=excluded, edited=True)


def without_rows(table: Table, rows: Indices) -> Table:
    return replace(table.part(np.delete(np.arange(table.row_count), rows)), edited=True)


def with_rows_toggled(table: Table, rows: Indices) -> Table:
    """Restores the rows if all of them are excluded; otherwise excludes them all."""
    excluded = np.zeros(table.row_count, bool) if table.excluded is None else table.excluded.copy()
    excluded[rows] = not excluded[rows].all()
    return replace(table, excluded=excluded if excluded.any() else None, edited=True)
