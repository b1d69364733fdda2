"""Writes a file whole or not at all, and never over the data that it came from."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, TypeAlias

from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task

Protected: TypeAlias = Path | Table
"""A file, or the file that a table was read from, wherever that is now."""


def source_files(experiment: Experiment) -> list[Protected]:
    """The experiment's table, and its pins' tables."""
    return [experiment.table, *(table for pin in experiment.pins for table in source_files(pin))]


def refuse_overwriting(path: Path, protected: Iterable[Protected]) -> None:
    if not os.path.isfile(path):
        return
    for item in dict.fromkeys(protected):
        if _is_same_file(path, item) if isinstance(item, Path) else _is_source_of(path, item):
            raise InputError(
                f"Writing {path.name} would overwrite the data in {item.name}. Choose another name."
            )


def _is_same_file(path: Path, other: Path) -> bool:
    return os.path.exists(other) and path.samefile(other)


def _is_source_of(path: Path, table: Table) -> bool:
    """Since a table was saved, its file may have been moved, copied or renamed."""
    if not isinstance(table.origin, Source):
        return False
    source = Path(table.origin.path)
    # A Windows path splits at either kind of slash, so this holds for a file from any system.
    same_name = path.name.casefold() == PureWindowsPath(source).name.casefold()
    gone = not os.path.exists(source)
    if _is_same_file(path, source) or (gone and same_name):
        return True
    if not (gone or same_name):
        return False
    from ridgelab.engine.importing.reader import read_start  # pandas is slow to import.

    try:
        return read_start(path, table.origin.options, Task()).by_name.keys() == table.by_name.keys()
    except InputError:
        return False


@contextlib.contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended without an error."""
    try:
        # A pipe or a device holds no earlier file to keep, and must stay what it is.
        special = path.exists() and not path.is_file()
        with path.open("wb") if special else _replacing(Path(os.path.realpath(path))) as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    mode = None
    if path.exists():
        os.close(os.open(path, os.O_WRONLY))  # A rename would get past a read-only mark.
        mode = stat.S_IMODE(path.stat().st_mode)
    draft = path.with_name(f".ridgelab-{os.urandom(6).hex()}.part")
    try:
        draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)
