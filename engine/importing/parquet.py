"""Parquet files, through the optional pyarrow."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.capacity import MAX_FILE_BYTES, check_bytes, check_size
from ridgelab.engine.importing.cells import Cell
from ridgelab.engine.importing.grid import Batch, Block, Grid
from ridgelab.engine.task import Task

_BLOCK_ROWS = 50_000


def parquet_grid(file: BinaryIO, task: Task) -> Grid:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError("Parquet needs the pyarrow package: pip install pyarrow") from None
    blocks: list[Block] = []
    start = 0
    try:
        source = pyarrow.parquet.ParquetFile(file)
        names, about = source.schema_arrow.names, source.metadata
        check_size(about.num_rows, len(names))
        groups = map(about.row_group, range(about.num_row_groups))
        check_bytes(sum(g.total_byte_size for g in groups), MAX_FILE_BYTES, "It unpacks to")
        # As dictionaries, texts that repeat are held once.
        source = pyarrow.parquet.ParquetFile(file, read_dictionary=names)
        for batch in source.iter_batches(_BLOCK_ROWS):
            task.report("Unpacking", start / max(about.num_rows, 1))
            blocks.append(partial(_read, batch, start))
            start += batch.num_rows
    except pyarrow.ArrowException as error:
        raise InputError(f"It is not a readable Parquet file: {error}") from error
    return Grid([name.strip() for name in names], start, blocks, typed=True)


def _read(batch: Any, start: int, mark: str, unparsed: Collection[int]) -> Batch:
    columns = [_cells(column, place in unparsed) for place, column in enumerate(batch.columns)]
    return Batch(np.arange(start, start + batch.num_rows), columns)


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


def _texts(column: Any) -> list[str]:
    return ["" if value is None else str(value) for value in column.to_pylist()]
