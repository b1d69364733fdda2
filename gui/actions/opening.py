"""Opens tables and samples. A failed or cancelled load leaves the current work as it was."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from ridgelab.engine.cli.import_flags import read_options, with_read_options
from ridgelab.engine.cli.loading import open_experiment
from ridgelab.engine.cli.options import parse_window_options
from ridgelab.engine.document.experiment_file import is_experiment_file
from ridgelab.engine.document.reloading import (
    first_doubt,
    fresh_model,
    what_became_of_edits,
    with_reloaded_table,
    with_settled_columns,
    with_table_or_new_model,
)
from ridgelab.engine.experiment import Experiment, sample_experiment
from ridgelab.engine.importing.doubts import answers_to
from ridgelab.engine.tables.read_options import Pasted, ReadOptions
from ridgelab.engine.tables.samples import RECIPES
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.gui.actions.menus import add_action
from ridgelab.gui.dialogs.import_question import ask_which
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store

_FILTERS = (
    "Tables and experiments (*.csv *.tsv *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.parquet "
    "*.ridgelab);;All files (*)"
)
Loaded = tuple[Experiment, str]
"""With the doubt to ask about first, if there is one."""


def _read(source: Path | Pasted, options: ReadOptions, task: Task) -> Table:
    from ridgelab.engine.importing.reader import read_table  # pandas is slow to import.

    return read_table(source, options, task)


class Opening(QObject):
    opened = Signal(object)
    """The path of the file that the store's experiment has just come from, or None."""

    def __init__(self, window: QWidget, store: Store, lanes: Lanes, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._store, self._lanes, self._lane = window, store, lanes, lanes["loading"]
        self.guard: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        """Gets the chance to save unsaved work, then calls its argument unless the user cancels."""
        self._pasted: tuple[Pasted, ReadOptions] | None = None
        self._pastes = 0
        self._previous = self._latest = store.experiment
        add_action(menu, "&Open…", self.choose_file, QKeySequence.StandardKey.Open)
        add_action(menu, "Open &with options…", self.choose_file_and_options, "Ctrl+Shift+O")
        add_action(menu, "&Paste table", self.paste, QKeySequence.StandardKey.Paste)
        samples = menu.addMenu("&Generated samples")
        for key, recipe in RECIPES.items():
            add_action(samples, recipe.title, partial(self.open_sample, key))
        self._options_action = add_action(menu, "&Import options…", self.change_options, "Ctrl+I")
        self._reload_action = add_action(menu, "Re&load", self.reload, "F5")
        store.experiment_changed.connect(self._follow)
        store.failed.connect(self._ask_if_in_doubt)
        self._follow()

    def choose_file(self) -> None:
        if path := self._chosen_path():
            self.open_path(path)

    def choose_file_and_options(self) -> None:
        """For a file that cannot be opened without them."""
        if path := self._chosen_path():
            self._show_options(path, ReadOptions(), partial(self.open_path, path))

    def open_path(self, path: Path, chosen: ReadOptions | None = None) -> None:
        options = parse_window_options(["--", str(path)])
        self.open_options(with_read_options(options, chosen or ReadOptions()))

    def open_options(self, options: argparse.Namespace) -> None:
        """Open what the command line asks for."""
        self.guard(partial(self._open, options, read_options(options)))

    def open_sample(self, key: str) -> None:
        self.guard(lambda: self._adopt(None, sample_experiment(key)))

    def paste(self) -> None:
        if not (text := QGuiApplication.clipboard().text()).strip():
            self._store.failed.emit("The clipboard holds no cells. Copy some in a spreadsheet.")
            return
        self._pastes += 1
        self.guard(
            partial(self._paste, Pasted(f"Pasted table {self._pastes}", text), ReadOptions())
        )

    def reload(self) -> None:
        """Undo brings back the table as it was, with any edits."""
        if source := self._source_of(self._store.experiment.table):
            self._reread("Reload", *source, with_reloaded_table)

    def change_options(self) -> None:
        if source := self._source_of(self._store.experiment.table):
            apply = partial(self._reread, "Import options", source[0], join=with_table_or_new_model)
            self._show_options(*source, apply)

    def _chosen_path(self) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a table", filter=_FILTERS)
        return Path(name) if name else None

    def _show_options(
        self, source: Path | Pasted, options: ReadOptions, apply: Callable[[ReadOptions], None]
    ) -> None:
        from ridgelab.gui.dialogs.import_options import ImportOptions

        ImportOptions(self._window, self._lanes, source, options, apply).open()

    def _open(self, options: argparse.Namespace, chosen: ReadOptions) -> None:
        def load(task: Task) -> Loaded:
            experiment = open_experiment(with_read_options(options, chosen), task)
            fresh = options.file and not (options.features or is_experiment_file(options.file))
            return experiment, first_doubt(experiment.table, options.target, task) if fresh else ""

        self._load(load, chosen, partial(self._open, options), partial(self._adopt, options.file))

    def _paste(self, pasted: Pasted, chosen: ReadOptions) -> None:
        def load(task: Task) -> Loaded:
            table = _read(pasted, chosen, task)
            return fresh_model(table, task), first_doubt(table, None, task)

        def adopt(experiment: Experiment) -> None:
            self._pasted = pasted, chosen
            self._adopt(None, experiment)

        self._load(load, chosen, partial(self._paste, pasted), adopt)

    def _load(
        self,
        load: Callable[[Task], Loaded],
        chosen: ReadOptions,
        again: Callable[[ReadOptions], None],
        adopt: Callable[[Experiment], None],
    ) -> None:
        def loaded(result: Loaded) -> None:
            experiment, doubt = result
            if doubt:
                ask_which(self._window, doubt, chosen, again)
            else:
                adopt(experiment)

        def failed(message: str) -> None:
            if answers_to(message):
                ask_which(self._window, message, chosen, again)
            else:
                self._store.failed.emit(message)

        self._lane.run(load, loaded, failed)

    def _adopt(self, path: Path | None, experiment: Experiment) -> None:
        self._lane.cancel()
        self._store.replace("Open", experiment)
        self.opened.emit(path)

    def _source_of(self, table: Table) -> tuple[Path | Pasted, ReadOptions] | None:
        if isinstance(table.origin, Source):
            return Path(table.origin.path), table.origin.options
        return self._pasted if self._pasted and self._pasted[0].name == table.name else None

    def _reread(
        self,
        label: str,
        source: Path | Pasted,
        options: ReadOptions,
        join: Callable[[Experiment, Table, Task], Experiment],
        tell: bool = True,
    ) -> None:
        """`join` puts the new table under the model. `tell` says what became of the edits."""

        def finish(table: Table) -> None:
            now = self._store.experiment
            self._lane.run(lambda task: join(now, table, task), partial(show, now, table))

        def show(before: Experiment, table: Table, experiment: Experiment) -> None:
            if self._store.experiment is not before:  # Edited meanwhile.
                if self._store.experiment.table.name == before.table.name:
                    finish(table)
                return
            if isinstance(source, Pasted):
                self._pasted = source, options
            self._store.replace(label, experiment)
            if tell and (news := what_became_of_edits(before.table, experiment.table)):
                self._store.announced.emit(news)

        self._lane.run(partial(_read, source, options), finish)

    def _follow(self) -> None:
        if (now := self._store.experiment) is not self._latest:
            self._previous, self._latest = self._latest, now
        self._options_action.setEnabled(self._source_of(now.table) is not None)
        self._reload_action.setEnabled(isinstance(now.table.origin, Source))

    def _ask_if_in_doubt(self, message: str) -> None:
        """By now the store has taken back the edit that used the column."""
        tried = (self._previous, self._latest)
        wanted = next((e for e in tried if message in (c.doubt for c in e.table.columns)), None)
        if wanted is None or not (source := self._source_of(wanted.table)):
            return

        def settle(options: ReadOptions) -> None:
            label = "Choose a reading"
            self._reread(
                label,
                source[0],
                options,
                lambda _, t, __: with_settled_columns(wanted, t),
                tell=False,
            )

        ask_which(self._window, message, source[1], settle)
