"""Asks where to write a file, and writes it in the background."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from ridgelab.engine.document.atomic import Protected, source_files
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.tables.source import Source
from ridgelab.gui.lanes import Lane, Lanes
from ridgelab.gui.store import Store

WRITING = "writing"
"""The start of the name of every lane that writes a file for the user."""
_FOLDER = "files/folder"


def protected_files(store: Store) -> list[Protected]:
    return [*source_files(store.experiment), *source_files(store.own_work)]


def free_lane(lanes: Lanes) -> Lane:
    """A new request would cancel the one before it, and every file asked for must be written."""
    candidates = (lanes[f"{WRITING}-{number}"] for number in itertools.count())
    return next(lane for lane in candidates if lane.busy_since is None)


def suggested_path(experiment: Experiment, suffix: str, detail: str = "") -> Path:
    origin, name = experiment.table.origin, experiment.table.name
    source = Path(origin.path) if isinstance(origin, Source) else None
    stem = re.sub(r"\W+", "-", f"{source.stem if source else name} {detail.lower()}").strip("-")
    folder = str(QSettings().value(_FOLDER, "")) or (source.parent if source else Path.home())
    return Path(folder, (stem[:100] or "untitled") + suffix)


def ask_path(window: QWidget, title: str, suggested: Path, then: Callable[[Path], object]) -> None:
    """Calls `then` unless the user cancels."""
    dialog = QFileDialog(window, title, str(suggested), f"*{suggested.suffix};;All files (*)")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before replacing the file really meant.
    dialog.setDefaultSuffix(suggested.suffix)

    def chosen(name: str) -> None:
        QSettings().setValue(_FOLDER, str(Path(name).parent))
        then(Path(name))

    dialog.fileSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
