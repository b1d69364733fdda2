"""Rows of totals and statistics that look like data. A label alone proves nothing: Total is also a
company, and Mean a mood. So a row is taken out only if its values follow from the other rows'."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.importing.layout.labels import TOTAL, statistic_named
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.wording import exact

_SUBTOTAL = re.compile(rf"(?i)(?:{TOTAL}) (.+)|(.+) (?:{TOTAL}|ergebnis|result)")
_TOTAL = re.compile(rf"(?i)(?:{TOTAL}):?")
_MOST_LEVELS, _MOST_CLOSING_ROWS = 20_000, 12


def summary_rows(columns: Sequence[Column]) -> tuple[list[int], list[str]]:
    """With a note on a last row that is named as one, but is kept."""
    numbers = [column.values for column in columns if column.kind is Kind.NUMBER]
    texts = [column for column in columns if column.levels]
    rows = {row for labels in texts for row in _subtotal_rows(labels, numbers)}
    last = len(columns[0].values) - 1
    if texts and numbers:
        rows.update(_closing_rows(texts, numbers, sorted(rows)))
    if last not in rows and _ends_in_sums(columns, [_without(v, sorted(rows)) for v in numbers]):
        rows.add(last)
    label = texts[0].describe(texts[0].values[last]) if texts and numbers else ""
    notes = []
    if last not in rows and _TOTAL.fullmatch(label):
        notes.append(f"The last row is named “{label}”, but is not the others' sum, so it is kept.")
    return sorted(rows), notes


def _without(values: Floats, rows: list[int]) -> Floats:
    return np.delete(values, rows) if rows else values


def _is_sum(values: Floats, tolerance: float) -> bool:
    """Whether the last value is the sum of the others."""
    with np.errstate(all="ignore"):
        total = values[:-1].sum(where=~np.isnan(values[:-1]))
        return bool(abs(total / values[-1] - 1) < tolerance)


def _subtotal_rows(labels: Column, numbers: Sequence[Floats]) -> Iterator[int]:
    """“East Total” under the rows of East, or Total over the whole table or under a group."""
    if len(labels.levels) > _MOST_LEVELS:
        return
    codes = {level: code for code, level in enumerate(labels.levels)}
    matches = ((codes[level], _SUBTOTAL.fullmatch(level)) for level in codes)
    if groups := {code: codes.get(found[1] or found[2]) for code, found in matches if found}:
        starts = np.flatnonzero(np.diff(labels.values, prepend=np.nan) != 0)
        for start, row in pairwise(starts.tolist()):
            if groups.get(labels.values[row]) == labels.values[start] and any(
                _is_sum(values[start : row + 1], 1e-3) for values in numbers
            ):
                yield row
    totals = [code for level, code in codes.items() if _TOTAL.fullmatch(level)]
    places = np.flatnonzero(np.isin(labels.values, totals)).tolist() if totals else []
    if places == [0] and any(_is_sum(values[::-1], 1e-3) for values in numbers):
        yield 0
    if len(places) == 1 and (row := places[0]) > 2:
        sums = [_is_sum(values[: row + 1], 1e-3) for values in numbers]
        if 2 * sum(sums) > len(sums):
            yield row
    for before, row in pairwise([-1, *places[:_MOST_LEVELS]] if len(places) > 1 else []):
        if row - before > 2 and any(_is_sum(v[before + 1 : row + 1], 1e-3) for v in numbers):
            yield row


def _closing_rows(
    texts: Sequence[Column], numbers: Sequence[Floats], subtotals: list[int]
) -> list[int]:
    """Such as Mean, SD and N. A row with an unknown label must match some statistic."""
    count = len(numbers[0])
    recent = range(max(count - _MOST_CLOSING_ROWS, 2), count)
    labels = [next(filter(None, (c.describe(c.values[row]) for c in texts)), "") for row in recent]
    names = list(map(statistic_named, labels))
    for start, name, following in zip(recent, names, [*names[1:], ""], strict=False):
        # Alone, Max is more often a person, who may well have the greatest value.
        if name not in ("sum", "mean", "median") and not (name and following):
            continue
        before = [row for row in subtotals if row < start]
        above = [_without(values[:start], before) for values in numbers[:50]]
        later = zip(range(start, count), names[start - recent.start :], strict=True)
        cells = [values[start] for values in numbers]
        amid_data = name == "sum" and start < count - 1 and not following
        if _follows(above, cells, name, amid_data) and (start > 2 or not amid_data):
            return [
                row
                for row, own in later
                if own or _follows(above, [values[row] for values in numbers], "")
            ]
    return []


def _follows(
    above: Sequence[Floats], row: Sequence[float], statistic: str, amid_data: bool = False
) -> bool:
    """Whether the row holds that statistic of the columns, or with no name any statistic."""
    pairs = [
        (v[np.isfinite(v)], cell) for v, cell in zip(above, row, strict=False) if np.isfinite(cell)
    ]
    matches = [
        any(_rounds_to(value, cell, statistic) for value in _statistics(values, statistic))
        for values, cell in pairs
        if len(values) > 1
    ]
    # Beside its sums, a row of totals often holds averages and ratios.
    one_will_do = statistic == "sum" and not amid_data
    return not pairs or (any(matches) if one_will_do else 2 * sum(matches) > len(matches))


@np.errstate(all="ignore")
def _statistics(values: Floats, name: str) -> list[float]:
    deviation, mean, count = float(values.std(ddof=1)), float(values.mean()), len(values)
    by_name: dict[str, list[float]] = {
        "sum": [mean * count],
        "mean": [mean],
        "median": [float(np.median(values))],
        "min": [float(values.min())],
        "max": [float(values.max())],
        "count": [count],
        "spread": [
            deviation,
            deviation * deviation,
            deviation / count**0.5,
            float(values.std()),
            float(np.ptp(values)),
        ],
    }
    return by_name[name] if name else [value for some in by_name.values() for value in some]


def _rounds_to(value: float, cell: float, statistic: str) -> bool:
    """To the digits that the cell shows, but never to fewer than two."""
    decimals = len(exact(cell).partition(".")[2])
    rounding = min(0.5 * 10.0**-decimals, 0.05 * abs(cell))
    return abs(value - cell) <= max(rounding, (5e-3 if statistic == "sum" else 1e-4) * abs(cell))


def _ends_in_sums(columns: Sequence[Column], numbers: Sequence[Floats]) -> bool:
    """A row of totals with no label, or with one in a language that we do not know."""
    summed = [values for values in numbers if np.isfinite(values[-1])]
    # The less there is to set the row apart, the more rows it takes to rule out chance.
    signs = min(len(summed), 2) + (len(summed) < len(columns))
    return signs > 1 and all(
        _is_sum(values, 1e-9)
        and np.count_nonzero(np.abs(values[:-1]) > 0) > (2 if signs > 2 else 4)
        for values in summed
    )
