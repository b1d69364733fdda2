"""Comma-, semicolon-, tab-, pipe- and space-separated text."""

import csv
import io
from collections.abc import Collection, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.formats.grid import Grid, Row, RowBlock, are_empty, filled
from ridgelab.engine.importing.formats.separators import Splitter
from ridgelab.engine.importing.formats.text_file import TextFile
from ridgelab.engine.importing.shapes import MISSING_MARKS
from ridgelab.engine.tables.read_options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd

_MARKUP = ("<!doctype", "<html", "<?xml", "<table", '{"', '[{"', "%pdf", "{\\rtf")
_WIDEST_BYTES = 96


def _narrowed(cells: np.ndarray) -> np.ndarray:
    if cells.dtype.kind != "S":
        return cells
    return cells.astype(f"S{np.strings.str_len(cells).max(initial=0) // 8 * 8 + 8}", copy=False)


def _is_cut_short(cells: np.ndarray) -> bool:
    return cells.dtype.kind == "S" and np.strings.str_len(cells).max(initial=0) == cells.itemsize


class TextGrid(Grid):
    def __init__(self, file: TextFile, options: ReadOptions) -> None:
        lines = file.lines(0) if file.blocks else []
        if "".join("".join(lines[:3])[:200].split()).lower().startswith(_MARKUP):
            raise InputError("It is a web page or a document, not a table. Save it as CSV or xlsx.")
        self._file, self._splitter = file, Splitter(lines, options.separator, options.no_quotes)
        self.blocks, self.separator = file.blocks, self._splitter.separator
        self.head = self._splitter.rows(lines, 0)
        self.starts_with_quote = "".join(lines[-1:]).startswith('"')

    def rows(self, block: int) -> list[Row]:
        if block == 0:
            return list(self.head)
        return self._splitter.rows(self._file.lines(block), self.blocks[block].start)

    def parsed(
        self, block: int, width: int, mark: str, unparsed: Collection[int]
    ) -> RowBlock | None:
        data, span = self._file.read(block), self.blocks[block]
        frame = self._frame(data, width, mark, unparsed)
        if frame is None or len(frame) != len(span):
            return None
        lines = np.arange(span.start, span.stop)
        if width > 50 and set(frame.dtypes) == {np.dtype(float)}:  # Each Series takes time.
            columns = list(frame.to_numpy().T)
        else:
            columns = [_narrowed(column.to_numpy()) for _, column in frame.items()]
        if (open_ended := are_empty(columns[-1])).any():
            empty = np.logical_and.reduce(list(map(are_empty, columns)))
            if self.separator == " " and (open_ended != empty).any():
                return None
            if empty.any():
                texts, places = data.splitlines(), np.flatnonzero(empty)
                rows = self._splitter.rows([texts[place].decode() for place in places], 1)
                empty[places] = [not filled(row.cells) for row in rows]
                lines, columns = lines[~empty], [column[~empty] for column in columns]
        return RowBlock(lines, columns)

    def _text_type(self, place: int) -> str:
        """Bytes of a fixed width are far quicker than objects, where they are likely to fit."""
        cells = (row.cells[place] for row in self.head[-100:] if place < len(row.cells))
        longest = max((len(str(cell).encode()) for cell in cells), default=0)
        width = 8 * ((longest + longest // 2 + 12) // 8)
        return f"S{width}" if width <= _WIDEST_BYTES else "object"

    def _frame(
        self, data: bytes, width: int, mark: str, unparsed: Collection[int]
    ) -> "pd.DataFrame | None":
        import pandas as pd  # Slow to import, and a short file does without it.

        splitter, spaced = self._splitter, self.separator == " "
        if not splitter.regular or not splitter.separator.isascii():
            return None
        # pandas refuses a row that is too long, unless it is the first.
        first = io.TextIOWrapper(io.BytesIO(data), "utf-8").readline()
        count = len(first.split() if spaced else splitter.rows([first], 1)[0].cells)
        if count > width or (first.count('"') % 2 and splitter.quoting != csv.QUOTE_NONE):
            return None
        parse: Any = partial(
            pd.read_csv,
            sep=r"\s+" if spaced else splitter.separator,
            decimal=mark,
            quoting=splitter.quoting,
            names=range(width),
            header=None,
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=b" " in data,  # Without it, pandas takes a faster road.
            keep_default_na=False,
            low_memory=False,
        )

        def with_text_in(kinds: Mapping[int, str]) -> pd.DataFrame:
            marks: Any = [""] if spaced else MISSING_MARKS
            if kinds:
                marks = {place: [""] if place in kinds else marks for place in range(width)}
            frame: pd.DataFrame = parse(io.BytesIO(data), dtype=kinds or None, na_values=marks)
            return frame

        try:
            kinds = {place: self._text_type(place) for place in unparsed}
            frame = with_text_in(kinds)
            # TRUE, integers past 64 bits and NA among words must be seen as they are written.
            texts = {place for place, kind in enumerate(frame.dtypes) if kind.kind not in "iuf"}
            odd = [p for p in texts if p not in kinds or _is_cut_short(frame[p].to_numpy())]
            return with_text_in(kinds | dict.fromkeys(odd, "object")) if odd else frame
        except (pd.errors.ParserError, pd.errors.EmptyDataError, OverflowError):
            return None
