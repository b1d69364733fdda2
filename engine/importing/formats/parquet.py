"""Parquet files, through the optional pyarrow."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any, BinaryIO

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.capacity import MAX_FILE_BYTES, check_bytes, check_size
from ridgelab.engine.importing.formats.grid import Grid, RowBlock
from ridgelab.engine.importing.shapes import Cell
from ridgelab.engine.tables.table import clock_text
from ridgelab.engine.task import Task

_BLOCK_ROWS = 50_000


class ParquetGrid(Grid):
    def __init__(self, file: BinaryIO, task: Task) -> None:
        try:
            import pyarrow
            import pyarrow.parquet
        except ImportError:
            raise InputError("Parquet needs the pyarrow package: pip install pyarrow") from None
        self._columns: list[Any] = []
        self.blocks = blocks = list[range]()
        try:
            source = pyarrow.parquet.ParquetFile(file)
            names, about = source.schema_arrow.names, source.metadata
            check_size(about.num_rows, len(names))
            groups = map(about.row_group, range(about.num_row_groups))
            check_bytes(sum(g.total_byte_size for g in groups), MAX_FILE_BYTES, "It unpacks to")
            # As dictionaries, texts that repeat are held once.
            source = pyarrow.parquet.ParquetFile(file, read_dictionary=names)
            for part in source.iter_batches(_BLOCK_ROWS):
                task.report("Unpacking", self.line_count / max(about.num_rows, 1))
                self._columns.append(part.columns)
                blocks.append(range(self.line_count, self.line_count + part.num_rows))
        except pyarrow.ArrowException as error:
            raise InputError(f"It is not a readable Parquet file: {error}") from error
        self.names = [name.strip() for name in names]

    def parsed(self, block: int, width: int, mark: str, unparsed: Collection[int]) -> RowBlock:
        cells = [_cells(c, place in unparsed) for place, c in enumerate(self._columns[block])]
        return RowBlock(np.array(self.blocks[block]), cells)


def _cells(column: Any, unparsed: bool) -> Sequence[Cell] | np.ndarray:
    from pyarrow import types

    if types.is_dictionary(column.type):
        levels = [*_texts(column.dictionary), ""]
        return [levels[code] for code in column.indices.cast("int64").fill_null(-1).to_pylist()]
    parsed = (types.is_integer, types.is_floating, types.is_date, types.is_timestamp)
    if unparsed or not any(test(column.type) for test in parsed):
        return _texts(column)
    values: np.ndarray = column.to_numpy(zero_copy_only=False)
    return values


def _text(value: object) -> str:
    return clock_text(value.total_seconds()) if isinstance(value, timedelta) else str(value)


def _texts(column: Any) -> list[str]:
    return ["" if value is None else _text(value) for value in column.to_pylist()]
