"""A text file as blocks of UTF-8 that end at line ends, which any thread can read."""

import io
import tempfile
import threading
from contextlib import ExitStack
from typing import BinaryIO

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.capacity import MAX_LINE_BYTES, check_bytes
from ridgelab.engine.task import Task

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_EDGE_BYTES, _EDGE_LINES = 16_384, 100
_BLOCK_BYTES, _BLOCK_LINES = 2**22, 3_000
_CONTROLS = bytes({*range(32)} - {*b"\t\n\r\f\x1b"})
NOT_TEXT = (
    "It is not a table in a known format (text, xlsx, xls, ods or Parquet). "
    "If it is text, give its --encoding."
)


class TextFile:
    """The first and last blocks are short, for they are read with more care."""

    def __init__(self, file: BinaryIO, encoding: str | None, stack: ExitStack, task: Task) -> None:
        self._file, self._lock = file, threading.Lock()
        sample = self._scan(task)
        encoding = encoding or _detect(sample)
        if encoding != "utf_8":
            self._file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            _transcode(file, encoding, self._file, task)
            self._scan(task)
        head = self.read(0) if self.blocks else b""
        if 20 * (len(head) - len(head.translate(None, _CONTROLS))) > len(head) + 20:
            raise InputError(NOT_TEXT)

    def read(self, block: int) -> bytes:
        start, end = self._offsets[block : block + 2]
        with self._lock:
            self._file.seek(start)
            data = self._file.read(end - start)
        if len(data) < end - start:
            raise InputError("It changed while it was being read.")
        return data

    def lines(self, block: int) -> list[str]:
        return list(io.TextIOWrapper(io.BytesIO(self.read(block)), "utf-8-sig"))

    def _scan(self, task: Task) -> bytes:
        """Lists the blocks, and gives the first that is not ASCII."""
        self.blocks: list[range] = []
        self._offsets = [0]
        size, offset, line, sample = self._file.seek(0, io.SEEK_END), 0, 0, b""
        edge = _EDGE_BYTES
        while offset < size:
            task.report("Counting lines", offset / size)
            left = size - offset
            bulk = min(max(_BLOCK_BYTES, edge * _BLOCK_LINES // _EDGE_LINES), 8 * _BLOCK_BYTES)
            # Blocks shrink towards the end, so that the threads finish together.
            share = min(bulk, max(left // 3, bulk // 4), left - edge // 2)
            wanted = left if left <= 2 * edge else share if offset else edge
            self._file.seek(offset)
            data = self._file.read(wanted)
            end = len(data) if wanted == left else _last_row_end(data)
            count = _count_lines(data, end)
            if wanted < left and (not end or (not offset and count < _enough_lines(end))):
                if not end:
                    check_bytes(wanted, MAX_LINE_BYTES, "One of its lines holds")
                if not end or edge < MAX_LINE_BYTES:
                    edge *= 2
                    continue
            if not end:
                raise InputError("It changed while it was being read.")
            if not sample and not data.isascii():
                sample = b"" if data[:end].isascii() else data[:end]
            self.blocks.append(range(line, line + count))
            self._offsets.append(offset + end)
            offset, line = offset + end, line + count
        return sample


def _enough_lines(size: int) -> int:
    """To find the table by. Long lines are slow to read with care, and few of them are titles."""
    return _EDGE_LINES if size < 16 * _EDGE_BYTES else _EDGE_LINES // 4


def _last_row_end(data: bytes) -> int:
    mark = b"\n" if b"\n" in data else b"\r"
    end = last = data.rfind(mark, 0, len(data) - (mark == b"\r")) + 1
    quotes = _count(data, end, b'"')
    for _ in range(200):
        if quotes % 2 == 0:
            return end or last
        start = data.rfind(mark, 0, end - 1) + 1
        quotes, end = quotes - data.count(b'"', start, end), start
    return last  # The odd quote is an inch mark, not the start of a cell of several lines.


def _count(data: bytes, end: int, byte: bytes) -> int:
    if byte not in data:
        return 0
    return int(np.count_nonzero(np.frombuffer(data, np.uint8, end) == byte[0]))


def _count_lines(data: bytes, end: int) -> int:
    count = _count(data, end, b"\n") + (data[end - 1 : end] != b"\n")
    if b"\r" in data:
        codes = np.frombuffer(data, np.uint8, end)
        count += int(np.count_nonzero((codes[:-1] == 13) & (codes[1:] != 10)))
    return count


def _detect(sample: bytes) -> str:
    if not sample:
        return "utf_8"
    from charset_normalizer import from_bytes

    # A block of UTF-16 can end in half a line end. Tables are not prose, so no mess is too great.
    sample += b"\n" * (len(sample) % 2)
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    if not matches:
        raise InputError(NOT_TEXT)
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def _transcode(source: BinaryIO, encoding: str, target: BinaryIO, task: Task) -> None:
    source.seek(0)
    try:
        text = io.TextIOWrapper(source, encoding)
    except LookupError:
        raise InputError(f"--encoding “{encoding}” is unknown. Try utf-8 or cp1251.") from None
    with text:
        while part := text.read(_BLOCK_BYTES):
            task.check()
            target.write(part.encode())
