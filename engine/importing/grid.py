"""What every file format is turned into: named columns of cells, in blocks of rows."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

import numpy as np

from ridgelab.engine.arrays import Indices
from ridgelab.engine.importing.cells import Cell


class Row(NamedTuple):
    line: int
    """Its place in the file, from 0."""
    cells: Sequence[Cell]


class Batch(NamedTuple):
    lines: Indices
    columns: Sequence[Sequence[Cell] | np.ndarray]
    """An array where a library has parsed the cells already."""
    skipped: Sequence[Row] = ()


Block: TypeAlias = Callable[[str, Collection[int]], Batch]
"""Reads some rows, given the decimal mark to expect and the columns to leave unparsed."""


@dataclass(frozen=True)
class Grid:
    names: list[str]
    """Empty where a column has none."""
    line_count: int
    blocks: list[Block]
    notes: list[str] = field(default_factory=list)
    separator: str | None = None
    typed: bool = False
    """Whether the blocks' arrays are the file's own numbers, whatever the decimal mark."""
    first_column: int = 0
    """How many empty columns of a sheet come before the first of `names`."""


def batch_of(rows: Sequence[Row], width: int, skipped: Sequence[Row]) -> Batch:
    columns = list(zip_longest(*(row.cells[:width] for row in rows), fillvalue=""))
    columns += [("",) * len(rows)] * (width - len(columns))
    return Batch(np.array([row.line for row in rows], np.intp), columns, skipped)
