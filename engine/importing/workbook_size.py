"""Refuses a workbook that would unpack to too much, before the library is given it.

The library holds a sheet as a full rectangle, and ends the process if it cannot have the memory.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, BinaryIO
from xml.parsers import expat

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.capacity import (
    MAX_SHEET_CELLS,
    MAX_WORKBOOK_BYTES,
    check_bytes,
    check_size,
)
from ridgelab.engine.task import Task

DAMAGED = "It is damaged, or is not an xlsx, xls or ods workbook. If it is an archive, unpack it."
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,10})""")
_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


def _check_unpacked(size: int) -> None:
    check_bytes(size, MAX_WORKBOOK_BYTES, "It unpacks to")


def check_workbook(file: BinaryIO, task: Task) -> None:
    _check_unpacked(file.seek(0, 2))
    file.seek(0)
    if file.read(2) != b"PK":
        return
    task.report("Checking the workbook's size")
    try:
        with zipfile.ZipFile(file) as archive:
            parts = sorted(
                archive.infolist(), key=lambda p: "sharedstrings" not in p.filename.lower()
            )
            _check_unpacked(sum(part.file_size for part in parts))
            lengths: list[int] = []
            for part in parts:
                # Reading to the end also exposes a part that is longer than it claims to be.
                with archive.open(part) as stream:
                    if part.filename == "content.xml":
                        _OdsExtent().check(stream, task)
                    elif "sharedstrings" in part.filename.lower():
                        lengths = _text_lengths(stream, task)
                    else:
                        _check_xlsx_sheet(stream, lengths, task)
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, RuntimeError, EOFError, ValueError):
        raise InputError(DAMAGED) from None


def _chunks(stream: IO[bytes], task: Task) -> Iterator[bytes]:
    while chunk := stream.read(2**18):
        task.check()
        yield chunk + _rest_of_tag(stream)


def _rest_of_tag(stream: IO[bytes]) -> bytes:
    """Up to the end of the next closing tag, so that no cell's start is cut in two."""
    ahead = stream.peek(512) if isinstance(stream, zipfile.ZipExtFile) else b""
    closing = re.search(rb"</[^>]*>", ahead)
    return stream.read(closing.end()) if closing else b""


def _text_lengths(stream: IO[bytes], task: Task) -> list[int]:
    lengths = [0]
    for chunk in _chunks(stream, task):
        first, *others = map(len, _TEXT_END.split(chunk))
        lengths[-1] += first
        lengths += others
        check_size(len(lengths), 1, MAX_SHEET_CELLS)
    return lengths


def _check_xlsx_sheet(stream: IO[bytes], lengths: list[int], task: Task) -> None:
    rows = columns = text = 0
    for chunk in _chunks(stream, task):
        if cells := _FILLED_CELL.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            check_size(rows, columns, MAX_SHEET_CELLS)
        # Each cell gets its own copy of a shared text.
        places = map(int, _SHARED_TEXT.findall(chunk))
        text += sum(lengths[place] for place in places if place < len(lengths))
        _check_unpacked(text)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters.upper())))


class _OdsExtent:
    """In ods, one element can stand for any number of equal rows or cells."""

    def __init__(self) -> None:
        self._row = self._column = self._width = self._text = 0
        self._rows = self._cells = 1

    def check(self, stream: IO[bytes], task: Task) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        for chunk in _chunks(stream, task):
            parser.Parse(chunk)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self._row = self._width = 0
        elif name == "table:table-row":
            self._rows = max(int(attributes.get("table:number-rows-repeated", 1)), 1)
            self._row, self._column = self._row + self._rows, 0
        elif name.endswith("table-cell"):
            self._cells = max(int(attributes.get("table:number-columns-repeated", 1)), 1)
            self._column += self._cells
            if any(key.startswith("office:") for key in attributes):
                self._width = max(self._width, self._column)
                check_size(self._row, self._width, MAX_SHEET_CELLS)
                self._add_text(len(attributes.get("office:string-value", "")))
        elif name == "text:s":
            self._add_text(abs(int(attributes.get("text:c", 1))))

    def _add_text(self, length: int) -> None:
        self._text += length * self._rows * self._cells
        _check_unpacked(self._text)
