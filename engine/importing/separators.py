"""Finds what stands between a text file's cells, and splits lines at it."""

import csv
import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.cells import VALUES, sort_of
from ridgelab.engine.importing.grid import Row
from ridgelab.engine.importing.profile import usual

WHOLE_LINES = "\x1f"
"""The separator of a file with one column."""
_CANDIDATES = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;]*\s*', re.IGNORECASE)
_JUDGED_LINES, _JUDGED_CHARACTERS = 40, 2_000
# A quoted text or a word, with its unit as in "time (s)"; or words with single spaces between.
_WORDS = re.compile(r'"[^"]*"(?!\S)|\S+(?: [(\[][^\s\d$]\S*[)\]](?!\S))?')
_PHRASES = re.compile(r'"[^"]*"(?!\S)|\S+(?: \S+)*')
_LEAD_IN = re.compile(r"\s*(?:#|//|%|\w+:)(?=\s)")


class Splitter:
    def __init__(self, lines: Sequence[str], separator: str | None) -> None:
        """`lines` are the file's first."""
        declared = _DECLARATION.fullmatch(lines[0]) if lines else None
        sample = [line for line in lines if line.strip(' \t\n,;|"')][-_JUDGED_LINES:]
        self.separator = separator or (declared[1] if declared else _choose(sample, lines))
        self._aligned = _Aligned(sample) if self.separator == " " else None

    @property
    def regular(self) -> bool:
        """Whether any CSV parser would split the lines in the same way."""
        return self._aligned is None or self._aligned.pattern is _WORDS

    def rows(self, lines: Sequence[str], start: int) -> list[Row]:
        if self._aligned:
            return [Row(start + i, self._aligned.split(line)) for i, line in enumerate(lines)]
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        rows, done = [], 0
        try:
            for cells in reader:
                if reader.line_num > done + 1:
                    # A quote left open would swallow the rows that follow it.
                    record = lines[done : reader.line_num]
                    next(csv.reader(record, reader.dialect, strict=True))
                if done or start or not _DECLARATION.fullmatch(lines[0]):
                    rows.append(Row(start + done, cells))
                done = reader.line_num
        except csv.Error:
            raise InputError(
                f"Line {start + done + 1:,} has a quote that is never closed, "
                f"or a cell of more than {csv.field_size_limit():,} characters."
            ) from None
        return rows


def _split(line: str, separator: str) -> list[str]:
    line = line[:_JUDGED_CHARACTERS]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _has_value(cells: Sequence[str]) -> bool:
    return any(sort_of(cell) in VALUES for cell in cells)


def _merit(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How many digits become values in rows of the usual width, and how many rows have it."""
    width = usual([len(cells) for cells in rows if len(cells) > 1])
    even = [cells for cells in rows if len(cells) == width or len(cells) > 20]
    values = "".join(cell for cells in even for cell in cells if sort_of(cell) in VALUES)
    return sum(map(values.count, "0123456789")), len(even)


def _choose(sample: Sequence[str], lines: Sequence[str]) -> str:
    text = "".join(sample)
    splits = {mark: [_split(line, mark) for line in sample] for mark in _CANDIDATES if mark in text}
    merits = {mark: _merit(rows) for mark, rows in splits.items()}
    best = max(merits, key=merits.__getitem__, default=WHOLE_LINES)
    digits, even = merits.get(best, (0, 0))
    cut = sum(len(cells) > 1 for cells in splits.get(best, []))
    settled = digits and even >= 0.9 * cut and 2 * cut > len(sample)
    if settled and best == ",":
        settled = _has_names_between_commas(lines, usual(list(map(len, splits[best]))))
    if not settled and (" " in text or "\t" in text):
        spaced = list(map(_Aligned(sample).split, sample))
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


def _has_names_between_commas(lines: Sequence[str], width: int) -> bool:
    """Then the commas under them are not decimal marks, however 2021,45 may look."""
    pairs = pairwise(_split(line, ",") for line in lines[: 2 * _JUDGED_LINES])
    return any(
        len(names) == len(cells) == width
        and _has_value(cells)
        and not _has_value(" ".join(names).split())
        for names, cells in pairs
    )


class _Aligned:
    """Cells with spaces between them. Texts may hold single spaces, and cells may be blank."""

    def __init__(self, sample: Sequence[str]) -> None:
        stretches = groupby(sample, lambda line: _has_value(line[:_JUDGED_CHARACTERS].split()))
        runs = [list(lines) for has_values, lines in stretches if has_values]
        valued = max(reversed(runs), key=lambda run: min(len(run), 3), default=[])

        def evenness(pattern: re.Pattern[str]) -> tuple[int, int]:
            width = usual([len(pattern.findall(line)) for line in valued or sample])
            return (width > 1) * sum(len(pattern.findall(line)) == width for line in sample), width

        padded = any(re.search(r"\S(  |\t| \t)", line.rstrip()) for line in sample)
        self.pattern = max((_WORDS, _PHRASES), key=evenness) if padded else _WORDS
        counts = [len(self.pattern.findall(line)) for line in valued or sample]
        headings = {len(self.pattern.findall(line)) for line in sample if line not in valued}
        self._width = max([usual(counts), *headings.intersection(counts[len(counts) // 2 :])])
        found = ([match.span() for match in self.pattern.finditer(line)] for line in sample)
        columns = zip(*(spans for spans in found if len(spans) == self._width), strict=True)
        spans = [(min(a for a, _ in cells), max(b for _, b in cells)) for cells in columns]
        self._spans = spans if all(a[1] < b[0] for a, b in pairwise(spans)) else []

    def split(self, line: str) -> list[str]:
        lead = _LEAD_IN.match(line)
        if lead and not _has_value((rest := line[lead.end() :]).split()):
            names = self._split(" " * lead.end() + rest)
            if len(names) == self._width and all(names):
                return [f"# {names[0]}", *names[1:]]
        return self._split(line)

    def _split(self, line: str) -> list[str]:
        cells = self.pattern.findall(line)
        if len(cells) != self._width:
            others = (_PHRASES.findall(line), _WORDS.findall(line), self._by_position(line))
            cells = next((other for other in others if len(other) == self._width), cells)
        return [cell.strip('"') for cell in cells] if '"' in line else cells

    def _by_position(self, line: str) -> list[str]:
        cells = [""] * len(self._spans)
        for cell in self.pattern.finditer(line):
            under = [
                i for i, (a, b) in enumerate(self._spans) if cell.start() < b and a < cell.end()
            ]
            if len(under) != 1 or cells[under[0]]:
                return []
            cells[under[0]] = cell[0]
        return cells if any(cells) else []
