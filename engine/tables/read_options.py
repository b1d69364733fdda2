"""The user's overrides for reading a file."""

from dataclasses import dataclass, field

from ridgelab.engine.errors import InputError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
POINT, COMMA = DECIMAL_MARKS = ("point", "comma")
MONTH_FIRST, DAY_FIRST, YEAR_FIRST = DATE_ORDERS = ("month-first", "day-first", "year-first")
HOURS, MINUTES = CLOCK_FORMS = ("h:mm", "mm:ss")
KEEP, SKIP = UNEVEN_ROWS = ("keep", "skip")
COLUMN_TYPES = ("number", "date", "text", *DECIMAL_MARKS, *DATE_ORDERS, *CLOCK_FORMS)
"""A decimal mark stands for numbers written with it, and an order for dates written in it."""


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out from the file."""

    separator: str | None = None
    sheet: str | None = None
    """A sheet's name, or its position from 1."""
    header_row: int | None = None
    """The line that holds the names, from 1; 0 if there is none."""
    decimal: str | None = None
    dates: str | None = None
    encoding: str | None = None
    types: tuple[tuple[str, str], ...] = ()
    """Column names, each with one of `COLUMN_TYPES`."""
    missing: tuple[str, ...] = ()
    """More codes for a missing value."""
    years_from: int | None = None
    """The first of the hundred years in which a two-digit year lies."""
    keep_lines: tuple[tuple[int, int], ...] = ()
    """Runs of lines, from 1 and with both ends, that are data whatever they look like."""
    uneven_rows: str | None = None
    """What to do with a row that has too many or too few cells."""
    no_quotes: bool = False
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
            "--uneven-rows takes keep or skip.": self.uneven_rows in (None, *UNEVEN_ROWS),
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
