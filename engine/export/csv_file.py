"""Writes columns as CSV: numbers in full, and text that a spreadsheet will not run."""

import codecs
import itertools
import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import orjson

from ridgelab.engine.arrays import Floats
from ridgelab.engine.tables.table import SECONDS_A_DAY, Column, Kind
from ridgelab.engine.task import Task

# Turning numbers into text holds the interpreter, so each piece is brief.
_CELLS_A_PIECE = 32_768
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+|(:[0-9.]+)*)\Z)\s*[=+\-@＝＋－＠]|[\t\r]")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')
_MAY_NEED_CARE = re.compile(r'[=+\-@＝＋－＠,;"\t\r\n]')


def text_cell(text: str) -> str:
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_csv(columns: Sequence[Column], file: BinaryIO, task: Task) -> None:
    texts = (text for column in columns for text in (column.name, *column.levels))
    if not all(map(str.isascii, texts)):
        file.write(codecs.BOM_UTF8)  # Without the mark, Excel garbles such text.
    file.write(_encoded(",".join(text_cell(column.name) for column in columns)) + b"\r\n")
    count, length = len(columns[0].values), max(_CELLS_A_PIECE // len(columns), 1)
    for start in range(0, count, length):
        task.report("Writing the table", start / count)
        parts = _parts(columns, slice(start, start + length))
        file.write(b"\r\n".join([*map(b",".join, zip(*parts, strict=True)), b""]))


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _parts(columns: Sequence[Column], rows: slice) -> list[list[bytes]]:
    """For each column of text, and each run of columns of numbers, its part of each line."""

    def form(column: Column) -> str:
        if column.kind is not Kind.NUMBER or column.clock:
            return "text"
        values = column.values[rows]
        return "fraction" if (values > np.floor(values)).any() else "whole"

    parts = []
    for key, run in itertools.groupby(columns, form):
        if key == "text":
            parts += [_texts(column, column.values[rows]) for column in run]
        else:
            parts.append(_numbers(np.column_stack([c.values[rows] for c in run]), key == "whole"))
    return parts


def _numbers(block: Floats, whole: bool) -> list[bytes]:
    """orjson writes the shortest text that reads back exactly, many times faster than repr."""
    finite = np.isfinite(block).all()
    if whole and finite and np.abs(block).max() < 2**53:
        text = orjson.dumps(block.astype(np.int64), option=orjson.OPT_SERIALIZE_NUMPY)
    else:
        text = orjson.dumps(np.ascontiguousarray(block), option=orjson.OPT_SERIALIZE_NUMPY)
        text = text if finite else text.replace(b"null", b"")
        text = text.replace(b".0,", b",").replace(b".0]", b"]") if whole else text
    return text[2:-2].split(b"],[")


def _texts(column: Column, values: Floats) -> list[bytes]:
    distinct, which = np.unique(values, return_inverse=True)
    known = distinct[~np.isnan(distinct)]
    if column.kind is Kind.TEXT:
        texts = [column.levels[code] for code in known.astype(np.intp).tolist()]
    elif column.kind is Kind.DATE and np.abs(known).max(initial=0) < 1e7:
        moments = np.rint(known * SECONDS_A_DAY).astype("datetime64[s]").astype(str).tolist()
        texts = [moment.replace("T", " ").removesuffix(" 00:00:00") for moment in moments]
    else:
        texts = [*map(column.describe, known.tolist())]
    if column.kind is not Kind.DATE and _MAY_NEED_CARE.search("".join(texts)):
        texts = [*map(text_cell, texts)]
    cells: list[bytes] = np.array([*map(_encoded, texts), b""], dtype=object)[which].tolist()
    return cells
