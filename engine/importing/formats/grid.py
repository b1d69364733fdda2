"""What every format offers: rows of cells, in blocks that any thread can read."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ridgelab.engine.arrays import Indices, Mask
from ridgelab.engine.importing.shapes import Cell, text_of


class Row(NamedTuple):
    line: int
    """Its place in the file, from 0."""
    cells: list[Cell]


class RowBlock(NamedTuple):
    """A run of rows, by column."""

    lines: Indices
    columns: Sequence[Sequence[Cell] | np.ndarray]
    """An array where a library has been at work: of objects or of UTF-8 bytes, for text."""


class Grid:
    """A format gives each block as `rows`, as `parsed` columns, or both ways."""

    blocks: Sequence[range]
    """The lines of each block."""
    head: Sequence[Row] = ()
    """The first rows, among which the names are to be found."""
    names: list[str] | None = None
    """For a format that states them, and holds nothing but the table."""
    notes: Sequence[str] = ()
    separator: str | None = None
    """None unless the file is text."""
    starts_with_quote = False
    """Whether the last row of `head` does."""
    first_column = 0
    """How many empty columns of a sheet come before the first cell of each row."""
    percent_columns: Collection[int] = ()
    """Those that a workbook shows with a percent sign."""

    @property
    def line_count(self) -> int:
        return self.blocks[-1].stop if self.blocks else 0

    def rows(self, block: int) -> list[Row]:
        return []

    def parsed(
        self, block: int, width: int, mark: str, unparsed: Collection[int]
    ) -> RowBlock | None:
        """The rows that are not blank, at a library's speed; None if they need more care.

        `mark` is the decimal mark to expect. The `unparsed` columns stay as they are written.
        """
        return None

    def fill_merged_cells(self, first_line: int) -> Counter[int]:
        """From that line on, copies a merged cell into each of its rows. Counts them by column."""
        return Counter()


def are_empty(cells: Sequence[Cell] | np.ndarray) -> Mask:
    """In a column that a library has parsed."""
    import pandas as pd

    column = np.asarray(cells)
    empty: Mask = column == b"" if column.dtype.kind == "S" else pd.isna(column)
    return empty


def filled(cells: Sequence[Cell]) -> list[str]:
    return [text for cell in cells if (text := text_of(cell))]


def usual(widths: Sequence[int]) -> int:
    """The commonest width; of equally common ones, the latest."""
    return Counter(reversed(widths)).most_common(1)[0][0] if widths else 0
