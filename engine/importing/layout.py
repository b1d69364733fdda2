"""Where the table is among a file's rows: its names, and which rows are not data."""

import re
from collections.abc import Collection, Sequence

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.cells import Cell, Sort, sort_of, text_of
from ridgelab.engine.importing.grid import Batch, Row, batch_of
from ridgelab.engine.importing.header import find_top
from ridgelab.engine.importing.profile import Profile, filled, skipped_note
from ridgelab.engine.importing.readings import level_of
from ridgelab.engine.importing.totals import TOTAL
from ridgelab.engine.wording import counted

_CENTRE = r"mean|median|mittelwert|moyenne"
_STATISTIC = (
    rf"{_CENTRE}|average|avg|min|max|minimum|maximum|range|count|n|iqr|var|variance"
    r"|s\.?d|s\.?e\.?m?|st\w*\.? ?(?:dev|err)\w*|std|%? ?(?:cv|rsd) ?(?:%|\(%\))?"
)
_TOTAL_LABEL = re.compile(rf"(?i)(?:{TOTAL})(?:[ :(].*)?|.* total")
_SUMMARY_LABEL = re.compile(rf"(?i)(?:{TOTAL}|{_STATISTIC})\.?|.+:")
_SUMMARY_START = re.compile(rf"(?i)(?:{TOTAL}|{_CENTRE}|average|avg):?")
_COMMENT = re.compile(r"#|//|%|```")
_NAME_PREFIX = re.compile(r"(?:#+|//|%(?= \w+$)) *(?!of |[# ])(?=\S)")


class Layout:
    def __init__(
        self,
        rows: Sequence[Row],
        separator: str | None,
        header_row: int | None,
        known: Collection[str] | None,
    ) -> None:
        """`rows` are the file's first. With `known` names, rows with no values are kept too."""
        if not any(filled(row.cells) for row in rows):
            raise InputError("It is empty.")
        self._separator, self._keeps_empty = separator, known is not None
        self._profile = Profile([row for row in rows if filled(row.cells)])
        header, data = find_top(rows, self._profile, header_row, known)
        self.first_line = rows[data].line if data < len(rows) else rows[-1].line + 1
        self.notes = skipped_note(rows[: data if header is None else header], "above the table")
        self._header: list[str] = []
        if header is None:
            self.names = [""] * self._profile.width
        else:
            self._header = filled(rows[header].cells)
            self.notes += skipped_note(rows[header + 1 : data], "under the column names")
            self.names = self._names(rows, header, rows[data:])
        self.named = len(self.names)
        self.names += [""] * (self._profile.width - self.named)

    def _names(self, rows: Sequence[Row], header: int, data: Sequence[Row]) -> list[str]:
        names = [" ".join(level_of(text_of(cell)).split()) for cell in rows[header].cells]
        if prefix := _NAME_PREFIX.match(names[0]):
            names[0] = names[0][prefix.end() :]
        if header and len(filled(above := rows[header - 1].cells)) > 1:
            # A name in a cell merged over two rows stands in the upper one.
            for place, cell in enumerate(above[: len(names)]):
                names[place] = names[place] or " ".join(text_of(cell).split())
        return ["", *names] if self._has_row_names(len(names), data) else names

    def _has_row_names(self, named: int, data: Sequence[Row]) -> bool:
        """R writes a first column that has no name, and no separator for one."""
        whole = [row.cells for row in data[:20] if filled(row.cells)]
        if not whole or any(len(cells) != named + 1 for cells in whole):
            return False
        labels = [text_of(cells[0]) for cells in whole]
        if len(set(labels)) < len(labels) or not all(text_of(cells[-1]) for cells in whole):
            return False
        # Between commas, one cell too many is more often an unquoted decimal comma.
        return self._separator != "," and (
            0 not in self._profile.sorts or all(map(str.isdigit, labels))
        )

    def may_be_aside(self, first: str) -> bool:
        """Whether a row that starts with this text needs a closer look."""
        first = first.strip()
        marked = _COMMENT.match(first) or first in self._header[:1] or _TOTAL_LABEL.fullmatch(first)
        # Never a number: a block must have the same rows whether or not pandas parses its cells.
        return bool(marked) and sort_of(first) is Sort.WORD

    def keeps_blank(self, cells: Sequence[Cell]) -> bool:
        return self._keeps_empty and (len(cells) > 1 or len(self.names) == 1)

    def batch(self, rows: Sequence[Row], last: bool) -> Batch:
        """The data among these rows. Only the `last` rows of a file can hold its footer."""
        rows = [row for row in rows if row.line >= self.first_line]
        while last and rows and not rows[-1].cells:
            rows.pop()
        end = self._footer(rows) if last else len(rows)
        kept, skipped = [], []
        for row in rows[:end]:
            first = next((c for c in row.cells if not isinstance(c, str) or c.strip()), None)
            if first is None:
                if self.keeps_blank(row.cells):
                    kept.append(row)
            elif isinstance(first, str) and self.may_be_aside(first) and self._is_aside(row.cells):
                skipped.append(row)
            else:
                self._check_width(row)
                kept.append(row)
        return batch_of(kept, len(self.names), [*skipped, *rows[end:]])

    def _is_aside(self, cells: Sequence[Cell]) -> bool:
        """A comment, a subtotal, or the names again."""
        texts = filled(cells)
        fits, misfits = self._profile.match(cells)
        if _COMMENT.match(texts[0]):
            hashed_data = len(cells) == self._profile.width and (fits or not misfits)
            return not hashed_data or (0 in self._profile.sorts and sort_of(cells[0]) is Sort.WORD)
        if texts == self._header:
            return bool(misfits)
        subtotal = texts[0].lower().startswith(("subtotal", "sub-total", "sub total"))
        return bool(_TOTAL_LABEL.fullmatch(texts[0])) and (
            subtotal or (0 in self._profile.sorts and bool(misfits))
        )

    def _check_width(self, row: Row) -> None:
        count = len(row.cells)
        if count > self.named and filled(row.cells[self.named :]):
            advice = "A cell that holds the separator, such as a decimal comma, needs quotes."
        elif count < self.named and self._separator == " " and self._profile.match(row.cells).fits:
            advice = "With spaces between cells, a missing one needs a mark such as NA."
        else:
            return
        raise InputError(
            f"Line {row.line + 1:,} has {counted(count, 'cell')}, "
            f"but the table has {counted(self.named, 'column')}. {advice}"
        )

    def _footer(self, rows: Sequence[Row]) -> int:
        """Where the totals, notes or other tables under the data begin."""
        end = self._statistics(rows[: self._next_table(rows)])
        for place in range(end - 1, -1, -1):
            if not filled(rows[place].cells):
                continue
            if not self._is_footer(rows, place):
                break
            end = place
        while 0 < end < len(rows) and not filled(rows[end - 1].cells):
            end -= 1
        return end

    def _next_table(self, rows: Sequence[Row]) -> int:
        """A blank row, then other names over the columns of values."""
        for place in range(1, len(rows)):
            if any(rows[place - 1].cells) or len(texts := filled(rows[place].cells)) < 2:
                continue
            fits, misfits = self._profile.match(rows[place].cells)
            names = len(set(texts)) == len(texts) and texts != self._header
            if not fits and misfits > 1 and names and not _COMMENT.match(texts[0]):
                return place
        return len(rows)

    def _statistics(self, rows: Sequence[Row]) -> int:
        """Where a closing block such as Mean, SD and N begins, even if some labels are unknown."""
        if not self._profile.sorts:
            return len(rows)
        recent = range(max(len(rows) - 50, 0), len(rows))
        labels = {place: texts[0] for place in recent if (texts := filled(rows[place].cells))}
        places, texts = list(labels), list(labels.values())
        for start in range(max(len(texts) - 12, 2), len(texts) - 1):
            block = texts[start:]
            known = sum(bool(_SUMMARY_LABEL.fullmatch(text)) for text in block)
            # Good, Average and Poor are grades, and Total is a company.
            sure = known > 1 or re.fullmatch(rf"(?i)(?:{_CENTRE}):?", block[0])
            new = len(set(block).difference(texts[:start])) == len(block)
            words = all(sort_of(text) is Sort.WORD for text in block)
            if _SUMMARY_START.fullmatch(block[0]) and sure and new and words:
                return places[start]
        return len(rows)

    def _is_footer(self, rows: Sequence[Row], place: int) -> bool:
        cells, profile = rows[place].cells, self._profile
        texts = filled(cells)
        fits, misfits = profile.match(cells)
        if not profile.sorts or sort_of(texts[0]) is not Sort.WORD:
            return False
        earlier = rows[max(place - 30, 0) : place]
        apart = any(not filled(row.cells) for row in earlier[-1:])
        if _SUMMARY_LABEL.fullmatch(texts[0]) or _TOTAL_LABEL.fullmatch(texts[0]):
            if misfits or apart:
                return True
            # In a column of names, Total can be a category and Max a person.
            labels = [text for row in earlier for text in filled(row.cells)[:1]]
            closes = re.fullmatch(rf"(?i)({TOTAL}|mean|average|median):?|.+:", texts[0])
            follows = bool(labels) and bool(_SUMMARY_LABEL.fullmatch(labels[-1]))
            if (closes or follows) and texts[0] not in labels and place > 1:
                return True
        if fits:
            return apart and misfits > 0 and len(texts) < profile.used
        prose = len(texts) == 1 and (
            len(cells) < profile.width or bool(re.search(r":|©|( \S+){3}", texts[0]))
        )
        if self._keeps_empty:
            return prose and len(self.names) > 1
        return apart or prose or (misfits > 0 and (0 in profile.sorts or len(cells) != self.named))
