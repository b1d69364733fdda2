"""Finds what follows the data: another table, or closing totals and notes."""

import re
from collections.abc import Sequence

from ridgelab.engine.importing.formats.grid import Row, filled
from ridgelab.engine.importing.layout.labels import UNMISTAKABLE, statistic_named
from ridgelab.engine.importing.layout.pattern import RowPattern
from ridgelab.engine.importing.shapes import Sort, sort_of

COMMENT = re.compile(r"#|//|%|```")
_MOST_CLOSING_ROWS = 15


def next_table(
    rows: Sequence[Row], pattern: RowPattern, header: list[str], titles: Sequence[list[str]]
) -> int | None:
    """The line of a blank row or a title that stands between the data and a new row of names.

    The first table's names again are a page break, if they come alone or under its own `titles`.
    """
    gap: list[Row] = []
    for row in rows:
        if not gap and _names_other_columns(row, pattern, header):
            return row.line
        if gap and _are_names(row, pattern, header):
            headings = [texts for above in gap if (texts := filled(above.cells))]
            new = [texts for texts in headings if not _is_like_any(texts, titles)]
            blank = len(headings) < len(gap)
            if filled(row.cells) != header or (blank and not headings) or new:
                return gap[0].line
        if pattern.match(row.cells, most=3).fits:
            gap = []
        elif len(texts := filled(row.cells)) < 2 or (gap and len(texts) < pattern.used):
            is_stray = len(texts) == 1 and sort_of(texts[0]) is not Sort.WORD
            gap = [] if is_stray else [*gap[:9], row]
    return None


def _is_like_any(texts: list[str], titles: Sequence[list[str]]) -> bool:
    """A comment, a page number, or a title again."""
    return texts in titles or bool(COMMENT.match(texts[0]) or re.search(r"(?i)page \d", texts[-1]))


def _names_other_columns(row: Row, pattern: RowPattern, header: list[str]) -> bool:
    """Straight under the data, only the header's first name tells names from a row of remarks."""
    starts_alike = bool(header) and any(cell == header[0] for cell in row.cells[:1])
    return starts_alike and filled(row.cells) != header and _are_names(row, pattern, header)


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
