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
from ridgelab.engine.importing.capacity import MAX_FILE_BYTES, check_bytes
from ridgelab.engine.importing.columns.assembling import assemble
from ridgelab.engine.importing.columns.expectations import Precedent
from ridgelab.engine.importing.formats.detecting import (
    WORKBOOK_STARTS,
    grid_of,
    start_of,
    unpacked_file,
)
from ridgelab.engine.importing.formats.memory import MemoryGrid
from ridgelab.engine.importing.layout.body import Body, FoundBody
from ridgelab.engine.tables.read_options import SKIP, Pasted, ReadOptions
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task

_PREVIEW_BLOCKS = 4


def read_table(path: Path | Pasted, options: ReadOptions, task: Task) -> Table:
    return _read(path, options, task)


def read_like(path: Path, fitted: Table, inputs: Collection[str], task: Task) -> Table:
    """Rows to predict, all kept and in order, read as `fitted` was where they are ambiguous.

    Outside `inputs`, codes such as 00123 and cells with two readings stay as they are written.
    """
    precedent = Precedent(fitted, inputs)
    # No line of the new file can be left out, but its rows may be as uneven as the old one's.
    uneven = None if precedent.options.uneven_rows == SKIP else precedent.options.uneven_rows
    options = ReadOptions(missing=precedent.options.missing, uneven_rows=uneven)
    return _read(path, options, task, precedent)


def read_columns(table: Table, options: ReadOptions, fitted: Table | None, task: Task) -> Table:
    """Columns that are in memory, read as a file's would be."""
    precedent = Precedent(fitted, fitted.by_name) if fitted else None
    return assemble(Body(MemoryGrid(table)), options, precedent, task)[0]


def read_start(path: Path | Pasted, options: ReadOptions, task: Task) -> Table:
    """The whole of a small table; of a large one, the first few megabytes."""
    return _read(path, options, task, most_blocks=_PREVIEW_BLOCKS)


def sheet_names(path: Path | Pasted, task: Task) -> list[str]:
    """Empty if the file is not a workbook."""
    with _opened(path) as (file, stack):
        file = unpacked_file(file, stack, task)
        if not start_of(file).startswith(WORKBOOK_STARTS):
            return []
        from ridgelab.engine.importing.formats.workbook import sheets_in

        return sheets_in(file, task)


def _read(
    path: Path | Pasted,
    options: ReadOptions,
    task: Task,
    fitted: Precedent | None = None,
    most_blocks: int | None = None,
) -> Table:
    task.report(f"Reading {path.name}")
    with _opened(path) as (file, stack):
        options.check()
        grid = grid_of(file, options, stack, task)
        known = fitted.table.by_name if fitted else None
        body = FoundBody(grid, options, known) if grid.names is None else Body(grid)
        if most_blocks and len(grid.blocks) > most_blocks:
            grid.blocks = grid.blocks[:most_blocks]
            body.notes.append("This preview is of the first rows only.")
        table, options = assemble(body, options, fitted, task)
    origin = None if isinstance(path, Pasted) else Source(str(path.resolve()), options)
    return replace(table, name=path.name, origin=origin)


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
