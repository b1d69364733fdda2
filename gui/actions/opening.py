"""Opens tables and samples. A failed or cancelled load leaves the current work as it was."""

import argparse
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from engine.cli.loading import load_experiment
from engine.cli.options import parse_window_options
from engine.experiment import sample_experiment
from engine.tables.samples import RECIPES
from gui.actions.menus import add_action
from gui.lanes import Lanes
from gui.store import Store


class Opening(QObject):
    def __init__(self, window: QWidget, store: Store, lanes: Lanes, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._store, self._lane = window, store, lanes["loading"]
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
        self._lane.run(partial(load_experiment, options), partial(self._store.replace, "Open"))

    def open_sample(self, key: str) -> None:
        self._lane.cancel()
        self._store.replace("Open sample", sample_experiment(key))
