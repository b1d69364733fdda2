"""Decides, from a whole column, whether it holds numbers, dates, times or text."""

import re
from itertools import pairwise

from ridgelab.engine.importing.columns.expectations import Expectation
from ridgelab.engine.importing.columns.gathering import Gathered
from ridgelab.engine.importing.columns.packed import unpacked
from ridgelab.engine.importing.shapes import SECONDS_IN, VALUES, Sort
from ridgelab.engine.tables.read_options import CLOCK_FORMS, DATE_ORDERS
from ridgelab.engine.tables.table import Kind

_MONTH = re.compile(r"(0[1-9]|1[0-2])\.(18|19|20)\d\d")
_RATIO = re.compile(r"\d+:\d+")


def sort_of_column(column: Gathered, known: Expectation) -> Sort:
    """One of `VALUES`, or WORD for text."""
    if column.as_text:
        return Sort.WORD
    if known.chosen in (Kind.DATE, *DATE_ORDERS):
        return Sort.DATE
    counts = column.counts()
    if known.chosen in CLOCK_FORMS or (known.chosen and counts[Sort.CLOCK] > counts[Sort.NUMBER]):
        return Sort.CLOCK
    if known.chosen:
        return Sort.NUMBER
    values, words = sum(counts[sort] for sort in VALUES), counts[Sort.WORD]
    if not values:
        if known.kind and not (words and _few_words(column) <= {"true", "false"}):
            return Sort.DATE if known.kind is Kind.DATE else Sort.NUMBER
        signs = {mark for cells in column.in_order for mark in cells.marks if not mark.strip("*")}
        return Sort.WORD if words or len(signs) > 1 else Sort.NUMBER  # Stars can be ratings.
    sort = max(VALUES, key=counts.__getitem__)
    if sort is Sort.NUMBER and (counts[Sort.CLOCK] or (known.like and known.like.clock)):
        units = {group.style.unit for group in column.groups if group.style.sort is Sort.NUMBER}
        if units and units <= SECONDS_IN.keys():
            return Sort.CLOCK
    if not known.kind and (
        (words > values and not _few_words_among_values(column))
        or (sort is Sort.NUMBER and _are_lettered_codes(column))
        or (sort is Sort.CLOCK and _are_ratios(column))
        or (sort is Sort.DATE and _are_days_without_years(column))
    ):
        return Sort.WORD
    return Sort.DATE if sort is Sort.NUMBER and _are_months(column, known) else sort


def _are_months(column: Gathered, known: Expectation) -> bool:
    """01.2024 has the shape of a number, but no number is written with that first zero."""
    texts = [text for g in column.groups if g.style.sort is Sort.NUMBER for _, text in g.examples]
    padded = known.kind is Kind.DATE or any(text.startswith("0") for text in texts)
    return padded and bool(texts) and all(map(_MONTH.fullmatch, texts))


def _are_lettered_codes(column: Gathered) -> bool:
    """7 b and 7 c are classes, unless they stand among plain numbers."""
    groups = [group for group in column.groups if group.style.sort is Sort.NUMBER]
    if column.arrays or not all(group.style.flag for group in groups):
        return False
    cells = {
        (text.removesuffix(g.style.flag), g.style.flag) for g in groups for _, text in g.examples
    }
    return 4 * len({number for number, _ in cells}) <= 3 * len(cells)


def _are_ratios(column: Gathered) -> bool:
    """1:20 is a dilution where 1:80 or 1:160 stands beside it."""
    odd = [g for g in column.groups if g.style.sort is Sort.WORD or g.is_impossible]
    return any(_RATIO.fullmatch(text) for group in odd for _, text in group.examples)


def _are_days_without_years(column: Gathered) -> bool:
    """Jan-24 is a month of 2024, unless Jan-25 comes straight after it."""
    months = [group.examples for group in column.groups if group.style.forms[0] == "y"]
    if any(int(text[-2:]) > 31 for cells in months for _, text in cells if text[-2:].isdigit()):
        return False
    pairs = (pair for cells in months for pair in pairwise(cells))
    return any(below == line + 1 and text != other for (line, text), (below, other) in pairs)


def _few_words(column: Gathered) -> set[str]:
    """The first four of each block, in small letters."""
    return {
        word.lower()
        for cells in column.in_order
        for word in unpacked(cells.words[: min(len(cells.words) - len(cells.marks), 4)])
    }


def _few_words_among_values(column: Gathered) -> bool:
    """A word such as "pending" can fill most of a column of numbers."""
    words = _few_words(column)
    groups = [group for group in column.groups if group.style.sort in VALUES]
    values = {text for group in groups if not group.style.flag for _, text in group.examples}
    possible = not any(group.is_impossible for group in groups)
    return len(words) <= 3 and possible and len(values | column.examples) > len(words)
