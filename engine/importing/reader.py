"""Reads a table from a file or from pasted cells, whatever the format."""

import io
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.assembling import Fitted, assemble
from ridgelab.engine.importing.capacity import MAX_FILE_BYTES, check_bytes
from ridgelab.engine.importing.delimited import text_grid
from ridgelab.engine.importing.grid import Grid
from ridgelab.engine.importing.text_file import TextFile
from ridgelab.engine.tables.read_options import Pasted, ReadOptions
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PREVIEW_BLOCKS = 4


def read_table(path: Path | Pasted, options: ReadOptions, task: Task) -> Table:
    return _read(path, options, task)


def read_like(path: Path, fitted: Table, inputs: Collection[str], task: Task) -> Table:
    """Rows to predict, all kept and in order, read as `fitted` was where they are ambiguous.

    Outside `inputs`, codes such as 00123 and cells with two readings stay as they are written.
    """
    before = fitted.origin.options if isinstance(fitted.origin, Source) else ReadOptions()
    return _read(path, ReadOptions(missing=before.missing), task, Fitted(fitted, inputs))


def read_start(path: Path | Pasted, options: ReadOptions, task: Task) -> Table:
    """The whole of a small table; of a large one, the first few megabytes."""
    return _read(path, options, task, most_blocks=_PREVIEW_BLOCKS)


def sheet_names(path: Path | Pasted, task: Task) -> list[str]:
    """Empty if the file is not a workbook."""
    with _opened(path) as (file, _):
        if file.read(4) not in _WORKBOOK_STARTS:
            return []
        from ridgelab.engine.importing.workbook import sheets_in

        return sheets_in(file, task)


def _read(
    path: Path | Pasted,
    options: ReadOptions,
    task: Task,
    fitted: Fitted | None = None,
    most_blocks: int | None = None,
) -> Table:
    task.report(f"Reading {path.name}")
    with _opened(path) as (file, stack):
        options.check()
        grid = _grid(file, options, fitted, stack, task)
        if most_blocks and len(grid.blocks) > most_blocks:
            notes = [*grid.notes, "This preview is of the first rows only."]
            grid = replace(grid, blocks=grid.blocks[:most_blocks], notes=notes)
        columns, notes_found, found = assemble(grid, options, fitted, task)
    if isinstance(path, Pasted):
        return Table(path.name, columns, None, notes_found)
    origin = Source(str(path.resolve()), replace(options, found=found))
    return Table(path.name, columns, origin, notes_found)


def _grid(
    file: BinaryIO, options: ReadOptions, fitted: Fitted | None, stack: ExitStack, task: Task
) -> Grid:
    """The first bytes tell the format: many a file named .xls or .csv is something else."""
    start, known = file.read(4), fitted.table.by_name if fitted else None
    if start in _WORKBOOK_STARTS:
        from ridgelab.engine.importing.workbook import workbook_grid

        return workbook_grid(file, options, known, task)
    if start == b"PAR1" and file.read(1) < b" ":
        from ridgelab.engine.importing.parquet import parquet_grid

        return parquet_grid(file, task)
    if start.startswith((b"\x1f\x8b", b"\xfd7zX")):
        raise InputError("It is compressed. Unpack it first.")
    return text_grid(TextFile(file, options.encoding, stack, task), options, known)


@contextmanager
def _opened(path: Path | Pasted) -> Iterator[tuple[BinaryIO, ExitStack]]:
    """Also words every failure, so that it names the file."""
    try:
        with ExitStack() as stack:
            file: BinaryIO
            if isinstance(path, Pasted):
                file = io.BytesIO(path.text.encode(errors="replace"))
            else:
                file = stack.enter_context(path.open("rb"))
            if not file.seekable():
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
            check_bytes(file.seek(0, io.SEEK_END), MAX_FILE_BYTES, "It holds")
            file.seek(0)
            yield file, stack
    except InputError as error:
        raise InputError(f"Cannot read {path.name}. {error}") from error
    except UnicodeError as error:
        advice = "Its text is not all in the expected encoding. Give the right --encoding."
        raise InputError(f"Cannot read {path.name}. {advice}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path.name}. {error.strerror or error}.") from error
