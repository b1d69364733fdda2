"""Comma-, semicolon-, tab-, pipe- and space-separated text."""

import csv
import io
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.formats.grid import Block, Grid, Row, filled
from ridgelab.engine.importing.formats.separators import Splitter
from ridgelab.engine.importing.formats.text_file import TextFile
from ridgelab.engine.importing.shapes import MISSING_MARKS
from ridgelab.engine.tables.read_options import ReadOptions

_MARKUP = ("<!doctype", "<html", "<?xml", "<table", '{"', '[{"', "%pdf", "{\\rtf")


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

    def parsed(self, block: int, width: int, mark: str, unparsed: Collection[int]) -> Block | None:
        data, span = self._file.read(block), self.blocks[block]
        frame = self._frame(data, width, mark, unparsed)
        if frame is None or len(frame) != len(span):
            return None
        lines = np.arange(span.start, span.stop)
        columns = [column.to_numpy() for _, column in frame.items()]
        if (open_ended := pd.isna(columns[-1])).any():
            empty = np.logical_and.reduce([pd.isna(column) for column in columns])
            if self.separator == " " and (open_ended != empty).any():
                return None
            if empty.any():
                texts, places = data.splitlines(), np.flatnonzero(empty)
                rows = self._splitter.rows([texts[place].decode() for place in places], 1)
                empty[places] = [not filled(row.cells) for row in rows]
                lines, columns = lines[~empty], [column[~empty] for column in columns]
        return Block(lines, columns)

    def _frame(
        self, data: bytes, width: int, mark: str, unparsed: Collection[int]
    ) -> pd.DataFrame | None:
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

        def with_text_in(places: Collection[int]) -> pd.DataFrame:
            marks: Any = [""] if spaced else MISSING_MARKS
            if places:
                marks = {place: [""] if place in places else marks for place in range(width)}
            kinds = dict.fromkeys(places, object) or None
            frame: pd.DataFrame = parse(io.BytesIO(data), dtype=kinds, na_values=marks)
            return frame

        try:
            frame = with_text_in(unparsed)
            # TRUE, integers past 64 bits and NA among words must be seen as they are written.
            texts = {place for place, kind in enumerate(frame.dtypes) if kind.kind not in "iuf"}
            return with_text_in(texts) if texts.difference(unparsed) else frame
        except (pd.errors.ParserError, pd.errors.EmptyDataError, OverflowError):
            return None
