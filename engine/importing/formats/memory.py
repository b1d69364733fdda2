"""Columns that are in memory already."""

from collections.abc import Collection, Sequence

import numpy as np

from ridgelab.engine.importing.formats.grid import Grid, RowBlock
from ridgelab.engine.importing.shapes import Cell
from ridgelab.engine.tables.table import Column, Kind, Table

_BLOCK_ROWS = 50_000


class MemoryGrid(Grid):
    def __init__(self, table: Table) -> None:
        self._table, self.names, count = table, list(table.by_name), table.row_count
        self.blocks = [range(count)[at : at + _BLOCK_ROWS] for at in range(0, count, _BLOCK_ROWS)]

    def parsed(self, block: int, width: int, mark: str, unparsed: Collection[int]) -> RowBlock:
        span = self.blocks[block]
        columns = self._table.part(slice(span.start, span.stop)).columns
        cells = [_cells(column, place in unparsed) for place, column in enumerate(columns)]
        return RowBlock(np.arange(span.start, span.stop), cells)


def _cells(column: Column, unparsed: bool) -> Sequence[Cell] | np.ndarray:
    if column.kind is Kind.NUMBER and not (column.clock or unparsed):
        return column.values
    return list(map(column.describe, column.values.tolist()))
