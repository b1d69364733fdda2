"""Opens tables and samples. A failed or cancelled load leaves the current work as it was."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from engine.cli.loading import load_experiment
from engine.cli.options import parse_window_options
from engine.experiment import Experiment, sample_experiment
from engine.tables.samples import RECIPES
from gui.actions.menus import add_action
from gui.lanes import Lanes
from gui.store import Store


class Opening(QObject):
    opened = Signal(object)
    """The path of the file that the store's experiment has just come from, or None."""

    def __init__(self, window: QWidget, store: Store, lanes: Lanes, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._store, self._lane = window, store, lanes["loading"]
        self.guard: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        """Gets the chance to save unsaved work, then calls its argument unless the user cancels."""
        add_action(menu, "&Open…", self.choose_file, QKeySequence.StandardKey.Open)
        samples = menu.addMenu("Generated &samples")
        for key, recipe in RECIPES.items():
            add_action(samples, recipe.title, partial(self.open_sample, key))

    def choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a table")
        if name:
            self.open_path(Path(name))

    def open_path(self, path: Path) -> None:
        self.open_options(parse_window_options(["--", str(path)]))

    def open_options(self, options: argparse.Namespace) -> None:
        """Open what the command line asks for."""
        work, adopt = partial(load_experiment, options), partial(self._adopt, options.file)
        self.guard(lambda: self._lane.run(work, adopt))

    def open_sample(self, key: str) -> None:
        self.guard(lambda: self._adopt(None, sample_experiment(key)))

    def _adopt(self, path: Path | None, experiment: Experiment) -> None:
        self._lane.cancel()
        self._store.replace("Open", experiment)
        self.opened.emit(path)
