"""Comma-, semicolon-, tab-, pipe- and space-separated text."""

import io
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.cells import MISSING_MARKS, Cell
from ridgelab.engine.importing.grid import Batch, Grid
from ridgelab.engine.importing.layout import Layout
from ridgelab.engine.importing.profile import filled
from ridgelab.engine.importing.separators import Splitter
from ridgelab.engine.importing.text_file import Piece, TextFile
from ridgelab.engine.tables.read_options import ReadOptions

_MARKUP = ("<!doctype", "<html", "<?xml", "<table", '{"', '[{"', "%pdf", "{\\rtf")


def text_grid(file: TextFile, options: ReadOptions, known: Collection[str] | None) -> Grid:
    lines = file.lines(file.pieces[0]) if file.pieces else []
    if "".join("".join(lines[:3])[:200].split()).lower().startswith(_MARKUP):
        raise InputError("It is a web page or a document, not a table. Save it as CSV or xlsx.")
    splitter = Splitter(lines, options.separator)
    rows = splitter.rows(lines, 0)
    layout = Layout(rows, splitter.separator, options.header_row, known)

    def read(piece: Piece, mark: str, unparsed: Collection[int]) -> Batch:
        last = piece is file.pieces[-1]
        if piece is file.pieces[0]:
            return layout.batch(rows, last)
        quick = not last and _quickly(file.read(piece), piece, splitter, layout, mark, unparsed)
        return quick or layout.batch(splitter.rows(file.lines(piece), piece.first_line), last)

    blocks = [partial(read, piece) for piece in file.pieces]
    return Grid(layout.names, file.line_count, [*blocks], layout.notes, splitter.separator)


def _quickly(
    data: bytes,
    piece: Piece,
    splitter: Splitter,
    layout: Layout,
    mark: str,
    unparsed: Collection[int],
) -> Batch | None:
    """The piece by pandas' parser, if it holds nothing but one row of the table on each line."""
    width, spaced = len(layout.names), splitter.separator == " "
    # pandas refuses a row that is too long, unless it is the first.
    first = io.TextIOWrapper(io.BytesIO(data), "utf-8").readline()
    if not splitter.regular or not splitter.separator.isascii():
        return None
    count = len(first.split() if spaced else splitter.rows([first], 1)[0].cells)
    if first.count('"') % 2 or count > width:
        return None
    parse: Any = partial(
        pd.read_csv,
        sep=r"\s+" if spaced else splitter.separator,
        decimal=mark,
        names=range(width),
        header=None,
        index_col=False,
        skip_blank_lines=False,
        skipinitialspace=b" " in data,  # Without it, pandas takes a faster road.
        keep_default_na=False,
        na_values=[""] if spaced else MISSING_MARKS,
        low_memory=False,
    )
    try:
        frame = parse(io.BytesIO(data), dtype=dict.fromkeys(unparsed, str) or None)
        # True and TRUE, and integers past 64 bits, must be seen as they are written.
        if odd := [place for place, kind in enumerate(frame.dtypes) if kind in (bool, object)]:
            frame = parse(io.BytesIO(data), dtype=dict.fromkeys([*unparsed, *odd], str))
    except (pd.errors.ParserError, pd.errors.EmptyDataError, OverflowError):
        return None
    cells = [column for _, column in frame.items()]
    if len(frame) != piece.line_count or any(c.notna().any() for c in cells[layout.named :]):
        return None
    if cells[0].dtype.kind not in "iuf" and any(
        map(layout.may_be_aside, cells[0].dropna().unique())
    ):
        return None
    lines = np.arange(piece.first_line, piece.first_line + piece.line_count)
    if cells[-1].hasnans:
        empty = frame.isna().to_numpy().all(axis=1)
        if spaced and (cells[-1].isna() != empty).any():
            return None
        if empty.any():
            texts = data.splitlines()
            places = np.flatnonzero(empty)
            rows = splitter.rows([texts[place].decode() for place in places], 1)
            empty[places] = [not (filled(r.cells) or layout.keeps_blank(r.cells)) for r in rows]
            lines, cells = lines[~empty], [column[~empty] for column in cells]
    return Batch(lines, [_cells_of(column) for column in cells])


def _cells_of(column: "pd.Series[Any]") -> Sequence[Cell] | np.ndarray:
    if column.dtype.kind in "iuf":
        return column.to_numpy()
    return list(column.to_numpy(object, na_value=""))
