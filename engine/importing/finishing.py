"""Turns a gathered column of numbers or dates, and the decision about it, into values."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ridgelab.engine.arrays import Floats, Mask, Selector, thinned
from ridgelab.engine.importing.cells import CURRENCY, GROUPED, Sort
from ridgelab.engine.importing.gathering import Gathered
from ridgelab.engine.importing.profile import clipped
from ridgelab.engine.importing.readings import EXAMPLES, Group, days_of
from ridgelab.engine.importing.styles import SORTS, Decision
from ridgelab.engine.tables.read_options import COMMA
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.wording import counted, exact, listed

_SPREADSHEET_EPOCH = 25_569
"""The serial number of 1970-01-01."""
_ROUND_CODE = re.compile(r"-99+(\.9+)?|-[1-9]00+")


def value_column(
    column: Gathered, decision: Decision, kept: Mask, rows: Selector, codes: Sequence[float]
) -> Column:
    """`codes` are the numbers that stand for a missing value."""
    counts, groups, reading = column.counts(), column.groups, decision.reading
    serial = decision.kind is Kind.DATE and not counts[Sort.DATE]
    sort = Sort.NUMBER if serial else SORTS[decision.kind]
    if serial:
        reading = int(any(group.readable == (False, True) for group in groups))
    unit, bare_too = _unit(groups, counts[sort])

    def accepts(group: Group) -> bool:
        fitting = group.style.unit == unit or (bare_too and not group.style.unit)
        return group.style.sort is sort and group.readable[reading] and fitting

    for stretch in column.in_order:
        accepted = np.array(list(map(accepts, stretch.groups)))[stretch.group_of]
        column.values[stretch.lines] = np.where(accepted, stretch.readings[reading], np.nan)
    values = column.values[rows]
    if codes and sort is Sort.NUMBER:
        values[np.isin(values, codes)] = np.nan
    blank = (Sort.EMPTY, Sort.MISSING)
    strays = [group for group in groups if group.style.sort not in blank and not accepts(group)]
    notes = [_stray_note(column.name, decision.kind, strays, kept)] if strays else []
    if unit and not CURRENCY.fullmatch(unit):
        notes.append(f"“{column.name}” is in {unit}: 12 {unit} is read as 12.")
    dotted = [g for g in groups if g.ambiguous and g.style.forms[1] == GROUPED]
    if dotted and decision.setting == COMMA:
        example = dotted[0].examples[0][1]
        notes.append(f"In “{column.name}”, the point in “{example}” marks thousands.")
    if decision.kind is Kind.NUMBER and (code := _likely_missing_code(values)):
        notes.append(
            f"“{column.name}” often holds {code}, far below its other values. If that stands for "
            f"a missing value, name it in Import options, or with --missing {code}."
        )
    values = _days_from_numbers(values) if serial else values
    return Column(
        column.name,
        values,
        decision.kind,
        notes=tuple(notes),
        doubt=decision.doubt,
        readings=decision.readings,
        unit=unit,
    )


def _unit(groups: Sequence[Group], total: int) -> tuple[str, bool]:
    """The column's unit, and whether numbers without one can be taken to be in it."""
    units: Counter[str] = Counter()
    for group in groups:
        if group.style.unit:
            units[group.style.unit] += group.size
    if not units:
        return "", True
    unit, count = units.most_common(1)[0]
    if CURRENCY.fullmatch(unit):
        return unit, True
    # Among bare numbers, 2m may be two million and 2K two thousand; beside 40%, 0.5 may be 50%.
    return (unit, unit not in ("%", "m", "K")) if 2 * count >= total else ("", True)


def _likely_missing_code(values: Floats) -> str:
    """Loggers write -200 or -999 for a failed reading. Only the user can be sure of it."""
    sample = thinned(values, 1000)
    found, counts = np.unique(sample[np.isfinite(sample)], return_counts=True)
    if len(found) < 6 or counts[0] < 2 or not _ROUND_CODE.fullmatch(code := exact(found[0])):
        return ""
    return code if found[1] >= 0 or found[1] - found[0] > found[-1] - found[1] else ""


def _stray_note(name: str, kind: Kind, strays: Sequence[Group], kept: Mask) -> str:
    count = sum(group.size for group in strays)
    examples = sorted(example for group in strays for example in group.examples)[:EXAMPLES]
    places = [
        f"“{clipped(text)}” in row {np.count_nonzero(kept[: line + 1]):,} (line {line + 1:,})"
        for line, text in examples
    ]
    if count > len(places):
        places.append(f"{count - len(places):,} more")
    return (
        f"“{name}” has {counted(count, 'cell')} unlike its {kind}s, taken as missing: "
        f"{listed(places, EXAMPLES + 1)}."
    )


def _days_from_numbers(values: Floats) -> Floats:
    """Dates written as 20240131 or 01.2024, or as a spreadsheet's serial numbers."""
    years = np.round(np.modf(values)[0] * 10_000)
    months = (values >= 1) & (values < 13) & (years >= 1000)
    values = np.where(months, years * 10_000 + np.floor(values) * 100 + 1, values)
    compact = (values >= 1e7) & (values < 1e8)
    days = values - _SPREADSHEET_EPOCH
    texts = values[compact].astype(int).astype(str)
    days[compact] = days_of(pd.to_datetime(texts, format="%Y%m%d", errors="coerce").to_numpy())
    return days
