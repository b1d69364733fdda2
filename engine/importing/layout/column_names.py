"""Gives each column its name from the header, which may be shorter than the rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ridgelab.engine.importing.formats.grid import Grid, Row, filled
from ridgelab.engine.importing.layout.pattern import RowPattern
from ridgelab.engine.importing.shapes import Sort, level_of, text_of
from ridgelab.engine.tables.read_options import KEEP, ROW_NAMES
from ridgelab.engine.wording import counted

_NAME_PREFIX = re.compile(r"(?:#+|//|%(?= \w+$)) *(?!of |[# ])(?=\S)")
_LABELS = re.compile(r"(?i)name|label|sample|site|station|sensor|device|city|country|item")
"""Under such a first name, a first column of words is its own."""


def names_in(rows: Sequence[Row], header: int) -> list[str]:
    names = [" ".join(level_of(text_of(cell)).split()) for cell in rows[header].cells]
    if prefix := _NAME_PREFIX.match(names[0]):
        names[0] = names[0][prefix.end() :]
    if header and len(filled(above := rows[header - 1].cells)) > 1:
        # A name in a cell merged over two rows stands in the upper one.
        for place, cell in enumerate(above[: len(names)]):
            names[place] = names[place] or " ".join(text_of(cell).split())
    return names


def widened(
    names: list[str], grid: Grid, data: Sequence[Row], pattern: RowPattern, uneven: str | None
) -> tuple[list[str], list[str]]:
    """The names with empty ones for the columns that have none, and a note if there are any.

    The names are left short where the cells in excess may be parts of others.
    """
    rows = [[*map(text_of, row.cells)] for row in data[:40] if len(row.cells) == pattern.width]
    extra = pattern.width - len(names)
    if extra <= 0 or not any(any(cells[len(names) :]) for cells in rows):
        return names, []
    place = len(names)
    if uneven == ROW_NAMES and extra == 1:
        place = 0
    elif uneven != KEEP:
        stamps = [p for p, sort in pattern.sorts.items() if sort is Sort.CLOCK]
        if extra == 1 and stamps and pattern.sorts.get(stamps[0] - 1) is Sort.DATE:
            place = stamps[0]
        elif extra == 1 and _start_with_row_names(rows, names[0], grid, pattern):
            place = 0
        elif _may_be_split(rows, len(names), grid.separator, pattern) or (
            extra == 1 and _may_be_row_numbers(rows, grid)
        ):
            return names, []
    note = (
        f"The header has {counted(len(names), 'name')} for {counted(pattern.width, 'column')}, "
        f"so column {place + 1:,} is taken to be the first without one."
    )
    if place < len(names):
        note += " With --uneven-rows keep, the names go from the left."
    return [*names[:place], *[""] * extra, *names[place:]], [note]


def _start_with_row_names(
    rows: list[list[str]], first_name: str, grid: Grid, pattern: RowPattern
) -> bool:
    """R writes a first column that has no name, and no separator for one."""
    labels = [cells[0] for cells in rows]
    if len(set(labels)) < len(labels) or not all(cells[-1] for cells in rows):
        return False
    if grid.separator == ",":
        return grid.starts_with_quote and all(map(str.isdigit, labels))
    named = _LABELS.fullmatch(first_name) and 1 in pattern.sorts
    return (grid.starts_with_quote or 0 not in pattern.sorts) and not named


def _may_be_row_numbers(rows: list[list[str]], grid: Grid) -> bool:
    """R numbers its rows from 1, with gaps once they are filtered. Readings can look the same."""
    labels = [cells[0] for cells in rows]
    untitled = len(grid.head) > 1 and grid.head[1].cells[:1] == labels[:1]
    if (
        not untitled
        or grid.separator == ","
        or not all(re.fullmatch("[1-9][0-9]{0,6}", label) for label in labels)
    ):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(labels)}
    return len(set(labels)) == len(labels) and (len(steps) > 1 or labels[:2] == ["1", "2"])


def _may_be_split(
    rows: list[list[str]], named: int, separator: str | None, pattern: RowPattern
) -> bool:
    """Whether a separator inside a cell, as in Smith, John or 2,5, could explain the excess."""
    words = [place not in pattern.sorts for place in range(min(named + 1, pattern.width))]
    if any(left and right for left, right in pairwise(words)):
        return True
    if separator != ",":
        return False
    for place, (before, cells) in enumerate(pairwise(zip(*rows, strict=True)), 1):
        whole = all(re.fullmatch(r"[^.]*\d", text) for text in before)
        if whole and all(re.fullmatch(r"\d*", text) for text in cells):
            padded = any(len(text) > 1 and text.startswith("0") for text in cells)
            money = before[0].startswith(("$", "£", "€")) and len(cells[0]) == 3
            brief = place >= named and max(map(len, cells)) < 3
            # The digits after a separator take any value, where readings keep to a range.
            leading = {text[0] for text in cells if len(text) > 2}
            scattered = place >= named and len(leading) > min(3, len(cells) // 2)
            if padded or money or brief or scattered or pattern.width == 2 * named:
                return True
    return False
