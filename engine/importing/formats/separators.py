"""Finds what stands between a text file's cells, and splits lines at it."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.formats.aligned import JUDGED_CHARACTERS, Aligned
from ridgelab.engine.importing.formats.grid import Row, usual
from ridgelab.engine.importing.shapes import VALUES, has_value, sort_of

WHOLE_LINES = "\x1f"
"""The separator of a file with one column."""
_CANDIDATES = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;]*\s*', re.IGNORECASE)
_JUDGED_LINES = 40


class Splitter:
    def __init__(self, lines: Sequence[str], separator: str | None, no_quotes: bool) -> None:
        """`lines` are the file's first."""
        declared = _DECLARATION.fullmatch(lines[0]) if lines else None
        sample = [line for line in lines if line.strip(' \t\n,;|"')][-_JUDGED_LINES:]
        self.separator = separator or (declared[1] if declared else _choose(sample, lines))
        self.quoting: Literal[0, 3] = csv.QUOTE_NONE if no_quotes else csv.QUOTE_MINIMAL
        self._aligned = Aligned(sample) if self.separator == " " else None

    @property
    def regular(self) -> bool:
        """Whether any CSV parser would split the lines in the same way."""
        return self._aligned is None or self._aligned.by_words

    def rows(self, lines: Sequence[str], start: int) -> list[Row]:
        if self._aligned:
            return [Row(start + i, [*self._aligned.split(line)]) for i, line in enumerate(lines)]
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=True, quoting=self.quoting
        )
        rows, done = [], 0
        try:
            for cells in reader:
                if reader.line_num > done + 1:
                    # A quote left open would swallow the rows that follow it.
                    record = lines[done : reader.line_num]
                    next(csv.reader(record, reader.dialect, strict=True))
                if done or start or not _DECLARATION.fullmatch(lines[0]):
                    rows.append(Row(start + done, [*cells]))
                done = reader.line_num
        except csv.Error:
            raise InputError(
                f"Line {start + done + 1:,} has a quote that is never closed, "
                f"or a cell of more than {csv.field_size_limit():,} characters. "
                "With --no-quotes, a quote is read like any other sign."
            ) from None
        return rows


def _split(line: str, separator: str) -> list[str]:
    line = line[:JUDGED_CHARACTERS]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _merit(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How many digits become values in rows of the usual width, and how many rows have it."""
    width = usual([len(cells) for cells in rows if len(cells) > 1])
    even = [cells for cells in rows if len(cells) == width or len(cells) > 20]
    values = "".join(cell for cells in even for cell in cells if sort_of(cell) in VALUES)
    return sum(map(values.count, "0123456789")), len(even)


def _choose(sample: Sequence[str], lines: Sequence[str]) -> str:
    text = "".join(sample)
    if _are_tabs_between_values(sample):
        return "\t"
    splits = {mark: [_split(line, mark) for line in sample] for mark in _CANDIDATES if mark in text}
    merits = {mark: _merit(rows) for mark, rows in splits.items()}
    best = max(merits, key=merits.__getitem__, default=WHOLE_LINES)
    digits, even = merits.get(best, (0, 0))
    cut = sum(len(cells) > 1 for cells in splits.get(best, []))
    settled = digits and even >= 0.9 * cut and 2 * cut > len(sample)
    if settled and best == ",":
        settled = _has_names_between_commas(lines, usual(list(map(len, splits[best]))))
    if not settled and (" " in text or "\t" in text):
        spaced = list(map(Aligned(sample).split, sample))
        glued = sum(
            any(re.search("[,;|]", cell) and sort_of(cell) not in VALUES for cell in cells)
            for cells in spaced
        )
        if _merit(spaced)[0] > digits and 2 * glued < len(sample):
            best, splits[" "], (digits, even) = " ", spaced, _merit(spaced)
    if not digits and 2 * even <= len(sample):
        return WHOLE_LINES
    if best in ", ":
        # One name over values such as 1,5 or 1 234 or 31 Jan 2024.
        name, *rest = (line.strip() for line in lines if line.strip())
        whole = [
            sort_of(line.strip('"')) in VALUES for line in rest[:_JUDGED_LINES] if best in line
        ]
        alone = best not in name and sort_of(name) not in VALUES
        if alone and whole and whole[0] and 2 * sum(whole) > len(whole):
            return WHOLE_LINES
    return best


def _are_tabs_between_values(sample: Sequence[str]) -> bool:
    """Evenly, in the last lines: a block of settings above them may have any width."""
    rows = [_split(line, "\t") for line in sample[-4:]]
    even = len({len(cells) for cells in rows}) == 1
    return even and all(sum(sort_of(cell) in VALUES for cell in cells) > 1 for cells in rows)


def _has_names_between_commas(lines: Sequence[str], width: int) -> bool:
    """Then the commas under them are not decimal marks, however 2021,45 may look."""
    pairs = pairwise(_split(line, ",") for line in lines[: 2 * _JUDGED_LINES])
    return any(
        len(names) == len(cells) == width
        and has_value(cells)
        and not has_value(" ".join(names).split())
        for names, cells in pairs
    )
