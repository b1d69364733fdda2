"""Turns a gathered column of numbers or dates, and the decision about it, into values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, thinned
from ridgelab.engine.importing.columns.deciding import Decision
from ridgelab.engine.importing.columns.gathering import Gathered, as_selector
from ridgelab.engine.importing.columns.numbers import (
    moved_to_century,
    parse_cells,
    strptime_format,
    years_of,
)
from ridgelab.engine.importing.columns.parsing import EXAMPLES, Group
from ridgelab.engine.importing.formats.grid import Grid
from ridgelab.engine.importing.shapes import (
    CURRENCY,
    GROUPED,
    SECONDS_IN,
    Sort,
    plain,
    shape_of,
    style_of,
)
from ridgelab.engine.tables.read_options import CLOCK_FORMS, COMMA, HOURS
from ridgelab.engine.tables.table import (
    SECONDS_A_DAY,
    USUAL_FIRST_YEAR,
    Column,
    clock_text,
    days_of,
)
from ridgelab.engine.wording import clipped, counted, exact, listed

_SPREADSHEET_EPOCH = 25_569
"""The serial number of 1970-01-01."""
_ROUND_CODE = re.compile(r"-99+(\.9+)?|-[1-9]00+")


def value_column(
    column: Gathered,
    decision: Decision,
    lines: Indices,
    missing: Sequence[str],
    grid: Grid,
    place: int,
) -> Column:
    """`lines` are those of the table's rows, and `missing` the user's codes."""
    counts, groups, reading = column.counts(), column.groups, decision.reading
    serial = decision.sort is Sort.DATE and not counts[Sort.DATE]
    sort = Sort.NUMBER if serial else decision.sort
    if serial:
        reading = int(any(group.readable == (False, True) for group in groups))
    letters = _letters_among_flags(groups)
    unit, bare_too = ("", True) if letters else _unit(groups, counts[sort])
    if place in grid.percent_columns and decision.sort is Sort.NUMBER:
        unit, bare_too = "%", False

    timed = SECONDS_IN if sort is Sort.CLOCK else {}
    if timed:
        unit, bare_too = "", True

    def accepts(group: Group) -> bool:
        if group.style.unit in timed:
            return group.readable[0]
        if group.style.flag and group.style.unit != unit and not CURRENCY.fullmatch(unit):
            return False  # Among kilograms, the t of 2 t may be a unit that we do not know.
        bare = not group.style.unit and (bare_too or (group.style.typed and unit == "%"))
        bare |= group.style.unit in letters
        return (
            group.style.sort is sort
            and group.readable[reading]
            and (group.style.unit == unit or bare)
        )

    for cells in column.in_order:
        values = np.where(cells.where(accepts), cells.readings[reading], np.nan)
        for place, group in enumerate(cells.groups):
            if group.style.unit in timed:
                own = cells.group_of == place
                values[own] = cells.readings[0][own] * timed[group.style.unit]
        if decision.years_from != USUAL_FIRST_YEAR:
            short = cells.where(lambda group: group.has_short_year)
            values[short] = moved_to_century(values[short], decision.years_from)
        column.values[as_selector(cells.lines)] = values
    values = column.values[as_selector(lines)]
    if sort is Sort.NUMBER and missing:
        values[np.isin(values, _numbers_among(missing, unit))] = np.nan
    accepted = list(filter(accepts, groups))
    blank = (Sort.EMPTY, Sort.MISSING)
    strays = [group for group in groups if group.style.sort not in blank and not accepts(group)]
    notes = [_stray_note(column.name, decision.sort, strays, lines)] if strays else []
    notes += _remarks(
        column.name, decision, unit, [g for g in accepted if g.style.unit not in timed], values
    )
    affixes = {text.strip() for group in accepted for text in (group.style.unit, group.style.flag)}
    affixes |= (
        column.odd_signs if any(g.style.negated for g in accepted) else column.odd_signs - {"("}
    )
    dated = sorted((g for g in accepted if g.style.sort is Sort.DATE), key=lambda g: -g.size)
    formats = tuple(strptime_format(plain(g.examples[0][1]), g.style, reading) for g in dated)
    if serial:
        formats = _number_formats(values)
    in_sheet = grid.separator is None and grid.names is None
    return Column(
        column.name,
        _days_from_numbers(values) if serial else values,
        decision.kind,
        notes=tuple(notes),
        doubt=decision.doubt,
        readings=decision.readings,
        unit="s" if sort is Sort.CLOCK else unit,
        scale=0.01 if unit == "%" else 1.0,
        affixes=tuple(sorted(affixes - {""})[:20]),
        years_from=_years_from(decision, accepted, values),
        date_formats=tuple(dict.fromkeys(formats))[:20],
        clock=sort is Sort.CLOCK,
        taken_as_hours=decision.setting == HOURS and any(group.ambiguous for group in accepted),
        text_cells=sum(group.size for group in accepted if _stays_text(group, in_sheet)),
    )


def _years_from(decision: Decision, groups: Sequence[Group], days: Floats) -> int:
    """Old dates that are written in full also say what 50 will mean in rows to predict."""
    in_full = decision.sort is Sort.DATE and not any(group.has_short_year for group in groups)
    if in_full and any(group.style.sort is Sort.DATE for group in groups):
        first, last = years_of(np.array([np.nanmin(days), np.nanmax(days)]))
        if first < USUAL_FIRST_YEAR:
            return int(first + last) // 2 - 49
    return decision.years_from


def _numbers_among(codes: Sequence[str], unit: str) -> list[float]:
    """Among percentages, the code -999 may be written with the sign or without."""
    numbers = []
    for code in map(plain, [*codes, *(f"{code}%" for code in codes if unit == "%")]):
        if (style := style_of(shape_of(code))).sort is Sort.NUMBER:
            numbers.append(float(parse_cells(code, style, int(style.forms[0] is None))[0]))
    return numbers


def _stays_text(group: Group, in_sheet: bool) -> bool:
    style = group.style
    if style.sort is Sort.CLOCK and not re.match(r"-?\d+:", group.examples[0][1]):
        return True
    if in_sheet:
        return style.sort is Sort.NUMBER and not style.typed
    measured = style.unit not in ("", "%") and not CURRENCY.fullmatch(style.unit)
    return bool(measured or style.flag) or any(plain(text) != text for _, text in group.examples)


def _remarks(
    name: str, decision: Decision, unit: str, groups: Sequence[Group], values: Floats
) -> Iterator[str]:
    if unit == "%":
        yield f"“{name}” holds percentages: 12% is read as 0.12."
    elif unit and not CURRENCY.fullmatch(unit):
        yield f"“{name}” is in {unit}: 12 {unit} is read as 12."
    if flagged := [
        group for group in groups if group.style.flag or group.style.unit not in ("", unit)
    ]:
        count, (_, example) = sum(group.size for group in flagged), flagged[0].examples[0]
        yield f"In “{name}”, ignored the flags on {counted(count, 'number')}, as in “{example}”."
    dotted = [group for group in groups if group.ambiguous and group.style.forms[1] == GROUPED]
    if dotted and decision.setting == COMMA:
        yield f"In “{name}”, the point in “{dotted[0].examples[0][1]}” marks thousands."
    if decision.years_from != USUAL_FIRST_YEAR:
        yield (
            f"In “{name}”, two-digit years are read as {decision.years_from} and later. "
            "Import options, or --years-from, changes that."
        )
    if decision.sort is Sort.CLOCK and groups:
        yield from _clock_remarks(name, decision, groups, values)
    elif decision.sort is Sort.NUMBER and (code := _likely_missing_code(values)):
        yield (
            f"“{name}” often holds {code}, far below its other values. If that stands for "
            f"a missing value, name it in Import options, or with --missing {code}."
        )


def _clock_remarks(
    name: str, decision: Decision, groups: Sequence[Group], values: Floats
) -> Iterator[str]:
    group = next((group for group in groups if group.ambiguous), groups[0])
    cell = group.examples[-1][1]
    seconds = parse_cells(plain(cell), group.style, decision.reading)[0]
    yield f"“{name}” is a time, in seconds: {cell} is read as {exact(seconds)} s."
    if group.ambiguous:
        other = CLOCK_FORMS[1 - decision.reading]
        yield f"If it is {other}, and not {decision.setting}, set its type to {other}."
    values = values[np.isfinite(values)]
    steps = np.diff(values)
    if (
        len(falls := steps[steps < 0])
        and 3 * len(falls) < len(steps)
        and falls.max() < -SECONDS_A_DAY / 2
    ):
        start = clock_text(values[0])
        yield (
            f"“{name}” passes midnight, where it starts again from 0. For one night's log, add a "
            f'day to the later rows: `{name}` + 86400 * (`{name}` < "{start.partition(".")[0]}").'
        )


def _letters_among_flags(groups: Sequence[Group]) -> set[str]:
    """Beside 125 E and 130 F, the A of 140 A is a grade and not amperes."""
    units = {group.style.unit for group in groups} - {""}
    flags = {group.style.flag for group in groups if not group.style.unit}
    lettered = all(len(unit) == 1 and unit.isalpha() and unit not in "mK" for unit in units)
    return units if lettered and len(flags) > 1 else set()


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
    if unit == "%" and any(group.style.typed for group in groups):
        return unit, False
    # Among bare numbers, 2m may be two million and 2K two thousand; beside 40%, 0.5 may be 50%.
    return (unit, unit not in ("%", "m", "K")) if 2 * count >= total else ("", True)


def _likely_missing_code(values: Floats) -> str:
    """Loggers write -200 or -999 for a failed reading. Only the user can be sure of it."""
    sample = thinned(values, 1000)
    found, counts = np.unique(sample[np.isfinite(sample)], return_counts=True)
    if len(found) < 6 or counts[0] < 2 or not _ROUND_CODE.fullmatch(code := exact(found[0])):
        return ""
    return code if found[1] >= 0 or found[1] - found[0] > found[-1] - found[1] else ""


def _stray_note(name: str, sort: Sort, strays: Sequence[Group], lines: Indices) -> str:
    count = sum(group.size for group in strays)
    kind = "time" if sort is Sort.CLOCK else sort.name.lower()
    examples = sorted(example for group in strays for example in group.examples)[:EXAMPLES]
    places = [
        f"“{clipped(text)}” in row {lines.searchsorted(line) + 1:,} (line {line + 1:,})"
        for line, text in examples
    ]
    if count > len(places):
        places.append(f"{count - len(places):,} more")
    return (
        f"“{name}” has {counted(count, 'cell')} unlike its {kind}s, taken as missing: "
        f"{listed(places, EXAMPLES + 1)}."
    )


def _number_formats(values: Floats) -> tuple[str, ...]:
    """How a column of dates that are written as numbers writes them."""
    if np.isnan(values).all():
        return ()
    typical = np.nanmedian(values)
    return ("%Y%m%d" if typical >= 1e7 else "%m.%Y" if typical < 13 else "serial",)


def _days_from_numbers(values: Floats) -> Floats:
    """Dates written as 20240131 or 01.2024, or as a spreadsheet's serial numbers."""
    import pandas as pd

    years = np.round(np.modf(values)[0] * 10_000)
    months = (values >= 1) & (values < 13) & (years >= 1000)
    values = np.where(months, years * 10_000 + np.floor(values) * 100 + 1, values)
    compact = (values >= 1e7) & (values < 1e8)
    days = values - _SPREADSHEET_EPOCH
    texts = values[compact].astype(int).astype(str)
    days[compact] = days_of(pd.to_datetime(texts, format="%Y%m%d", errors="coerce").to_numpy())
    return days
