"""A table in memory. Tables never change: an edit makes a new one that shares the rest."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from ridgelab.engine.arrays import Floats, Inputs, Mask, Selector
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.tables.source import Sample, Source
from ridgelab.engine.wording import exact

SECONDS_A_DAY = 86_400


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
    """As written beside the numbers. 12% is read as 12."""
    respellings: tuple[tuple[str, str], ...] = ()
    """Each other spelling in the file, with the level that it was read as."""
    first_cell: tuple[int, int] | None = None
    """The row and column, from 0, of the first value in the file or sheet."""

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
        return exact(value)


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
    by_name: Mapping[str, Column] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "by_name", {column.name: column for column in self.columns})

    @classmethod
    def of(cls, arrays: Mapping[str, ArrayLike], name: str = "Table") -> "Table":
        """A table from arrays of numbers or of text."""
        columns = []
        for title, cells in arrays.items():
            values = np.asarray(cells)
            if values.dtype.kind in "UO":
                levels, codes = np.unique(values, return_inverse=True)
                columns.append(
                    Column(title, codes.astype(float), Kind.TEXT, tuple(map(str, levels)))
                )
            else:
                columns.append(Column(title, np.ascontiguousarray(values, dtype=float)))
        return cls(name, tuple(columns))

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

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
