"""Finds the row of names, and the first row of data, among the first rows of a file."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.formats.grid import Row, filled
from ridgelab.engine.importing.layout.pattern import RowPattern
from ridgelab.engine.importing.shapes import UNIT, YEAR, Sort, has_value, sort_of, text_of
from ridgelab.engine.tables.table import match_name

_UNIT_LABEL = re.compile(
    rf"[(\[].*[)\]]|(?:in |square |thousand |million )*(?:feet|{UNIT.pattern})\^?[23]?"
    r"|\w{1,4}/\w{1,4}\^?\d?|k[$€£]"
    r"|(?i:units?|einheit|[dmy]{2,4}([-/.][dmy]{2,4})+|hh:mm(:ss)?|int|float|string|numeric)"
)
_RULE = re.compile(r"[-=:+_ ]*[-=]{2}[-=:+_ ]*")


class Top(NamedTuple):
    """Positions among the rows."""

    header: int | None
    data: int


def find_top(
    rows: Sequence[Row], pattern: RowPattern, header_row: int | None, known: Collection[str] | None
) -> Top:
    """`known` has the names to expect, in a file of rows to predict."""
    if header_row == 0:
        return Top(None, next((i for i, row in enumerate(rows) if _is_data(row, pattern)), 0))
    if header_row is not None:
        header = next((i for i, row in enumerate(rows) if row.line == header_row - 1), None)
        if header is None or not filled(rows[header].cells):
            raise InputError(f"Line {header_row:,} holds no column names. Check --header-row.")
    elif (header := _known_header(rows, known or ())) is None:
        header, data = _guess(rows, pattern)
        if header is None:
            return Top(None, data)
    return Top(header, _first_under(rows, header, pattern, only_units=known is not None))


def _known_header(rows: Sequence[Row], known: Collection[str]) -> int | None:
    def matches(place: int) -> int:
        names = filled(rows[place].cells)
        count = sum(name in known or bool(match_name(name, known)) for name in names[:20])
        return count if 2 * count >= len(names[:20]) else 0

    best = max(range(min(len(rows), 20)), key=matches) if known else None
    return best if best is not None and matches(best) else None


def _is_data(row: Row, pattern: RowPattern) -> bool:
    fits, misfits = pattern.match(row.cells)
    wide = len(row.cells) >= pattern.width or fits > 1 or 2 * len(row.cells) > pattern.width + 1
    return fits > 0 and not misfits and wide and not text_of(row.cells[0]).startswith("# ")


def _guess(rows: Sequence[Row], pattern: RowPattern) -> tuple[int | None, int]:
    if not pattern.sorts:
        wide = (i for i, row in enumerate(rows) if len(row.cells) >= pattern.width)
        return next((i for i in wide if filled(rows[i].cells)), 0), 0
    header, start = None, 0
    while True:
        data = next((i for i in range(start, len(rows)) if _is_data(rows[i], pattern)), None)
        if data is None:
            data = max(i for i, row in enumerate(rows) if pattern.match(row.cells).fits)
        header = _best_names(rows, range(start, data), pattern)
        # Settings above a table can look like a small table themselves.
        later = _later_header(rows, header, data, pattern)
        if later is None or later <= start:
            break
        start = later
    if (header is None or _is_partial(rows[header], pattern)) and _numbers_are_names(
        rows[data:], pattern
    ):
        return data, data + 1
    while header is None and data and len(filled(rows[data - 1].cells)) >= max(pattern.used, 2):
        data -= 1  # A row with a stray word in it.
    if header is None:
        while data and len(rows[data - 1].cells) == pattern.width > 1:
            if pattern.match(rows[data - 1].cells).misfits or not filled(rows[data - 1].cells):
                break
            data -= 1  # A row of missing values.
    return header, data


def _is_partial(row: Row, pattern: RowPattern) -> bool:
    return len(filled(row.cells)) < pattern.used - 1


def _could_name(row: Row, pattern: RowPattern) -> bool:
    fits, misfits = pattern.match(row.cells)
    count = len(filled(row.cells))
    if count == 1 < pattern.used and (text_of(row.cells[0]) or pattern.used > 2):
        return False
    if all(_RULE.fullmatch(text) for text in filled(row.cells)):
        return False
    first_is_word = bool(row.cells) and 0 in pattern.sorts and sort_of(row.cells[0]) is Sort.WORD
    return misfits > 0 and (misfits >= fits or first_is_word or _has_years(row, pattern))


def _has_years(row: Row, pattern: RowPattern) -> bool:
    numbers = [text_of(cell) for cell in row.cells if sort_of(cell) is Sort.NUMBER]
    return all(map(YEAR.fullmatch, numbers))


def _best_names(rows: Sequence[Row], places: range, pattern: RowPattern) -> int | None:
    """The row with the most distinct names, unless it holds the units of a row above it."""
    best: int | None = None
    for place in (place for place in places if _could_name(rows[place], pattern)):
        if best is None:
            best = place
            continue
        between = rows[best + 1 : place + 1]
        joined = all(filled(row.cells) for row in between)
        upper, lower = (_merit(rows[i], pattern) for i in (best, place))
        if joined and _stands_for_names(rows[best], pattern):
            if pattern.match(rows[place].cells).fits > pattern.match(rows[best].cells).fits:
                continue  # The first row of data, with a stray word in it.
            if any(_holds_units(row, pattern) for row in between):
                continue
            if upper == lower and pattern.used > 3:  # No title or setting has so many cells.
                continue
        # A setting holds a value. Names hold none, but may end in a Comment that no row fills.
        settings = has_value(rows[best].cells) and not has_value(rows[place].cells)
        if settings and len(filled(rows[place].cells)) > pattern.width:
            best = place
        if lower >= upper or (not joined and not _is_partial(rows[place], pattern)):
            best = place
    return best


def _merit(row: Row, pattern: RowPattern) -> tuple[int, ...]:
    names = filled(row.cells)
    spilling = len(names) > pattern.width
    return not spilling, len(set(names)), len(names), not names[0].startswith("#")


def _stands_for_names(row: Row, pattern: RowPattern) -> bool:
    names = filled(row.cells)
    whole = len(names) >= max(pattern.used - (not text_of(row.cells[0])), 1)
    return whole and len(names) <= pattern.width and not names[0].endswith(":")


def _holds_units(row: Row, pattern: RowPattern) -> bool:
    texts = [text for text in filled(row.cells) if text != "-"]
    units = [text for text in texts if len(text) < 60 and _UNIT_LABEL.fullmatch(text)]
    # A lone letter, as in "t, V", is as likely a name.
    return 2 * len(units) + any(len(unit) > 1 for unit in units) > len(texts)


def _later_header(
    rows: Sequence[Row], header: int | None, data: int, pattern: RowPattern
) -> int | None:
    names = [] if header is None else filled(rows[header].cells)
    for place in range(data + 1, min(len(rows), (len(rows) + data) // 2 + 2, data + 100)):
        texts = filled(rows[place].cells)
        if texts == names or len(set(texts)) < max(pattern.used, len(names), 2):
            continue
        if pattern.match(rows[place].cells).misfits < len(pattern.sorts):
            continue
        apart = len(filled(rows[place - 1].cells)) < min(pattern.used, 2)
        wider = len(texts) > max(len(filled(row.cells)) for row in rows[data:place])
        if texts[0][0] != "#" and (apart or wider or (not names and len(pattern.sorts) > 1)):
            parts = rows[data:place], rows[place:]
            above, below = (sum(_is_data(row, pattern) for row in part) for part in parts)
            return place if below > above or (below and wider) else None
    return None


def _numbers_are_names(rows: Sequence[Row], pattern: RowPattern) -> bool:
    """Whether the first row holds years, or a ruler such as 400, 402, 404, and not data."""
    places = [place for place, sort in pattern.sorts.items() if sort is Sort.NUMBER]
    first = [text_of(cell) for cell in rows[0].cells]
    cornered = not first[0] and all(text_of(row.cells[0]) for row in rows[1:9] if row.cells)
    places = [place for place in places if place < len(first) and (place or not cornered)]
    if len(rows) < 2 or not places or Sort.DATE in map(sort_of, first):
        return False
    if not all(re.fullmatch("[0-9]{1,9}", first[place]) for place in places):
        return False
    numbers = [int(first[place]) for place in places]
    steps = {after - before for before, after in pairwise(numbers)}
    below = [text_of(row.cells[p]) for row in rows[1:30] for p in places if p < len(row.cells)]
    below = [text for text in below if sort_of(text) is Sort.NUMBER]
    if _has_years(rows[0], pattern) and len(set(numbers)) == len(numbers):
        alike = sum(bool(re.fullmatch(r"[1-3]\d{3}|[5-9]\d\d", text)) for text in below)
        return 4 * alike <= len(below) or (len(steps) == 1 and (len(numbers) > 2 or steps == {1}))
    ruler = len(steps) == 1 and 0 not in steps
    fractional = 4 * sum(text.lstrip("-").isdigit() for text in below) < len(below)
    return ruler and (cornered or (len(numbers) > 2 and fractional and pattern.used > 2))


def _first_under(rows: Sequence[Row], header: int, pattern: RowPattern, only_units: bool) -> int:
    """Passes over rows of units and codes under the names."""
    data = header + 1
    for place in range(header + 1, min(header + 6, len(rows))):
        row = rows[place]
        fits, misfits = pattern.match(row.cells)
        texts = filled(row.cells)
        if not texts:
            continue
        ruled = place == header + 1 and all(map(_RULE.fullmatch, texts)) and not only_units
        units = _holds_units(row, pattern) and misfits > fits
        labels = not fits and (misfits > 1 or (misfits and data > header + 1)) and not only_units
        if not (ruled or units or labels):
            break
        data = place + 1
    return data
