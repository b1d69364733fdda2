"""Finds what follows the data: another table, or closing totals and notes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ridgelab.engine.importing.formats.grid import Row, filled
from ridgelab.engine.importing.layout.labels import (
    FAILURE,
    SUMMARY_TITLE,
    UNMISTAKABLE,
    statistic_named,
)
from ridgelab.engine.importing.layout.pattern import RowPattern
from ridgelab.engine.importing.shapes import YEAR, Cell, Sort, has_value, sort_of, text_of

COMMENT = re.compile(r"#|//|%|```")
_MOST_CLOSING_ROWS, _ROWS_COMPARED = 15, 4


def next_table(
    rows: Sequence[Row], pattern: RowPattern, header: list[str], titles: Sequence[list[str]]
) -> int | None:
    """The line of a blank row or a title that stands between the data and a new row of names.

    The first table's names again are a page break, if they come alone or under its own `titles`.
    """
    gap: list[Row] = []
    for place, row in enumerate(rows):
        fits = pattern.match(row.cells, most=3).fits
        if not (gap or fits) and _names_other_columns(rows, place, pattern, header):
            return row.line
        if gap and (
            _starts_table(row, gap, pattern, header, titles)
            or _names_fewer_columns(rows[place : place + 3], pattern)
            or _are_years_over_others(row, rows[max(place - len(gap) - 1, 0)])
        ):
            return gap[0].line
        if fits:
            gap = []
            continue
        texts = filled(row.cells)
        if len(texts) < 2 or (gap and (len(texts) < pattern.used or COMMENT.match(texts[0]))):
            is_stray = len(texts) == 1 and sort_of(texts[0]) is not Sort.WORD
            gap = [] if is_stray else [*gap[:9], row]
    return None


def _starts_table(
    row: Row, gap: list[Row], pattern: RowPattern, header: list[str], titles: Sequence[list[str]]
) -> bool:
    texts = filled(row.cells)
    headings = [heading for above in gap if (heading := filled(above.cells))]
    blank = len(headings) < len(gap)
    if len(texts) == 1:
        return blank and pattern.used > 1 and bool(SUMMARY_TITLE.fullmatch(texts[0]))
    if texts and COMMENT.match(texts[0]):
        # Where the names are a comment, so are the next table's.
        alike = bool(header) and texts[0][0] == header[0][0] and len(texts) == len(header)
        return blank and alike and _are_all_words(row, pattern) and texts not in titles
    if texts == header:
        new = any(not _is_like_any(heading, titles) for heading in headings)
        return _are_names(row, pattern, header) and (new or not headings)
    return _are_names(row, pattern, header)


def _names_fewer_columns(rows: Sequence[Row], pattern: RowPattern) -> bool:
    """Whether the first row does, and the others hold values in just those."""
    names, *below = (filled(row.cells) for row in rows)
    return (
        1 < len(names) < pattern.used
        and pattern.match(rows[0].cells).misfits > 0
        and not has_value(names)
        and _are_plain_names(names)
        and bool(below)
        and all(len(texts) == len(names) and has_value(texts) for texts in below)
    )


def _are_years_over_others(row: Row, last: Row) -> bool:
    """Such as item, 2020, 2021, where the `last` row of data has no years."""

    def years(cells: Sequence[Cell]) -> list[int]:
        return [int(text) for text in filled(cells) if YEAR.fullmatch(text)]

    own, texts = years(row.cells), filled(row.cells)
    in_turn = {abs(after - before) for before, after in pairwise(own)} == {1}
    others = [text for text in texts if not YEAR.fullmatch(text)]
    return in_turn and not has_value(others) and not years(last.cells)


def _is_like_any(texts: list[str], titles: Sequence[list[str]]) -> bool:
    """A comment, a page number, or a title again."""
    return texts in titles or bool(COMMENT.match(texts[0]) or re.search(r"(?i)page \d", texts[-1]))


def _names_other_columns(
    rows: Sequence[Row], place: int, pattern: RowPattern, header: list[str]
) -> bool:
    """Straight under the data, a row of words may also be remarks in place of readings."""
    row, texts = rows[place], filled(rows[place].cells)
    if not header or texts == header or not _are_names(row, pattern, header):
        return False
    if texts[0] == header[0]:
        return True
    above, below = rows[max(place - _ROWS_COMPARED, 0) : place], rows[place + 1 : place + 3]
    repeats = any(
        a == b for other in above for a, b in zip(filled(other.cells), texts, strict=False)
    )
    return (
        len(pattern.sorts) > 1
        and _are_all_words(row, pattern)
        and _are_plain_names(texts)
        and bool(above and below)
        and all(has_value(other.cells) for other in below)
        and not repeats
        and not _series_goes_on([*above, below[0]], min(pattern.sorts))
    )


def _are_all_words(row: Row, pattern: RowPattern) -> bool:
    return pattern.match(row.cells).misfits == len(pattern.sorts) and not has_value(row.cells)


def _are_plain_names(texts: list[str]) -> bool:
    return all(t[0].isalpha() and len(t) < 40 and not FAILURE.search(t) for t in texts)


def _series_goes_on(rows: Sequence[Row], place: int) -> bool:
    """Whether the last row takes a column one more of its usual steps."""
    try:
        numbers = [float(text_of(row.cells[place]).replace(",", ".")) for row in rows]
    except (ValueError, IndexError):
        return False
    *steps, last = (after - before for before, after in pairwise(numbers))
    return bool(steps) and all(0 < last * step <= 3 * step * step for step in steps)


def _are_names(row: Row, pattern: RowPattern, header: list[str]) -> bool:
    texts = filled(row.cells)
    if len(set(texts)) < max(len(texts), 2) or COMMENT.match(texts[0]):
        return False
    fits, misfits = pattern.match(row.cells)
    if texts == header:
        return bool(misfits)
    return not fits and misfits >= min(len(pattern.sorts), 2)


def footer_start(rows: Sequence[Row], pattern: RowPattern, named: int, predicting: bool) -> int:
    """The position, among a table's last rows, at which totals and notes begin."""
    if not pattern.sorts:
        return len(rows)
    recent = [place for place in range(len(rows))[-50:] if filled(rows[place].cells)]
    recent = recent[-_MOST_CLOSING_ROWS:]
    end = len(rows)
    for count, place in enumerate(recent):
        rest = [rows[later] for later in recent[count + 1 :]]
        if _starts_statistics(rows, place, rest, pattern) or (
            not predicting and _is_closing_code(rows[place], rest, pattern)
        ):
            end = place
            break
    for place in range(end - 1, -1, -1):
        if filled(rows[place].cells):
            if not _is_note(rows, place, pattern, named, predicting):
                break
            end = place
    while 0 < end < len(rows) and not filled(rows[end - 1].cells):
        end -= 1
    return end


def _is_apart(rows: Sequence[Row], place: int) -> bool:
    """After a blank row, unless the rows before it are spaced out too."""
    blank = [not filled(row.cells) for row in rows[max(place - 3, 0) : place]]
    return bool(blank) and blank[-1] and blank != [True, False, True]


def _starts_statistics(
    rows: Sequence[Row], place: int, rest: Sequence[Row], pattern: RowPattern
) -> bool:
    """By how the row is set off. One that looks like data is judged by its values, in `totals`."""
    cells = rows[place].cells
    label, *others = (filled(row.cells)[0] for row in (rows[place], *rest))
    if not (statistic_named(label) or label.endswith(":")) or sort_of(label) is not Sort.WORD:
        return False
    if any(sort_of(text) is not Sort.WORD for text in others):
        return False
    in_values = pattern.match(cells).misfits and 0 in pattern.sorts
    known = 1 + sum(bool(statistic_named(text)) for text in others)
    data_follow = sum(pattern.match(row.cells).fits > 0 for row in rest) >= 2 * known
    alone = not rest and place > 1 and label not in filled(rows[place - 1].cells)
    set_off = _is_apart(rows, place) or UNMISTAKABLE.fullmatch(label)
    return bool(in_values or (set_off and not data_follow) or (alone and label.endswith(":")))


def _is_closing_code(row: Row, rest: Sequence[Row], pattern: RowPattern) -> bool:
    """A number on a line of its own, such as the file's code for a missing value."""
    return (
        len(texts := filled(row.cells)) == 1 < pattern.used
        and sort_of(texts[0]) is Sort.NUMBER
        and (len(row.cells) == 1 or any(pattern.match(r.cells).misfits for r in rest))
        and not any(_is_whole(r, pattern) for r in rest)
    )


def _is_whole(row: Row, pattern: RowPattern) -> bool:
    fits, misfits = pattern.match(row.cells)
    return len(row.cells) == pattern.width and fits > misfits


def _is_note(
    rows: Sequence[Row], place: int, pattern: RowPattern, named: int, predicting: bool
) -> bool:
    cells = rows[place].cells
    texts = filled(cells)
    fits, misfits = pattern.match(cells)
    if sort_of(texts[0]) is not Sort.WORD:
        return False
    apart = _is_apart(rows, place)
    if fits:
        return misfits > 0 and ((apart and len(texts) < pattern.used) or misfits > max(fits, 1))
    prose = len(texts) == 1 and (
        len(cells) < pattern.width or bool(re.search(r":|©|( \S+){3}", texts[0]))
    )
    if predicting:
        return prose and pattern.width > 1
    return apart or prose or (misfits > 0 and (0 in pattern.sorts or len(cells) != named))
