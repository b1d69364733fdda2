"""Saves and opens .ridgelab files. Imported at launch, so the zip code loads only on use."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ridgelab.engine.document.archive import MANIFEST
from ridgelab.engine.document.atomic import Protected, refuse_overwriting, source_files, writing
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.task import Task

SUFFIX = ".ridgelab"
_FIRST_NAME_AT = 30
"""Where a zip archive names its first member."""


@dataclass(frozen=True)
class FileVersion:
    """A file as it stood at one moment, to tell later whether anyone else has written to it."""

    path: Path
    stamp: tuple[int, ...]
    """Empty if there was no file."""

    @classmethod
    def of(cls, path: Path) -> "FileVersion":
        try:
            status = path.stat()
        except (OSError, ValueError):
            return cls(path.absolute(), ())
        # Every save makes a new inode, which tells two saves apart within one tick of the clock.
        return cls(path.absolute(), (status.st_mtime_ns, status.st_size, status.st_ino))

    def replaced_at(self, path: Path) -> bool:
        """Whether `path` is this file, and now holds something else."""
        same_place = os.path.realpath(path) == os.path.realpath(self.path)
        return same_place and FileVersion.of(path).stamp not in ((), self.stamp)


def is_experiment_file(path: Path) -> bool:
    """By its name, or by its first bytes if it was saved under another."""
    if path.suffix.lower() == SUFFIX:
        return True
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # Reading would drain a pipe.
        return False
    with path.open("rb") as file:
        start = file.read(_FIRST_NAME_AT + len(MANIFEST))
    return start.startswith(b"PK") and start[_FIRST_NAME_AT:] == MANIFEST.encode()


def read_experiment(path: Path, task: Task) -> Experiment:
    from ridgelab.engine.document.archive_reader import unpack

    try:
        with path.open("rb") as file:
            return unpack(file, task)
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from error


def write_experiment(
    experiment: Experiment, path: Path, task: Task, protected: Iterable[Protected] = ()
) -> None:
    """Never overwrites the experiment's source tables, nor any of `protected`."""
    from ridgelab.engine.document.archive_writer import pack

    refuse_overwriting(path, [*source_files(experiment), *protected])
    with writing(path) as file:
        pack(experiment, file, task)
