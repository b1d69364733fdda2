"""Decides, from a whole column, which reading of its cells is meant, or what to ask."""

import datetime
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ridgelab.engine.importing.columns.expectations import Expectation
from ridgelab.engine.importing.columns.gathering import Gathered
from ridgelab.engine.importing.columns.kinds import sort_of_column
from ridgelab.engine.importing.columns.numbers import (
    moved_to_century,
    parse_cells,
    years_of,
)
from ridgelab.engine.importing.columns.parsing import Group
from ridgelab.engine.importing.shapes import GROUPED, Sort, plain, with_year_first
from ridgelab.engine.tables.ambiguity import Reading
from ridgelab.engine.tables.read_options import (
    CLOCK_FORMS,
    COMMA,
    DATE_ORDERS,
    DAY_FIRST,
    DECIMAL_MARKS,
    HOURS,
    MINUTES,
    MONTH_FIRST,
    POINT,
    YEAR_FIRST,
    ReadOptions,
)
from ridgelab.engine.tables.table import USUAL_FIRST_YEAR, Column, Kind

_SETTINGS = {
    Sort.NUMBER: DECIMAL_MARKS,
    Sort.DATE: (MONTH_FIRST, DAY_FIRST),
    Sort.CLOCK: CLOCK_FORMS,
}
_NAMES_MINUTES = re.compile(r"(?i)(?<!h:)(?<![a-z])(m+:ss?|min:sec|mm_?ss|pace|lap)(?![a-z])")


@dataclass(frozen=True)
class Decision:
    sort: Sort
    setting: str = ""
    """A decimal mark, a date order or a clock's form; empty if nothing speaks for one."""
    doubt: str = ""
    readings: tuple[Reading, ...] = ()
    years_from: int = USUAL_FIRST_YEAR

    @property
    def reading(self) -> int:
        return int(self.setting in (COMMA, DAY_FIRST, MINUTES))

    @property
    def kind(self) -> Kind:
        return {Sort.WORD: Kind.TEXT, Sort.DATE: Kind.DATE}.get(self.sort, Kind.NUMBER)


def decide(
    columns: Sequence[Gathered],
    expected: Sequence[Expectation],
    options: ReadOptions,
    separator: str | None,
) -> list[Decision]:
    sorts = list(map(sort_of_column, columns, expected))
    groups = [
        [group for group in column.groups if group.style.sort is sort]
        for column, sort in zip(columns, sorts, strict=True)
    ]
    proofs = list(map(_proofs, groups, sorts))
    for column, sort, proof in zip(columns, sorts, proofs, strict=True):
        if column.point_proofs and sort is Sort.NUMBER:
            proof[POINT] += column.point_proofs
    in_file = {proof.most_common(1)[0][0] for proof in proofs if proof}
    decisions = []
    for column, known, sort, own, proof in zip(
        columns, expected, sorts, groups, proofs, strict=True
    ):
        settings = _SETTINGS.get(sort, ())
        option = options.decimal if sort is Sort.NUMBER else options.dates
        unclear = next((group for group in own if group.ambiguous), None)
        shown = in_file.intersection(settings)
        if sort is Sort.WORD:
            decision = Decision(sort)
        elif known.chosen in DECIMAL_MARKS + DATE_ORDERS + CLOCK_FORMS:
            decision = Decision(sort, known.chosen)
        elif sort is Sort.CLOCK:
            decision = Decision(sort, known.setting or _clock_form(column.name, own))
        elif option and (unclear or len(proof) != 1):
            decision = Decision(sort, option)
        elif not (option or known.setting) and (dashed := _may_start_with_year(own)):
            decision = _in_doubt(column.name, dashed, [*(proof or DATE_ORDERS), YEAR_FIRST])
        elif proof:
            decision = Decision(sort, proof.most_common(1)[0][0])
        elif unclear and shown != {COMMA} and not known.setting and _among_hundreds(own, unclear):
            decision = _in_doubt(column.name, unclear, settings)
        elif len(shown) == 1:
            decision = Decision(sort, shown.pop())
        elif known.setting or not unclear:
            decision = Decision(sort, known.setting)
        elif sort is Sort.NUMBER and not shown and _points_by_default(own, unclear, separator):
            decision = Decision(sort, POINT)
        else:
            decision = _in_doubt(column.name, unclear, settings)
        if sort is Sort.DATE and not decision.doubt:
            decision = _with_century(decision, column, known, options)
        if known.carried and (decision.doubt or sort is Sort.CLOCK or _could_be_codes(own)):
            decision = Decision(Sort.WORD)
        decisions.append(decision)
    return decisions


def _could_be_codes(groups: Sequence[Group]) -> bool:
    """As numbers, ids would lose their leading zeros, and long ones their last digits."""
    return bool(groups) and all(text.isdigit() for group in groups for _, text in group.examples)


def _proofs(groups: Sequence[Group], sort: Sort) -> Counter[str]:
    """How many cells can be read in only the one way, and how many in only the other."""
    proofs: Counter[str] = Counter()
    for group in groups:
        if sum(group.readable) == 1:
            proofs[_SETTINGS[sort][group.readable[1]]] += group.size
    return proofs


def _among_hundreds(groups: Sequence[Group], unclear: Group) -> bool:
    """1.017 beside 954 is in doubt, whatever the file's separator and its other columns."""
    wholes = max((group.sizes[1] for group in groups if not group.ambiguous), default=0)
    dotted = unclear.style.forms[1] == GROUPED and not unclear.style.unit
    return dotted and max(100, 50 * unclear.sizes[0]) <= wholes < 1000


def _points_by_default(groups: Sequence[Group], unclear: Group, separator: str | None) -> bool:
    """For a column of numbers like 1.234 or 1,234, in a file that proves neither mark."""
    grouped = [group for group in groups if group.ambiguous]
    largest = max((group.sizes[1] for group in groups if not group.ambiguous), default=0)
    least = min(group.sizes[0] for group in grouped)
    if len({group.style.forms for group in grouped}) > 1:
        return False
    if unclear.style.forms[0] == GROUPED:
        # 950 beside 1,200 is a smaller number written without a separator, not a far larger one.
        return max(100, 10 * least) <= largest < 1000 or unclear.style.unit in (
            "$",
            "US$",
            "£",
            "¥",
        )
    if separator == "," or unclear.style.unit in ("$", "US$", "£", "¥") or not 0 < largest < 1000:
        return True
    # Whoever writes 2 for 2.000 writes 1.08 for 1.080.
    padded = any(text.endswith("0") for group in grouped for _, text in group.examples)
    return not (padded or largest >= 10 * least)


def _clock_form(name: str, groups: Sequence[Group]) -> str:
    """10:05 is hours and minutes, as in a spreadsheet, unless the column suggests a stopwatch."""
    short = [group for group in groups if group.style.forms[0] != group.style.forms[1]]
    if not short:
        return ""
    long = [group for group in groups if (group.style.forms[0] or "").startswith("HMS")]
    largest = max(group.sizes[1] for group in short)
    if any(group.style.forms[0] is None for group in short) or _NAMES_MINUTES.search(name):
        return MINUTES
    if long:
        # 59:30 and then 1:02:10.
        return MINUTES if 24 * 60 < largest < min(group.sizes[0] for group in long) else HOURS
    in_hours = re.search(r"(?i)(?<![a-z])(h+|hrs?|hours?)(?![a-z])", name)
    return MINUTES if 24 * 60 < largest <= 3600 and not in_hours else HOURS


def _may_start_with_year(groups: Sequence[Group]) -> Group | None:
    """24-01-31 is as likely to start with its year as to end with it."""
    dashed = [
        group
        for group in groups
        if (group.style.forms[1] or "").startswith("dmy")
        and re.search(r"\d-\d+-", group.examples[0][1])
    ]
    for group in dashed:
        cells = "\n".join(plain(cell) for _, cell in group.examples)
        if np.isnan(parse_cells(cells, with_year_first(group.style), 0)).any():
            return None
    return dashed[0] if dashed else None


def _with_century(
    decision: Decision, column: Gathered, known: Expectation, options: ReadOptions
) -> Decision:
    """Two-digit years start in 1969, unless that puts some in the future: 50 may be 1950."""
    short = [group for group in column.groups if group.has_short_year]
    if not short:
        return decision
    if options.years_from:
        return replace(decision, years_from=options.years_from)
    if known.like and known.kind is Kind.DATE:
        return replace(decision, years_from=known.like.years_from)
    days = np.concatenate(
        [
            cells.readings[decision.reading][cells.where(lambda group: group.has_short_year)]
            for cells in column.in_order
        ]
    )
    years, today = np.unique(years_of(days[~np.isnan(days)])), datetime.date.today().year
    if not len(years) or years[-1] <= today + 1:
        return decision
    # Of the ways to cut the circle of a hundred years, take the one that keeps them closest.
    gaps = np.diff(years, prepend=years[-1] - 100)
    first = int(years[gaps.argmax()])
    clear = len(gaps) == 1 or gaps.max() >= 2 * np.sort(gaps)[-2]
    if clear and first <= today and gaps.max() >= 50:
        return (
            decision if gaps.argmax() == 0 else _which_century(decision, column.name, short, years)
        )
    if clear and today < first and gaps.argmax() > 0:
        return replace(decision, years_from=first - 100)
    return _which_century(decision, column.name, short, years)


def _which_century(
    decision: Decision, name: str, groups: list[Group], years: np.ndarray
) -> Decision:
    latest, today = int(years[-1]), datetime.date.today().year
    examples = [
        (parse_cells(plain(cell), group.style, decision.reading), line, cell)
        for group in groups
        if group.readable[decision.reading]
        for line, cell in group.examples
    ]
    day, line, cell = max(examples, key=lambda example: example[0][0])
    past = min(today - 99, latest - 100)
    values = {
        first: _shown(moved_to_century(day, first), Kind.DATE) for first in (past, USUAL_FIRST_YEAR)
    }
    return _asking(decision, name, line, cell, "years_from", values)


def _shown(values: np.ndarray, kind: Kind) -> str:
    return Column("", values, kind).describe(values[0])


def _in_doubt(name: str, group: Group, settings: Sequence[str]) -> Decision:
    (line, cell), sort, values = group.examples[0], group.style.sort, {}
    for setting in settings:
        style, way = (
            with_year_first(group.style) if setting == YEAR_FIRST else group.style,
            Decision(sort, setting),
        )
        values[setting] = _shown(parse_cells(plain(cell), style, way.reading), way.kind)
    option = "decimal" if sort is Sort.NUMBER else "dates"
    meanwhile = Decision(sort, DAY_FIRST if YEAR_FIRST in settings else "")
    return _asking(meanwhile, name, line, cell, option, values)


def _asking(
    decision: Decision, name: str, line: int, cell: str, option: str, values: Mapping[Any, str]
) -> Decision:
    """`values` has what the cell would be under each setting of the option."""
    readings = tuple(Reading(cell, value, option, way) for way, value in values.items() if value)
    ways = ", or ".join(
        f"{r.value} with --{option.replace('_', '-')} {r.setting}" for r in readings
    )
    doubt = f"“{name}” can be read more than one way. On line {line + 1:,}, “{cell}” is {ways}."
    return replace(decision, doubt=doubt, readings=readings)
