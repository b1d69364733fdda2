"""Reads a data frame, a dict of columns or a 2-D array."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ridgelab.engine.importing.shapes import Sort, sort_of
from ridgelab.engine.tables.frames import named_columns
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task


def read_frame(data: Any, options: ReadOptions, task: Task, fitted: Table | None = None) -> Table:
    """Columns keep their types, but text that spells dates or amounts is read as in a file.

    With `fitted`, the rows are to be predicted, and are read as that table was.
    """
    options.check()
    given = named_columns(data)
    table = Table.of(given)
    if fitted:
        likes = ((column, fitted.find(column.name)) for column in table.columns)
        unread = [c for c, like in likes if like and _differs(c, like, options)]
    elif options.types or options.missing:
        typed = {table.column(name) for name, _ in options.types}
        unread = [
            c
            for c in table.columns
            if not c.doubt and (options.missing or c in typed or _spells_values(c, given))
        ]
    else:
        unread = [column for column in table.columns if _spells_values(column, given)]
    if not unread or not table.row_count:
        return table
    from ridgelab.engine.importing.reader import read_columns  # pandas is slow to import.

    if fitted is None:
        # Text that stays text is read again only for the codes of missing values.
        named = {table.column(name) for name, _ in options.types}
        texts = [c for c in unread if c.levels and c not in named and not _spells_values(c, given)]
        options = replace(options, types=(*options.types, *((c.name, "text") for c in texts)))
    read = read_columns(Table(table.name, tuple(unread)), options, fitted, task).by_name
    return replace(table, columns=tuple(read.get(c.name, c) for c in table.columns))


def _differs(column: Column, like: Column, options: ReadOptions) -> bool:
    """Text where the fitted column has values, or levels that may be its own spelt otherwise."""
    if like.kind is Kind.TEXT:
        return not set(column.levels).issubset(like.levels)
    return bool(column.levels or options.missing)


def _are_codes(sample: Sequence[str], column: Column) -> bool:
    """Digits can be text for a reason, as postcodes and class numbers are."""
    lengths = set(map(len, sample))
    return all(map(str.isdigit, sample)) and (
        2 * len(column.levels) <= len(column.values)
        or any(len(text) > 1 and text.startswith("0") for text in sample)
        or (len(lengths) == 1 and min(lengths) >= 5)
    )


def _spells_values(column: Column, given: dict[str, Any]) -> bool:
    """A categorical never does."""
    if not column.levels or str(getattr(given[column.name], "dtype", "")) == "category":
        return False
    sample = column.levels[:: len(column.levels) // 100 + 1] + column.levels[-3:]
    sorts = list(map(sort_of, sample))
    words, marks = sorts.count(Sort.WORD), sorts.count(Sort.MISSING)
    return not _are_codes(sample, column) and 10 * words < len(sorts) - marks
