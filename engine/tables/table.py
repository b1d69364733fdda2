"""A table in memory. Tables never change: an edit makes a new one that shares the rest."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs, Mask, Selector
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.tables.ambiguity import AmbiguousColumn, Reading
from ridgelab.engine.tables.frames import Coded, named_columns, plain_column
from ridgelab.engine.tables.skipped import SkippedLines
from ridgelab.engine.tables.source import Sample, Source
from ridgelab.engine.wording import counted, exact

SECONDS_A_DAY = 86_400
USUAL_FIRST_YEAR = 1969


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, days since 1970-01-01, or positions in the sorted `levels`. NaN is missing."""

    name: str
    values: Floats
    kind: Kind = Kind.NUMBER
    levels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What the reader has to say about this column, shown when a model uses it."""
    doubt: str = ""
    """Why the values could be read another way. A column in doubt cannot be used in a model."""
    unit: str = ""
    """As written beside the numbers."""
    respellings: tuple[tuple[str, str], ...] = ()
    """Each other spelling in the file, with the level that it was read as."""
    first_cell: tuple[int, int] | None = None
    """The row and column, from 0, of the first value in the file or sheet."""
    readings: tuple[Reading, ...] = ()
    """The ways to settle the doubt."""
    scale: float = 1.0
    """What the number before the unit was multiplied by: 0.01 where 12% is read as 0.12."""
    clock: bool = False
    """Whether the numbers are the seconds of a duration, or of a time of day since midnight."""
    taken_as_hours: bool = False
    """Whether it has cells such as 10:05, which were read as hours and minutes."""
    text_cells: int = 0
    """How many of the numbers a spreadsheet would hold as text, such as 12 kg."""
    affixes: tuple[str, ...] = ()
    """The units, flags and odd signs that stand beside the numbers in the file."""
    date_formats: tuple[str, ...] = ()
    """How the file writes its dates, for strptime, commonest first."""
    merged_cells: int = 0
    """How many cells took their value from a label above them."""
    years_from: int = USUAL_FIRST_YEAR
    """The first of the hundred years in which its two-digit years lie."""

    @classmethod
    def of(cls, name: str, cells: Any) -> "Column":
        try:
            values = plain_column(name, cells)
        except InputError as error:
            if not hasattr(cells, "iloc"):
                raise
            # A data frame's column of lists is in the way only of a model that names it.
            return cls(name, np.full(len(cells), np.nan), doubt=str(error))
        if isinstance(values, Coded):
            return cls(name, values.codes, Kind.TEXT, values.levels)
        if values.dtype.kind == "M":
            return cls(name, days_of(values), Kind.DATE)
        if values.dtype.kind == "m":
            return cls(name, values / np.timedelta64(1, "s"), unit="s", clock=True)
        return cls(name, np.ascontiguousarray(values, dtype=float))

    def check_settled(self) -> None:
        """For a column that a model is about to use."""
        if self.readings:
            raise AmbiguousColumn(self.doubt, self.name, self.readings)
        if self.doubt:
            raise InputError(self.doubt)

    def spellings(self, value: float) -> list[str]:
        """Every way in which the file writes one level."""
        level = self.describe(value)
        return [level, *(other for other, usual in self.respellings if usual == level)]

    def describe(self, value: float) -> str:
        """One value as it would stand in a cell."""
        if np.isnan(value):
            return ""
        if self.kind is Kind.TEXT:
            return self.levels[int(value)]
        if self.kind is Kind.DATE and abs(value) < 1e7:
            moment = np.datetime64(round(value * SECONDS_A_DAY), "s")
            return str(moment).replace("T", " ").removesuffix(" 00:00:00")
        return clock_text(value) if self.clock and abs(value) < 1e12 else exact(value)


def days_of(moments: np.ndarray) -> Floats:
    """Days since 1970-01-01, with NaN for NaT."""
    days: Floats = (moments - np.datetime64(0, "s")) / np.timedelta64(SECONDS_A_DAY, "s")
    return days


def clock_text(seconds: float) -> str:
    """As h:mm:ss, with any fraction of a second."""
    minutes, microseconds = divmod(round(abs(seconds) * 10**6), 60 * 10**6)
    last = f"{microseconds / 10**6:09.6f}".rstrip("0").removesuffix(".")
    return f"{'-' if seconds < 0 else ''}{minutes // 60}:{minutes % 60:02}:{last}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def match_name(name: str, names: Iterable[str]) -> str | None:
    """`name` itself, or the only one of `names` that differs from it in letter case alone."""
    wanted = _folded(name)
    matches = [candidate for candidate in names if _folded(candidate) == wanted]
    if name in matches:
        return name
    return matches[0] if len(matches) == 1 else None


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    origin: Source | Sample | None = None
    notes: tuple[str, ...] = ()
    excluded: Mask | None = None
    """Rows that the user has taken out of the fit."""
    edited: bool = False
    skipped: tuple[SkippedLines, ...] = ()
    """What stands under the names in the file, and was not taken as data."""
    by_name: Mapping[str, Column] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "by_name", {column.name: column for column in self.columns})

    @classmethod
    def of(cls, data: Any, name: str = "Table") -> "Table":
        """From a data frame, a dict of columns or a 2-D array. Each column keeps its type."""
        columns = tuple(Column.of(*pair) for pair in named_columns(data).items())
        for column in columns:
            if len(column.values) != len(columns[0].values):
                raise InputError(
                    f"“{column.name}” has {counted(len(column.values), 'row')}, "
                    f"but “{columns[0].name}” has {len(columns[0].values):,}."
                )
        return cls(name, columns)

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def rows_read(self) -> int:
        """With the rows of values that the reader skipped, such as totals."""
        return self.row_count + sum(lines.rows for lines in self.skipped)

    def find(self, name: str) -> Column | None:
        match = name if name in self.by_name else match_name(name, self.by_name)
        return None if match is None else self.by_name[match]

    def column(self, name: str) -> Column:
        column = self.find(name)
        if column is None:
            raise InputError(f"There is no column “{name}”. {suggestion(name, self.by_name)}")
        return column

    def part(self, rows: Selector) -> "Table":
        """Some of the rows, as a table of their own."""
        columns = tuple(replace(column, values=column.values[rows]) for column in self.columns)
        excluded = None if self.excluded is None else self.excluded[rows]
        return replace(self, columns=columns, excluded=excluded)

    def inputs(self, names: Iterable[str], rows: Selector = slice(None)) -> Inputs:
        return {name: self.by_name[name].values[rows] for name in names}
