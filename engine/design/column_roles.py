"""What a column is for, judged by its name and its values: an id, a time, or a σ."""

import re
from collections.abc import Collection

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, thinned
from ridgelab.engine.tables.table import Column, Kind, Table

_ID_NAME = re.compile(r"(?i:(^|[^a-z])(p|uu|gu)?id\W*\d*$|^id[\W_]|^unnamed\W*0$)|[a-z]I[dD]$|^#$")
_SERIAL_NAME = re.compile(r"(?i)(^|[^a-z])(index|idx|order|row|no|nr|num|number|key|obs)\W*$")
_AXIS_NAME = re.compile(
    r"(?i)^[xtn]$|(^|[^a-z])(time|second|minute|hour|day|week|month|year|age|step)s?($|[^a-z])"
)
_YEAR_WORDS = {"year", "yr", "fy"}
_TIME_WORDS = {"time", "t", "timestamp", "datetime", "date", "epoch", "period", "elapsed"}
_CYCLE_WORDS = {"quarter", "month", "week", "day", "hour", "minute", "second", "step"}
_UNIT_WORDS = {"s", "ms", "us", "ns", "sec", "min", "h", "hr", "d", "unix", "utc", "stamp", "in"}
_ORIGIN_WORDS = {"built", "blt", "birth", "born", "founded", "remod", "renovated"}
_SIGMA_WORDS = {"sigma", "σ", "sd", "std", "stdev", "stddev", "se", "sem", "stderr", "err", "error"}
_SIGMA_WORDS |= {"uncertainty", "unc", "yerr", "dy", "deviation"}


def words_of(name: str) -> list[str]:
    """In lower case, from is_test, isTest or Is Test alike."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_named_as_id(column: Column, rows: Indices) -> bool:
    if _ID_NAME.search(column.name):
        return True
    if not _SERIAL_NAME.search(column.name):
        return False
    values = column.values[rows]  # "Row" and "index" also name measurements, which repeat.
    return bool((values == np.round(values)).all()) and len(np.unique(values)) == len(values)


def counts_rows(column: Column, rows: Indices) -> bool:
    """Whether it runs 0, 1, 2 … or 1, 2, 3 … without a name such as x or day."""
    if column.kind is not Kind.NUMBER or _AXIS_NAME.search(column.name):
        return False
    offsets = column.values[rows] - rows
    return offsets[0] in (0, 1) and bool((offsets == offsets[0]).all())


def is_named_as_sigma(column: Column) -> bool:
    named = column.name.strip().startswith("±") or _SIGMA_WORDS & set(words_of(column.name))
    return bool(named) and column.kind is Kind.NUMBER and not (column.values < 0).any()


def is_sigma_of(column: Column, target: Column) -> bool:
    """Whether its name, units aside, says no more than that it is the target's uncertainty."""
    rest = set(words_of(column.name.partition("(")[0])) - _SIGMA_WORDS - {"standard", "dev"}
    return rest <= {"y", *words_of(target.name)} and is_named_as_sigma(column)


def date_column(table: Table) -> Column | None:
    """The first that dates most rows."""
    dated = (column for column in table.columns if column.kind is Kind.DATE)
    return next((column for column in dated if np.isnan(column.values).mean() < 0.5), None)


def time_column(table: Table, target: Collection[str]) -> Column | None:
    """A date; failing that, the column that reads most like a year or a time."""
    if dates := date_column(table):
        return dates
    others = (column for column in table.columns if column.name not in target and not column.doubt)
    merits = {column: merit for column in others if (merit := _merit_as_time(column))}
    return max(merits, key=lambda column: merits[column], default=None)


def _merit_as_time(column: Column) -> tuple[bool, bool] | None:
    """Whether the file is sorted by it, and whether it is a year. None if it is no time."""
    sample = thinned(column.values, 2_000)
    values = sample[np.isfinite(sample)]
    if 2 * len(values) <= len(sample) or values.min() == values.max():
        return None
    words, steps = set(words_of(column.name)), np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    in_order = not (rises and falls)
    if column.kind is Kind.TEXT:  # Such as 2024Q1 and 2023/24, which sort as they pass.
        periods = all(re.match(r"(FY ?)?(1[89]|2[01])\d\d(\D|$)", level) for level in column.levels)
        return (in_order, True) if periods else None
    if words & _ORIGIN_WORDS:
        return None
    if words and words <= _YEAR_WORDS:
        return in_order, True
    if _are_years(values) and (words & _YEAR_WORDS or (in_order and not (values % 1).any())):
        return in_order, True
    bare = {word.removesuffix("s") or word for word in words - _UNIT_WORDS}
    # A month or a time of day starts again, so it tells the order only where it never does.
    wraps = column.clock and min(rises, falls) < max(rises, falls) / 4
    if bare & _TIME_WORDS and bare <= _TIME_WORDS | _CYCLE_WORDS and (in_order or not wraps):
        return in_order, False
    if in_order and (column.clock or bare & (_TIME_WORDS | _CYCLE_WORDS)):
        return True, False
    return None


def _are_years(values: Floats) -> bool:
    return bool(values.min() >= 1500 and values.max() <= 2200)
