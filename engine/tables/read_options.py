"""The user's overrides for reading a file."""

from dataclasses import dataclass, field
from typing import Annotated

from ridgelab.engine.errors import InputError
from ridgelab.engine.options import Option

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
POINT, COMMA = DECIMAL_MARKS = ("point", "comma")
MONTH_FIRST, DAY_FIRST, YEAR_FIRST = DATE_ORDERS = ("month-first", "day-first", "year-first")
HOURS, MINUTES = CLOCK_FORMS = ("h:mm", "mm:ss")
KEEP, SKIP, ROW_NAMES = UNEVEN_ROWS = ("keep", "skip", "row-names")
COLUMN_TYPES = ("number", "date", "text", *DECIMAL_MARKS, *DATE_ORDERS, *CLOCK_FORMS)
"""A decimal mark stands for numbers written with it, and an order for dates written in it."""


def _separator(text: str) -> str:
    return SEPARATORS.get(text, text.replace("\\t", "\t"))


def _decimal(text: str) -> str:
    return {".": POINT, ",": COMMA}.get(text, text)


def _column_type(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    return name.strip().strip("`"), kind.strip()


def _run_of_lines(text: str) -> tuple[str, str]:
    first, _, last = text.partition("-")
    return first, last or first


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out from the file."""

    separator: Annotated[
        str | None,
        Option(
            f"a sign, or {', '.join(SEPARATORS)}",
            "SIGN",
            group="reading the table (all found from the file)",
            parse=_separator,
        ),
    ] = None
    sheet: Annotated[str | None, Option("a sheet, by name or by position from 1", "NAME")] = None
    header_row: Annotated[int | None, Option("the line with the names, or 0 for none", "N")] = None
    decimal: Annotated[str | None, Option("point or comma", "MARK", parse=_decimal)] = None
    dates: Annotated[str | None, Option(f"for 01/02/03: {', '.join(DATE_ORDERS)}", "ORDER")] = None
    encoding: Annotated[str | None, Option("such as cp1251 or shift_jis", "NAME")] = None
    types: Annotated[
        tuple[tuple[str, str], ...],
        Option(
            f"one of {', '.join(COLUMN_TYPES)}", "COLUMN=TYPE", keyword="type", parse=_column_type
        ),
    ] = ()
    missing: Annotated[tuple[str, ...], Option("a code such as -200", "CODE")] = ()
    years_from: Annotated[
        int | None, Option("the first of the hundred years that two digits can mean", "YEAR")
    ] = None
    keep_lines: Annotated[
        tuple[tuple[int, int], ...],
        Option(
            "lines that are data, whatever they look like",
            "7,12-20",
            parse=_run_of_lines,
            split_at=",",
        ),
    ] = ()
    """Runs of lines, from 1 and with both ends."""
    uneven_rows: Annotated[
        str | None, Option("for a row with too many or too few cells", "{keep,skip,row-names}")
    ] = None
    no_quotes: Annotated[bool, Option("read quotation marks as ordinary signs")] = False
    found: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """Not a choice: the mark or order that each column turned out to have, for rows to predict."""

    def keeps(self, line: int) -> bool:
        return any(first <= line <= last for first, last in self.keep_lines)

    def check(self) -> None:
        separator = self.separator or ","
        rules = {
            f"--separator takes one sign, or one of {', '.join(SEPARATORS)}.": len(separator) == 1
            and not (separator.isalnum() or separator in '"\r\n\0'),
            "--header-row takes a line's number, or 0 for none.": (self.header_row or 0) >= 0,
            "--decimal takes point or comma.": self.decimal in (None, *DECIMAL_MARKS),
            f"--dates takes one of {', '.join(DATE_ORDERS)}.": self.dates in (None, *DATE_ORDERS),
            "--years-from takes a year, such as 1930.": 1000 <= (self.years_from or 1000) <= 9900,
            "--uneven-rows takes keep, skip or row-names.": self.uneven_rows
            in (None, *UNEVEN_ROWS),
            f"--type takes COLUMN=TYPE, with one of {', '.join(COLUMN_TYPES)}.": all(
                kind in COLUMN_TYPES for _, kind in self.types
            ),
        }
        for message, holds in rules.items():
            if not holds:
                raise InputError(message)


@dataclass(frozen=True)
class Pasted:
    """Cells from the clipboard, which are read like a file."""

    name: str
    text: str
