"""Writes columns as CSV: numbers in full, and text that a spreadsheet will not run."""

import codecs
import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task

# Turning numbers into text holds the interpreter, so each piece is brief.
_ROWS_A_PIECE = 1_024
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)\s*[=+\-@＝＋－＠]|[\t\r]")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def text_cell(text: str) -> str:
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_csv(columns: Sequence[Column], file: BinaryIO, task: Task) -> None:
    texts = (text for column in columns for text in (column.name, *column.levels))
    if not all(text.isascii() for text in texts):
        file.write(codecs.BOM_UTF8)  # Without the mark, Excel garbles such text.
    file.write(_line(",".join(text_cell(column.name) for column in columns)))
    count = len(columns[0].values)
    for start in range(0, count, _ROWS_A_PIECE):
        task.report("Writing the table", start / count)
        cells = [_cells(column, column.values[start : start + _ROWS_A_PIECE]) for column in columns]
        file.write(_line("\r\n".join(map(",".join, zip(*cells, strict=True)))))


def _line(text: str) -> bytes:
    return (text + "\r\n").encode(errors="backslashreplace")


def _cells(column: Column, values: Floats) -> list[str]:
    missing = np.isnan(values)
    if column.kind is not Kind.NUMBER:
        distinct, which = np.unique(values, return_inverse=True)
        texts = [*map(column.describe, distinct.tolist())]
        safe = [*map(text_cell, texts)] if column.kind is Kind.TEXT else texts
        return [safe[index] for index in which.tolist()]
    known = np.where(missing, 0.0, values)
    whole = np.abs(known).max() < 2**53 and (known == np.floor(known)).all()
    cells = [*map(repr, (known.astype(np.int64) if whole else known).tolist())]
    for index in np.flatnonzero(missing).tolist():
        cells[index] = ""
    return cells
