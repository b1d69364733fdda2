"""Rows of sums that no label gives away, found by adding up the rows above them."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.tables.edits import without_rows
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.wording import counted, listed

TOTAL = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|итого|всего|合计|合計"
)
_SUBTOTAL = re.compile(rf"(?i)(?:{TOTAL}) (.+)|(.+) (?:{TOTAL}|ergebnis|result)")
_MOST_LEVELS = 20_000


def without_totals(columns: Sequence[Column]) -> tuple[list[Column], list[str]]:
    """With a note for each kind of row that was taken out."""
    notes, table = [], Table("", tuple(columns))
    numbers = [column for column in columns if column.kind is Kind.NUMBER]
    if rows := sorted({row for column in columns for row in _subtotal_rows(column, numbers)}):
        places = listed([f"{row + 1:,}" for row in rows])
        notes.append(f"Skipped {counted(len(rows), 'row')} of subtotals: {places}.")
        table = without_rows(table, np.array(rows))
    if _ends_in_sums(table.columns):
        notes.append(f"Skipped row {table.row_count:,}, which holds the sums of the rows above it.")
        table = table.part(slice(-1))
    return [*table.columns], notes


def _is_sum(values: Floats, tolerance: float) -> bool:
    """Whether the last value is the sum of the others."""
    with np.errstate(all="ignore"):
        total = values[:-1].sum(where=~np.isnan(values[:-1]))
        return bool(abs(total / values[-1] - 1) < tolerance)


def _subtotal_rows(labels: Column, numbers: Sequence[Column]) -> list[int]:
    """A spreadsheet's “East Total” under the rows of East. The sum tells it from a brand's name."""
    if len(labels.levels) > _MOST_LEVELS:
        return []
    codes = {level: code for code, level in enumerate(labels.levels)}
    matches = ((codes[level], _SUBTOTAL.fullmatch(level)) for level in codes)
    groups = {code: codes.get(found[1] or found[2]) for code, found in matches if found}
    if not groups:
        return []
    starts = np.flatnonzero(np.diff(labels.values, prepend=np.nan) != 0)
    return [
        int(row)
        for start, row in pairwise(starts)
        if groups.get(labels.values[row]) == labels.values[start]
        and any(_is_sum(column.values[start : row + 1], 1e-3) for column in numbers)
    ]


def _ends_in_sums(columns: Sequence[Column]) -> bool:
    """A row of totals with no label, or with one in a language that we do not know."""
    summed = [c.values for c in columns if c.kind is Kind.NUMBER and np.isfinite(c.values[-1])]
    # The less there is to set the row apart, the more rows it takes to rule out chance.
    signs = min(len(summed), 2) + (len(summed) < len(columns))
    return signs > 1 and all(
        _is_sum(values, 1e-9)
        and np.count_nonzero(np.abs(values[:-1]) > 0) > (2 if signs > 2 else 4)
        for values in summed
    )
