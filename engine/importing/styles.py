"""Decides, from a whole column, what it holds and which reading of its cells is meant."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.importing.cells import GROUPED, Sort, plain
from ridgelab.engine.importing.doubts import doubt_about
from ridgelab.engine.importing.gathering import Gathered
from ridgelab.engine.importing.readings import Group, parse_cells, with_year_first
from ridgelab.engine.tables.ambiguity import Reading
from ridgelab.engine.tables.read_options import (
    COMMA,
    DATE_ORDERS,
    DAY_FIRST,
    DECIMAL_MARKS,
    MONTH_FIRST,
    POINT,
    YEAR_FIRST,
    ReadOptions,
)
from ridgelab.engine.tables.table import Column, Kind

SORTS = {Kind.NUMBER: Sort.NUMBER, Kind.DATE: Sort.DATE, Kind.TEXT: Sort.WORD}
_MONTH = re.compile(r"(0[1-9]|1[0-2])\.(18|19|20)\d\d")
_READINGS = {Kind.NUMBER: DECIMAL_MARKS, Kind.DATE: (MONTH_FIRST, DAY_FIRST), Kind.TEXT: ("", "")}


@dataclass(frozen=True)
class Decision:
    kind: Kind
    setting: str = ""
    """A decimal mark or a date order; empty if nothing speaks for one."""
    doubt: str = ""
    readings: tuple[Reading, ...] = ()

    @property
    def reading(self) -> int:
        return int(self.setting in (COMMA, DAY_FIRST))


@dataclass(frozen=True)
class Expectation:
    """What is known about a column from outside the file."""

    chosen: str = ""
    """One of `COLUMN_TYPES`."""
    kind: Kind | None = None
    setting: str = ""
    carried: bool = False
    """Whether it is only copied to the output, beside the predictions."""


def decide(
    columns: Sequence[Gathered],
    expected: Sequence[Expectation],
    options: ReadOptions,
    separator: str | None,
) -> list[Decision]:
    kinds = [_kind(column, known) for column, known in zip(columns, expected, strict=True)]
    groups = [
        [group for group in column.groups if group.style.sort is SORTS[kind]]
        for column, kind in zip(columns, kinds, strict=True)
    ]
    proofs = list(map(_proofs, groups, kinds))
    in_file = {proof.most_common(1)[0][0] for proof in proofs if proof}
    decisions = []
    for column, known, kind, own, proof in zip(
        columns, expected, kinds, groups, proofs, strict=True
    ):
        readings = _READINGS[kind]
        option = options.decimal if kind is Kind.NUMBER else options.dates
        unclear = next((group for group in own if group.ambiguous), None)
        shown = in_file.intersection(readings)
        if kind is Kind.TEXT:
            decision = Decision(kind)
        elif known.chosen in DECIMAL_MARKS + DATE_ORDERS:
            decision = Decision(kind, known.chosen)
        elif option and (unclear or len(proof) != 1):
            decision = Decision(kind, option)
        elif not (option or known.setting) and (doubt := _year_doubt(column.name, own, proof)):
            decision = Decision(kind, DAY_FIRST, *doubt)
        elif proof:
            decision = Decision(kind, proof.most_common(1)[0][0])
        elif len(shown) == 1:
            decision = Decision(kind, shown.pop())
        elif known.setting or not unclear:
            decision = Decision(kind, known.setting)
        elif kind is Kind.NUMBER and not shown and _points_by_default(own, unclear, separator):
            decision = Decision(kind, POINT)
        else:
            decision = Decision(kind, "", *_doubt(column.name, unclear, kind, readings))
        if known.carried and (decision.doubt or _could_be_codes(own)):
            decision = Decision(Kind.TEXT)
        decisions.append(decision)
    return decisions


def _could_be_codes(groups: Sequence[Group]) -> bool:
    """As numbers, ids would lose their leading zeros, and long ones their last digits."""
    return bool(groups) and all(text.isdigit() for group in groups for _, text in group.examples)


def _kind(column: Gathered, known: Expectation) -> Kind:
    if known.chosen:
        dated = known.chosen in DATE_ORDERS
        return (
            Kind.NUMBER
            if known.chosen in DECIMAL_MARKS
            else Kind("date" if dated else known.chosen)
        )
    if column.as_text:
        return Kind.TEXT
    counts = column.counts()
    numbers, dates, words = counts[Sort.NUMBER], counts[Sort.DATE], counts[Sort.WORD]
    if not numbers + dates:
        return known.kind or (Kind.TEXT if words else Kind.NUMBER)
    if words > numbers + dates and not known.kind and not _few_words_among_values(column):
        return Kind.TEXT
    return Kind.NUMBER if numbers >= dates and not _are_months(column, known) else Kind.DATE


def _are_months(column: Gathered, known: Expectation) -> bool:
    """01.2024 has the shape of a number, but no number is written with that first zero."""
    texts = [text for g in column.groups if g.style.sort is Sort.NUMBER for _, text in g.examples]
    padded = known.kind is Kind.DATE or any(text.startswith("0") for text in texts)
    return padded and bool(texts) and all(map(_MONTH.fullmatch, texts))


def _few_words_among_values(column: Gathered) -> bool:
    """A word such as "pending" can fill most of a column of numbers."""
    stretches = column.in_order
    words = {word for stretch in stretches for word in stretch.words[:4]}
    impossible = any(g.style.sort is Sort.DATE and not any(g.readable) for g in column.groups)
    values = {
        text for g in column.groups if g.style.sort is not Sort.WORD and any(g.readable)
        for _, text in g.examples
    }  # fmt: skip
    return len(words) <= 3 and not impossible and len(values | column.examples) > len(words)


def _proofs(groups: Sequence[Group], kind: Kind) -> Counter[str]:
    """How many cells can be read in only the one way, and how many in only the other."""
    proofs: Counter[str] = Counter()
    for group in groups:
        if sum(group.readable) == 1:
            proofs[_READINGS[kind][group.readable[1]]] += group.size
    return proofs


def _points_by_default(groups: Sequence[Group], unclear: Group, separator: str | None) -> bool:
    """For a column of numbers like 1.234 or 1,234, in a file that proves neither mark."""
    grouped = [group for group in groups if group.ambiguous]
    largest = max((group.sizes[1] for group in groups if not group.ambiguous), default=0)
    # 950 beside 1,200 is a smaller number written without a separator, not a far larger one.
    continues = max(100, 10 * min(group.sizes[0] for group in grouped)) <= largest < 1000
    if len({group.style.forms for group in grouped}) > 1:
        return False
    if unclear.style.forms[0] == GROUPED:
        return continues or unclear.style.unit in ("$", "US$", "£", "¥")
    return not (continues and separator == ";")


def _shown(cell: str, group: Group, kind: Kind, setting: str) -> str:
    style = with_year_first(group.style) if setting == YEAR_FIRST else group.style
    values = parse_cells([plain(cell)], style, Decision(kind, setting).reading)
    return Column("", values, kind).describe(values[0])


def _doubt(
    name: str, group: Group, kind: Kind, settings: Sequence[str]
) -> tuple[str, tuple[Reading, ...]]:
    line, cell = group.examples[0]
    values = {setting: _shown(cell, group, kind, setting) for setting in settings}
    values = {key: value for key, value in values.items() if value}
    option = "decimal" if kind is Kind.NUMBER else "dates"
    readings = tuple(Reading(cell, value, option, key) for key, value in values.items())
    return doubt_about(name, cell, line, values), readings


def _year_doubt(
    name: str, groups: Sequence[Group], proof: Counter[str]
) -> tuple[str, tuple[Reading, ...]] | None:
    """24-01-31 is as likely to start with its year as to end with it."""
    short = [group for group in groups if "%d-%m-%y" in (group.style.forms[1] or "")]
    for group in short:
        cells = [plain(cell) for _, cell in group.examples]
        if np.isnan(parse_cells(cells, with_year_first(group.style), 0)).any():
            return None
    return (
        _doubt(name, short[0], Kind.DATE, [*(proof or DATE_ORDERS), YEAR_FIRST]) if short else None
    )
