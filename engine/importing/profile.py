"""Which columns hold values, so that a row can be judged as data or not."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ridgelab.engine.importing.cells import VALUES, Cell, Sort, sort_of, text_of
from ridgelab.engine.importing.grid import Row
from ridgelab.engine.wording import counted

_PROFILED_ROWS = 60


class Match(NamedTuple):
    """How many of a row's cells in the value columns are such values, and how many are not."""

    fits: int
    misfits: int


class Profile:
    def __init__(self, rows: Sequence[Row]) -> None:
        # Titles and settings come first, so the later rows are the better witnesses.
        sorted_rows = ([sort_of(cell) for cell in row.cells] for row in rows[-_PROFILED_ROWS:])
        valued = [sorts for sorts in sorted_rows if any(sort in VALUES for sort in sorts)]
        valued = valued[len(valued) // 3 :]
        self.width = usual([len(sorts) for sorts in valued] or [len(row.cells) for row in rows])
        self.sorts: dict[int, Sort] = {}
        """Number or date, for each column of values."""
        self.used = 0
        """How many columns hold anything."""
        for place, sorts in enumerate(zip_longest(*valued, fillvalue=Sort.EMPTY)):
            numbers, dates, words = map(sorts.count, (*VALUES, Sort.WORD))
            self.used += 2 * sorts.count(Sort.EMPTY) < len(sorts)
            if numbers + dates >= max(words, 1) and place < self.width:
                self.sorts[place] = Sort.NUMBER if numbers >= dates else Sort.DATE

    def match(self, cells: Sequence[Cell]) -> Match:
        fits = misfits = 0
        for place, wanted in self.sorts.items():
            sort = sort_of(cells[place]) if place < len(cells) else Sort.EMPTY
            fits += sort is wanted
            misfits += sort not in (wanted, Sort.EMPTY, Sort.MISSING)
        return Match(fits, misfits)


def usual(widths: Sequence[int]) -> int:
    """The commonest width; of equally common ones, the latest."""
    return Counter(reversed(widths)).most_common(1)[0][0] if widths else 0


def filled(cells: Sequence[Cell]) -> list[str]:
    return [text for cell in cells if (text := text_of(cell))]


def clipped(text: str) -> str:
    text = " ".join(text[:200].split())
    return text if len(text) <= 40 else text[:39] + "…"


def skipped_note(rows: Sequence[Row], where: str) -> list[str]:
    """Says which lines were not taken as data."""
    if not (rows := [row for row in rows if filled(row.cells)]):
        return []
    start = clipped(", ".join(filled(rows[0].cells)))
    which = f"{'from ' if len(rows) > 1 else ''}line {rows[0].line + 1:,}, “{start}”"
    return [f"Skipped {counted(len(rows), 'line')} {where} ({which})."]
