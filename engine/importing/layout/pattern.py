"""Which columns hold values, so that a row can be judged as data or not."""

from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from ridgelab.engine.importing.formats.grid import Row, usual
from ridgelab.engine.importing.shapes import VALUES, Cell, Sort, sort_of

_PROFILED_ROWS = 60


class Match(NamedTuple):
    """How many of a row's cells in the value columns are such values, and how many are not."""

    fits: int
    misfits: int


class RowPattern:
    def __init__(self, rows: Sequence[Row], spaced: bool) -> None:
        # Titles and settings come first, so the later rows are the better witnesses.
        sorted_rows = ([sort_of(cell) for cell in row.cells] for row in rows[-_PROFILED_ROWS:])
        valued = [sorts for sorts in sorted_rows if any(sort in VALUES for sort in sorts)]
        widths = set(map(len, valued))
        valued = valued[len(valued) // 3 :]
        self.width = usual([len(sorts) for sorts in valued] or [len(row.cells) for row in rows])
        self.sorts: dict[int, Sort] = {}
        """Number, date or time, for each column of values."""
        self.used = 0
        """How many columns hold anything."""
        for place, sorts in enumerate(zip_longest(*valued, fillvalue=Sort.EMPTY)):
            self.used += 2 * sorts.count(Sort.EMPTY) < len(sorts)
            values = sum(map(sorts.count, VALUES))
            if values >= max(sorts.count(Sort.WORD), 1) and place < self.width:
                self.sorts[place] = max(VALUES, key=sorts.count)
        if spaced and (ending := max(self.sorts, default=-1) + 1) in widths:
            # Words that only some rows end in, such as Provisional, are remarks.
            self.width, self.used = min(self.width, ending), min(self.used, ending)

    def match(self, cells: Sequence[Cell], most: int | None = None) -> Match:
        """In the first `most` columns of values, or in all."""
        fits = misfits = 0
        for place, wanted in islice(self.sorts.items(), most):
            sort = sort_of(cells[place]) if place < len(cells) else Sort.EMPTY
            fits += sort is wanted
            misfits += sort not in (wanted, Sort.EMPTY, Sort.MISSING)
        return Match(fits, misfits)
