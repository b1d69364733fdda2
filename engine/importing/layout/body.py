"""The table within a grid: its names, its rows of data, and the lines that are not data."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.formats.grid import Grid, Row, RowBlock, are_empty, filled
from ridgelab.engine.importing.layout.column_names import names_in, widened
from ridgelab.engine.importing.layout.footer import COMMENT, footer_start, next_table
from ridgelab.engine.importing.layout.header import find_top
from ridgelab.engine.importing.layout.labels import UNMISTAKABLE, statistic_named
from ridgelab.engine.importing.layout.pattern import RowPattern
from ridgelab.engine.importing.shapes import Cell, Sort, shape_of, sort_of
from ridgelab.engine.tables.read_options import ROW_NAMES, SKIP, ReadOptions
from ridgelab.engine.tables.skipped import SkippedLines, skipped_note
from ridgelab.engine.wording import clipped, counted

_ASIDE, SECOND_TABLE = "of totals, comments or notes", "of another table"
_LOOK_BACK = 4


def _texts_in(cells: Sequence[Cell] | np.ndarray) -> str:
    """Each on a line of its own, with a line end before the first."""
    column = np.asarray(cells)
    if column.dtype.kind == "S":
        return b"\n".join([b"", *column.tolist(), b""]).decode()
    return "\n".join(["", *(column[~are_empty(column)] if column.dtype == object else ()), ""])


class TableEnds(Exception):
    """A block holds the start of another table. Set `Body.end` to `line`, and read again."""

    def __init__(self, line: int) -> None:
        self.line = line


class Body:
    """All of a grid that states its names."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.names, self.notes = grid, grid.names or [], [*grid.notes]
        self.end = grid.line_count
        self.merged_cells = Counter[int]()
        self.overhangs: dict[int, str] = {}
        """By line, what stands past the last column in the rows read so far."""

    def closing_notes(self) -> list[str]:
        if not self.overhangs:
            return []
        line, count = min(self.overhangs), counted(len(self.overhangs), "row")
        text = clipped(self.overhangs[line])
        return [f"Ignored what follows the last column in {count}: “{text}” on line {line + 1:,}."]

    def block(
        self, number: int, mark: str, unparsed: Collection[int]
    ) -> tuple[RowBlock, list[SkippedLines]]:
        """Its rows of data, and its other lines. Any thread may ask."""
        block = self.grid.parsed(number, len(self.names), mark, unparsed)
        assert block is not None
        return block, []


class FoundBody(Body):
    """The table among the titles, comments and footers of a text file or a sheet."""

    def __init__(self, grid: Grid, options: ReadOptions, known: Collection[str] | None) -> None:
        """With `known` names the rows are to be predicted, so those with no values are kept too."""
        super().__init__(grid)
        rows = grid.head
        if not any(filled(row.cells) for row in rows):
            raise InputError("It is empty.")
        self._options, self._predicting = options, known is not None
        self._pattern = RowPattern(
            [row for row in rows if filled(row.cells)], grid.separator == " "
        )
        header, data = find_top(rows, self._pattern, options.header_row, known)
        if header is None and options.header_row is None and grid.separator == " ":
            # Climate indices open with their first and last year, over rows of twelve months.
            data += 2 * len(filled(rows[data].cells)) < self._pattern.used
        self._first_data = rows[data].line if data < len(rows) else rows[-1].line + 1
        self._start = self._first_data if header is None else rows[header].line + 1
        above = [row for row in rows[: data if header is None else header] if filled(row.cells)]
        self._titles = [filled(row.cells) for row in above]
        self.notes += skipped_note([self._skipped(row, "above the table") for row in above])
        self._header = [] if header is None else filled(rows[header].cells)
        names = [""] * self._pattern.width
        if header is not None:
            names, notes = widened(
                names_in(rows, header), grid, rows[data:], self._pattern, options.uneven_rows
            )
            self.notes += notes
        self._named = len(names)
        self.names = names + [""] * (self._pattern.width - len(names))
        self.merged_cells = grid.fill_merged_cells(self._first_data)
        self._first_words = {texts[0] for texts in (self._header, *self._titles) if texts}
        first_name = re.escape(self._header[0]) if self._header else "#"
        self._suspect = re.compile(
            rf"\n *(?:{COMMENT.pattern}|{first_name} *\n|(?i:grand |sub-? ?)(?i:total))"
        )

    def block(
        self, number: int, mark: str, unparsed: Collection[int]
    ) -> tuple[RowBlock, list[SkippedLines]]:
        span = self.grid.blocks[number]
        restored = any(a <= span.stop and span.start < b for a, b in self._options.keep_lines)
        if span.start >= self.end + _LOOK_BACK and not restored:
            whole = SkippedLines(span.start + 1, span.stop, len(span), SECOND_TABLE, "")
            return self._block_of([]), [whole]
        if number and span.stop < self.end:
            block = self.grid.parsed(number, len(self.names), mark, unparsed)
            if block is not None and self._is_all_data(block, span):
                return block, []
        kept, skipped = self._sorted_out(number)
        return self._block_of(kept), skipped

    def _is_all_data(self, block: RowBlock, span: range) -> bool:
        if not all(are_empty(cells).all() for cells in block.columns[self._named :]):
            return False
        if self._predicting and len(block.lines) < len(span):
            return False
        first, sorts = np.asarray(block.columns[0]), self._pattern.sorts
        unlabelled = are_empty(first)
        later = [np.asarray(cells)[unlabelled] for cells in block.columns[1:] if unlabelled.any()]
        labels = {text for cells in later for text in _texts_in(cells).split("\n")}
        if any(statistic_named(text.strip()) or COMMENT.match(text.strip()) for text in labels):
            return False
        if 0 not in sorts and self._suspect.search(_texts_in(first)):
            return False
        if not sorts:
            return True
        # Titles, names and totals put a word in the first column of values.
        shapes = set(shape_of(_texts_in(block.columns[min(sorts)])).split("\n"))
        words = [shape.strip() for shape in shapes if sort_of(shape) is Sort.WORD]
        titles = {shape_of(texts[0]) for texts in self._titles}
        if any(statistic_named(word) or COMMENT.match(word) or word in titles for word in words):
            return False
        # A row of names would have left no column of bare numbers.
        return not words or any(np.asarray(block.columns[p]).dtype.kind not in "OS" for p in sorts)

    def _block_of(self, rows: Sequence[Row]) -> RowBlock:
        width = len(self.names)
        columns = list(zip_longest(*(row.cells[: self._named] for row in rows), fillvalue=""))
        columns += [("",) * len(rows)] * (width - len(columns))
        return RowBlock(np.array([row.line for row in rows], np.intp), columns)

    def _sorted_out(self, number: int) -> tuple[list[Row], list[SkippedLines]]:
        span, every = self.grid.blocks[number], self.grid.rows(number)
        rows = [row for row in every if self._first_data <= row.line < self.end]
        last = span.start <= self.end - 1 < span.stop
        while last and rows and not rows[-1].cells:
            rows.pop()
        self._look_for_next_table(number, rows)
        end = footer_start(rows, self._pattern, self._named, self._predicting) if last else None
        footer = rows[end].line if end is not None and end < len(rows) else self.end
        last_line = rows[-1].line if rows else -1
        kept, skipped = [], []
        for row in every:
            if row.line < self._start:
                continue
            if not any(not isinstance(cell, str) or cell.strip() for cell in row.cells):
                is_row = len(row.cells) > 1 or len(self.names) == 1
                inside = self._first_data <= row.line < min(footer, last_line + 1)
                if self._predicting and is_row and inside:
                    kept.append(row)
            elif (where := self._why_skipped(row, footer)) and not self._is_restored(row, where):
                skipped.append(self._skipped(row, where))
            else:
                kept.append(row)
                if len(row.cells) > self._named and filled(row.cells[self._named :]):
                    self.overhangs[row.line] = ", ".join(filled(row.cells[self._named :]))
        return kept, skipped

    def _look_for_next_table(self, number: int, rows: list[Row]) -> None:
        if not self._pattern.sorts:
            return
        if number and any(self._pattern.match(row.cells).misfits for row in rows[:_LOOK_BACK]):
            rows = [*self.grid.rows(number - 1)[-_LOOK_BACK:], *rows]
        goes_on = self.grid.blocks[number].stop < min(self.end, self.grid.line_count)
        if goes_on and rows and self._pattern.match(rows[-1].cells).misfits:
            rows = [*rows, *(r for r in self.grid.rows(number + 1)[:2] if r.line < self.end)]
        if (line := next_table(rows, self._pattern, self._header, self._titles)) is not None:
            raise TableEnds(line)

    def _why_skipped(self, row: Row, footer: int) -> str:
        if row.line < self._first_data:
            return "under the column names"
        if row.line >= self.end:
            return SECOND_TABLE
        if row.line >= footer or self._is_aside(row.cells):
            return _ASIDE
        return "with too many or too few cells" if self._is_left_out_as_uneven(row) else ""

    def _is_restored(self, row: Row, where: str) -> bool:
        asked = self._options.keeps(row.line + 1)
        return asked and (where != SECOND_TABLE or self._pattern.match(row.cells).fits > 0)

    def _is_aside(self, cells: Sequence[Cell]) -> bool:
        """A comment, a subtotal, or the names or a title again."""
        place = next(p for p, cell in enumerate(cells) if not isinstance(cell, str) or cell.strip())
        first = cells[place]
        if not isinstance(first, str):
            return False
        marked = COMMENT.match(first.strip()) or first.strip() in self._first_words
        if not (marked or statistic_named(first.strip())) or sort_of(first) is not Sort.WORD:
            return False
        first, in_values = first.strip(), place in self._pattern.sorts
        if COMMENT.match(first):
            fits, misfits = self._pattern.match(cells)
            return in_values or len(cells) != self._pattern.width or bool(misfits and not fits)
        if first in self._header[:1] and filled(cells) == self._header:
            return bool(self._pattern.match(cells).misfits)
        if in_values:
            return bool(statistic_named(first)) or filled(cells) in self._titles
        return bool(UNMISTAKABLE.fullmatch(first))

    def _is_left_out_as_uneven(self, row: Row) -> bool:
        """Refuses a row whose cells may stand in the wrong columns, unless told what to do."""
        count, pattern = len(row.cells), self._pattern
        if count > self._named and (beyond := filled(row.cells[self._named :])):
            words = [sort_of(text) is Sort.WORD or not text.strip("*") for text in beyond]
            remark = words[0] if self.grid.separator == " " else all(words)
            if remark and self._named - 1 in pattern.sorts and not pattern.match(row.cells).misfits:
                return False
            example = ", such as a decimal comma," if self.grid.separator == "," else ""
            advice = f"A cell that holds the separator{example} needs quotes."
            if count == self._named + 1 == pattern.width:
                advice += (
                    f" If each row starts with its name, as in R, give --uneven-rows {ROW_NAMES}."
                )
        elif count < self._named and self.grid.separator == " " and pattern.match(row.cells).fits:
            if count == max(pattern.sorts) + 1 and not pattern.match(row.cells).misfits:
                return False
            advice = "With spaces between cells, a missing one needs a mark such as NA."
        else:
            return False
        if self._options.uneven_rows:
            return self._options.uneven_rows == SKIP
        raise InputError(
            f"Line {row.line + 1:,} has {counted(count, 'cell')}, but the table has "
            f"{counted(self._named, 'column')}. {advice} Or give --uneven-rows keep to take such "
            "rows' cells from the left, or --uneven-rows skip to leave the rows out. "
            "If the names are on another line, give --header-row."
        )

    def _skipped(self, row: Row, where: str) -> SkippedLines:
        is_row = self._pattern.match(row.cells).fits > 0
        text = clipped(" ".join(", ".join(filled(row.cells[:20]))[:200].split()))
        is_row &= len(filled(row.cells)) > 1 or self._pattern.used == 1
        return SkippedLines(row.line + 1, row.line + 1, int(is_row), where, text)
