"""Collects each column's cells from a table's blocks."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ridgelab.engine.arrays import Floats, Selector
from ridgelab.engine.importing.columns.parsing import (
    EXAMPLES,
    Group,
    ParsedCells,
    decimals_in,
    parse_block,
)
from ridgelab.engine.importing.layout.body import Body
from ridgelab.engine.importing.shapes import Sort
from ridgelab.engine.tables.skipped import SkippedLines
from ridgelab.engine.tables.table import days_of
from ridgelab.engine.task import Task, parallel_map
from ridgelab.engine.wording import exact


@dataclass(eq=False)
class Gathered:
    """One column, by line of the file, before its kind and style are known."""

    name: str
    values: Floats
    """What a library has parsed. The other blocks' values are filled in later."""
    as_text: bool = False
    year_first: bool = False
    texts: dict[int, ParsedCells] = field(default_factory=dict)
    """For each block that came as text."""
    arrays: dict[int, tuple[str, int]] = field(default_factory=dict)
    """For each block that a library parsed: NumPy's letter for the type, and how many values."""
    examples: set[str] = field(default_factory=set)
    """A few of the arrays' values."""
    point_proofs: int = 0
    """How many of the arrays came from cells that can only have a decimal point."""
    with_fractions: set[int] = field(default_factory=set)
    """The blocks whose arrays hold more than whole numbers."""

    @property
    def in_order(self) -> list[ParsedCells]:
        return [self.texts[block] for block in sorted(self.texts)]

    @property
    def groups(self) -> list[Group]:
        return [group for cells in self.in_order for group in cells.groups]

    @property
    def odd_signs(self) -> set[str]:
        return {sign for cells in self.texts.values() for sign in cells.odd_signs}

    def counts(self) -> Counter[Sort]:
        counts: Counter[Sort] = Counter()
        for letter, count in self.arrays.values():
            counts[Sort.DATE if letter == "M" else Sort.NUMBER] += count
        for group in self.groups:
            counts[Sort.WORD if group.is_impossible else group.style.sort] += group.size
        return counts

    def keep_array(self, block: int, rows: Selector, cells: np.ndarray) -> None:
        values = self.values[rows] = days_of(cells) if cells.dtype.kind == "M" else cells
        present = ~np.isnan(values)
        self.arrays[block] = cells.dtype.kind, int(np.count_nonzero(present))
        parts = (values[:100], values) if cells.dtype.kind == "f" and not self.point_proofs else ()
        if any((part > np.floor(part)).any() for part in parts):
            self.with_fractions.add(block)
        if len(self.examples) < EXAMPLES:
            self.examples.update(map(exact, np.unique(values[present][:1000])[:9]))


class Gatherer:
    def __init__(self, body: Body, names: list[str], missing: set[str], task: Task) -> None:
        self._body, self._missing, self._task = body, missing, task
        self.columns = [Gathered(name, np.empty(body.grid.line_count)) for name in names]
        self.kept = np.zeros(body.grid.line_count, dtype=bool)
        # With thousands of columns, even the few rows that come as text are too many to study.
        self._is_vast = len(names) > 50 and len(body.grid.blocks) > 1 and bool(body.grid.separator)
        self.skipped: dict[int, list[SkippedLines]] = {}

    def read(self, blocks: range, mark: str, unparsed: Collection[int] = ()) -> None:
        texts = {place for place, column in enumerate(self.columns) if column.as_text}
        self._each(dict.fromkeys(blocks, range(len(self.columns))), mark, texts.union(unparsed))

    def read_again(self, blocks_by_column: Mapping[int, Iterable[int]]) -> None:
        """Some blocks of some columns, this time from the text of their cells."""
        wanted: dict[int, list[int]] = {}
        for place, blocks in blocks_by_column.items():
            for block in blocks:
                wanted.setdefault(block, []).append(place)
        self._each(wanted, ".", {place for places in wanted.values() for place in places})

    def _each(
        self, wanted: Mapping[int, Iterable[int]], mark: str, unparsed: Collection[int]
    ) -> None:
        def work(number: int) -> None:
            self._task.report("Reading rows", number / len(self._body.grid.blocks))
            block, self.skipped[number] = self._body.block(number, mark, unparsed)
            rows = as_selector(block.lines)
            self.kept[rows] = True
            for place in wanted[number]:
                self._task.check()
                column, cells = self.columns[place], block.columns[place]
                if isinstance(cells, np.ndarray) and cells.dtype.kind not in "OS":
                    column.keep_array(number, rows, cells)
                elif (
                    self._is_vast
                    and place not in unparsed
                    and (values := decimals_in(cells)) is not None
                ):
                    column.keep_array(number, rows, values)
                    column.point_proofs += 1
                elif len(cells):
                    column.arrays.pop(number, None)
                    column.texts[number] = parse_block(
                        cells, block.lines, self._missing, column.as_text, column.year_first
                    )

        parallel_map(work, wanted, worthwhile=len(wanted) > 2)


def as_selector(lines: np.ndarray) -> Selector:
    """A slice if the ascending `lines` have no gaps, which spares a copy."""
    if len(lines) and lines[-1] - lines[0] == len(lines) - 1:
        return slice(int(lines[0]), int(lines[-1]) + 1)
    return lines
