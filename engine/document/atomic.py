"""Writes a file whole or not at all, and never over the data that it came from."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.tables.source import Source


def source_files(experiment: Experiment) -> list[Path]:
    """The files that the experiment's table, and its pins' tables, were read from."""
    origin = experiment.table.origin
    own = [Path(origin.path)] if isinstance(origin, Source) else []
    return own + [path for pin in experiment.pins for path in source_files(pin)]


def refuse_overwriting(path: Path, protected: Iterable[Path]) -> None:
    for source in protected:
        # A file that is not there, or cannot be, is not the same file.
        with contextlib.suppress(OSError, ValueError):
            if path.samefile(source):
                raise InputError(
                    f"Writing {path.name} would overwrite the data in {source.name}. "
                    "Choose another name."
                )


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
