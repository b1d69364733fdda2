"""How a column's cells are written in the user's file, for exports that must read them there."""

import contextlib
from dataclasses import dataclass

from ridgelab.engine.tables.read_options import COMMA, MINUTES, ReadOptions
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Column, Table

_MINUS_SIGNS = {"(", "−", "–"}


@dataclass(frozen=True)
class CellStyle:
    marks: tuple[str, ...]
    """Units, flags and odd spaces that stand beside the digits, the longest first."""
    minus_signs: tuple[str, ...]
    """Other than the hyphen."""
    decimal_comma: bool
    minutes_first: bool
    """Whether 12:30 is twelve and a half minutes."""
    missing: tuple[float, ...]
    """The numbers that stand for a missing value."""

    @classmethod
    def of(cls, column: Column, table: Table) -> "CellStyle":
        options = table.origin.options if isinstance(table.origin, Source) else ReadOptions()
        setting = dict(options.found).get(column.name)
        marks = {*column.affixes, *([] if column.clock else [column.unit])} - {""}
        signs = marks & _MINUS_SIGNS
        marks = (marks - signs) | ({")"} if "(" in signs else set())
        missing = []
        for code in options.missing:
            with contextlib.suppress(ValueError):  # A word is no number in any export.
                missing.append(float(code.replace(",", ".").replace("−", "-").rstrip("%")))
        if column.scale != 1:
            missing += [round(code * column.scale, 13) for code in missing]
        return cls(
            tuple(sorted(marks, key=lambda mark: (-len(mark), mark))),
            tuple(sorted(signs)),
            setting == COMMA,
            setting == MINUTES,
            tuple(code for code in missing if abs(code) < float("inf")),
        )
