"""Tells a file's format from its first bytes: many a file named .xls or .csv is something else."""

import bz2
import gzip
import lzma
import tempfile
import zipfile
import zlib
from contextlib import ExitStack
from typing import IO, BinaryIO

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.capacity import check_unpacked
from ridgelab.engine.importing.formats.delimited import TextGrid
from ridgelab.engine.importing.formats.grid import Grid
from ridgelab.engine.importing.formats.text_file import TextFile
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def grid_of(file: BinaryIO, options: ReadOptions, stack: ExitStack, task: Task) -> Grid:
    """`stack` closes any temporary files."""
    file = unpacked_file(file, stack, task)
    start = start_of(file)
    if start.startswith(WORKBOOK_STARTS):
        from ridgelab.engine.importing.formats.workbook import SheetGrid

        return SheetGrid(file, options, task)
    if start.startswith(b"PAR1") and start[4:5] < b" ":
        from ridgelab.engine.importing.formats.parquet import ParquetGrid

        return ParquetGrid(file, task)
    return TextGrid(TextFile(file, options.encoding, stack, task), options)


def start_of(file: BinaryIO) -> bytes:
    file.seek(0)
    start = file.read(10)
    file.seek(0)
    return start


def _only_member(file: BinaryIO) -> IO[bytes] | None:
    """Of a zip archive that holds one file. A workbook holds several, and reports any damage."""
    try:
        archive = zipfile.ZipFile(file)
        names = [n for n in archive.namelist() if not (n.endswith("/") or n.startswith("__MACOSX"))]
        return archive.open(names[0]) if len(names) == 1 and not names[0].endswith(".xml") else None
    except (zipfile.BadZipFile, RuntimeError, ValueError):
        return None


def unpacked_file(file: BinaryIO, stack: ExitStack, task: Task) -> BinaryIO:
    start = start_of(file)
    packed: IO[bytes] | gzip.GzipFile
    if start.startswith(b"\x1f\x8b"):
        packed = gzip.GzipFile(fileobj=file, mode="rb")
    elif start.startswith(b"\xfd7zX"):
        packed = lzma.LZMAFile(file)  # noqa: SIM115
    elif start.startswith(b"BZh") and start.endswith(b"1AY&SY"):
        packed = bz2.BZ2File(file)
    elif start.startswith(b"PK\x03\x04") and (member := _only_member(file)):
        packed = member
    else:
        return file
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    try:
        with packed:
            while part := packed.read(2**22):
                task.report("Unpacking")
                check_unpacked(copy.tell() + len(part))
                copy.write(part)
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        raise InputError("It is compressed, and damaged or cut short.") from None
    return copy
