"""Collects each column's cells from a grid's blocks."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ridgelab.engine.arrays import Floats, Selector
from ridgelab.engine.importing.cells import Sort
from ridgelab.engine.importing.grid import Grid, Row
from ridgelab.engine.importing.readings import EXAMPLES, Group, Stretch, days_of, read_stretch
from ridgelab.engine.task import Task, parallel_map
from ridgelab.engine.wording import exact

_STRETCH = 16_384
"""Few enough cells that no single call keeps the interpreter from the window for long."""


@dataclass(eq=False)
class Gathered:
    """One column, by line of the file, before its kind and style are known."""

    name: str
    values: Floats
    """What a library has parsed. The stretches' values are filled in later."""
    as_text: bool = False
    year_first: bool = False
    stretches: dict[int, list[Stretch]] = field(default_factory=dict)
    parsed: dict[int, tuple[str, int]] = field(default_factory=dict)
    """For each block that a library parsed: NumPy's letter for the type, and how many values."""
    examples: set[str] = field(default_factory=set)
    """A few of the parsed values."""

    @property
    def in_order(self) -> list[Stretch]:
        return [stretch for block in sorted(self.stretches) for stretch in self.stretches[block]]

    @property
    def groups(self) -> list[Group]:
        return [group for stretch in self.in_order for group in stretch.groups]

    def counts(self) -> Counter[Sort]:
        counts: Counter[Sort] = Counter()
        for letter, count in self.parsed.values():
            counts[Sort.DATE if letter == "M" else Sort.NUMBER] += count
        for group in self.groups:
            impossible = group.style.sort is Sort.DATE and not any(group.readable)
            counts[Sort.WORD if impossible else group.style.sort] += group.size
        return counts


class Gatherer:
    def __init__(self, grid: Grid, names: list[str], missing: set[str], task: Task) -> None:
        self._grid, self._missing, self._task = grid, missing, task
        self.columns = [Gathered(name, np.empty(grid.line_count)) for name in names]
        self.kept = np.zeros(grid.line_count, dtype=bool)
        self.skipped: dict[int, Iterable[Row]] = {}

    def read(self, blocks: range, mark: str) -> None:
        texts = [place for place, column in enumerate(self.columns) if column.as_text]
        self._each(dict.fromkeys(blocks, range(len(self.columns))), mark, texts)

    def read_again(self, wanted: Mapping[int, list[int]]) -> None:
        """Some columns of some blocks, this time from the text of their cells."""
        self._each(wanted, ".", {place for places in wanted.values() for place in places})

    def _each(
        self, wanted: Mapping[int, Iterable[int]], mark: str, unparsed: Collection[int]
    ) -> None:
        def work(block: int) -> None:
            self._task.report("Reading rows", block / len(self._grid.blocks))
            batch = self._grid.blocks[block](mark, unparsed)
            lines = batch.lines
            rows = as_selector(lines)
            self.kept[rows], self.skipped[block] = True, batch.skipped
            for place in wanted[block]:
                self._task.check()
                column, cells = self.columns[place], batch.columns[place]
                if isinstance(cells, np.ndarray):
                    values = days_of(cells) if cells.dtype.kind == "M" else cells
                    column.values[rows] = values
                    present = ~np.isnan(values)
                    column.parsed[block] = cells.dtype.kind, int(np.count_nonzero(present))
                    if len(column.examples) < EXAMPLES:
                        column.examples.update(map(exact, np.unique(values[present][:1000])[:9]))
                    continue
                column.parsed.pop(block, None)
                parts = (slice(at, at + _STRETCH) for at in range(0, len(lines), _STRETCH))
                column.stretches[block] = [
                    read_stretch(
                        cells[part], lines[part], self._missing, column.as_text, column.year_first
                    )
                    for part in parts
                ]

        parallel_map(work, wanted, worthwhile=len(wanted) > 2)


def as_selector(lines: np.ndarray) -> Selector:
    """A slice if the ascending `lines` have no gaps, which spares a copy."""
    if len(lines) and lines[-1] - lines[0] == len(lines) - 1:
        return slice(int(lines[0]), int(lines[-1]) + 1)
    return lines
