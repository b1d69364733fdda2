"""Keeps a copy of unsaved work, and finds the copies that a crash has left behind.

Each window holds a lock beside its own copy. A lock whose process has gone marks an orphan.
"""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from ridgelab.engine.document.experiment_file import SUFFIX, write_experiment
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.task import Task

_WORK = "work" + SUFFIX


def recovery_folder() -> Path:
    place = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(place), "recovery")


@dataclass(eq=False)
class RecoveryCopy:
    """A folder to itself, so that a draft cut short by a crash is cleared away with it."""

    folder: Path
    _lock: QLockFile | None = None

    @classmethod
    def new(cls) -> "RecoveryCopy":
        """Nothing is on the disk until the first write."""
        return cls(recovery_folder() / os.urandom(8).hex())

    @property
    def path(self) -> Path:
        return self.folder / _WORK

    def claim(self) -> bool:
        if not self._lock:
            lock = QLockFile(f"{self.folder}.lock")
            lock.setStaleLockTime(0)  # Only its owner's death frees it, however old it is.
            self._lock = lock if lock.tryLock(0) else None
        return self._lock is not None

    def release(self) -> None:
        if self._lock:
            self._lock.unlock()
            self._lock = None

    def write(self, experiment: Experiment, task: Task) -> None:
        with contextlib.suppress(OSError):  # The write then fails, and names the cause.
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.claim()
            self.folder.mkdir(exist_ok=True)
        write_experiment(experiment, self.path, task)

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            for file in self.folder.iterdir():
                file.unlink()
            self.folder.rmdir()
        self.release()


def claim_orphan() -> RecoveryCopy | None:
    """The newest copy that no running window owns."""
    orphans = []
    for folder in recovery_folder().glob("*"):
        if folder.is_dir() and (copy := RecoveryCopy(folder)).claim():
            if copy.path.exists():
                orphans.append(copy)
            else:
                copy.discard()
    orphans.sort(key=lambda copy: copy.path.stat().st_mtime)
    for copy in orphans[:-1]:
        copy.release()
    return orphans[-1] if orphans else None
