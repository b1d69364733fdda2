"""Opens tables and samples. A failed or cancelled load leaves the current work as it was."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from ridgelab.engine.document.configuring import open_for_window, read_source
from ridgelab.engine.document.experiment_file import FileVersion, is_experiment_file
from ridgelab.engine.document.reloading import (
    what_became_of_edits,
    with_reloaded_table,
    with_settled_columns,
    with_table_or_new_model,
)
from ridgelab.engine.document.salvage import salvaged
from ridgelab.engine.document.settings import Settings
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, sample_experiment
from ridgelab.engine.tables.ambiguity import AmbiguousColumn
from ridgelab.engine.tables.read_options import Pasted, ReadOptions
from ridgelab.engine.tables.samples import RECIPES
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.gui.dialogs.import_question import ask_which_reading
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.menus import add_action

_FILTERS = (
    "Tables and experiments (*.csv *.tsv *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.parquet "
    "*.log *.lvm *.gz *.bz2 *.xz *.zip *.ridgelab);;All files (*)"
)


class Opening(QObject):
    opened = Signal(object)
    """The `FileVersion` that the store's experiment has just come from, or None."""

    def __init__(self, window: QWidget, store: Store, lanes: Lanes, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._store, self._lanes, self._lane = window, store, lanes, lanes["loading"]
        self.guard: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        """Gets the chance to save unsaved work, then calls its argument unless the user cancels."""
        self._pasted: tuple[Pasted, ReadOptions] | None = None
        self._pastes = 0
        self._saved: tuple[Experiment, FileVersion] | None = None
        """The saved experiment that was opened last."""
        add_action(menu, "&Open…", self.choose_file, QKeySequence.StandardKey.Open)
        add_action(menu, "Open &with options…", self.choose_file_and_options, "Ctrl+Shift+O")
        add_action(menu, "&Paste table", self.paste, QKeySequence.StandardKey.Paste)
        samples = menu.addMenu("&Generated samples")
        for key, recipe in RECIPES.items():
            add_action(samples, recipe.title, partial(self.open_sample, key))
        self._options_action = add_action(menu, "&Import options…", self.change_options, "Ctrl+I")
        self._reload_action = add_action(menu, "Re&load", self.reload, "F5")
        store.experiment_changed.connect(self._follow)
        store.import_options_asked.connect(self.change_options)
        lanes["descent"].raised.connect(self._fit_failed)
        self._follow()

    def choose_file(self) -> None:
        if path := self._chosen_path():
            self.open_path(path)

    def choose_file_and_options(self) -> None:
        """For a file that cannot be opened without them."""
        if path := self._chosen_path():
            self._show_options(path, ReadOptions(), partial(self.open_path, path))

    def open_path(
        self,
        path: Path | None,
        reading: ReadOptions | None = None,
        settings: Settings | None = None,
    ) -> None:
        """None is the first sample."""
        self._open(path, reading or ReadOptions(), settings or Settings())

    def open_sample(self, key: str) -> None:
        self.guard(lambda: self.adopt("Open", sample_experiment(key)))

    def paste(self) -> None:
        if not (text := QGuiApplication.clipboard().text()).strip():
            self._store.failed.emit("The clipboard holds no cells. Copy some in a spreadsheet.")
            return
        self._pastes += 1
        self._open(Pasted(f"Pasted table {self._pastes}", text), ReadOptions(), Settings())

    def adopt(self, label: str, experiment: Experiment, version: FileVersion | None = None) -> None:
        """In place of the current work, with no question asked."""
        self._lane.cancel()
        self._saved = (
            (experiment, version) if version and is_experiment_file(version.path) else None
        )
        self._store.replace(label, experiment)
        self.opened.emit(version)

    def guard_since(self, agreed: Experiment, go_on: Callable[[], None]) -> None:
        """The user agreed to leave `agreed`, but may have edited it while a file was loading."""
        if self._store.own_work is agreed:
            go_on()
        else:
            self.guard(go_on)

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

    def _open(self, source: Path | Pasted | None, reading: ReadOptions, settings: Settings) -> None:
        self.guard(lambda: self._load(source, settings, self._store.own_work, reading))

    def _load(
        self,
        source: Path | Pasted | None,
        settings: Settings,
        agreed: Experiment,
        reading: ReadOptions,
    ) -> None:
        # Before reading, so that a save by another window meanwhile counts as a change.
        version = FileVersion.of(source) if isinstance(source, Path) else None

        def load(task: Task) -> Experiment | AmbiguousColumn:
            try:
                return open_for_window(source, reading, settings, task)
            except AmbiguousColumn as doubt:
                return doubt

        def loaded(result: Experiment | AmbiguousColumn) -> None:
            if isinstance(result, AmbiguousColumn):
                again = partial(self._load, source, settings, agreed)
                ask_which_reading(self._window, result, reading, again)
            else:
                self.guard_since(agreed, partial(adopt, result))

        def adopt(experiment: Experiment) -> None:
            if isinstance(source, Pasted):
                self._pasted = source, reading
            self.adopt("Open", experiment, version)

        self._lane.run(load, loaded)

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

        self._lane.run(partial(read_source, source, options), finish)

    def _follow(self) -> None:
        table = self._store.experiment.table
        self._options_action.setEnabled(self._source_of(table) is not None)
        self._reload_action.setEnabled(isinstance(table.origin, Source))

    def _fit_failed(self, error: Exception) -> None:
        """The store is about to take back the experiment that could not be fitted."""
        wanted, saved = self._store.experiment, self._saved
        if saved and saved[0] is wanted and isinstance(error, InputError):
            QTimer.singleShot(0, self, partial(self._salvage, *saved, str(error)))
        elif isinstance(error, AmbiguousColumn):
            self._ask_about(error, wanted)

    def _salvage(self, broken: Experiment, version: FileVersion, fault: str) -> None:
        def adopt(experiment: Experiment, change: str) -> None:
            self.adopt("Open", experiment, version)
            self._saved = None
            self._store.announced.emit(f"The saved model cannot be fitted. {fault} {change}")

        agreed = self._store.own_work
        self._lane.run(
            partial(salvaged, broken),
            lambda found: self.guard_since(agreed, partial(adopt, *found)),
        )

    def _ask_about(self, doubt: AmbiguousColumn, wanted: Experiment) -> None:
        def join(_now: Experiment, table: Table, _task: Task) -> Experiment:
            return with_settled_columns(wanted, table)

        if source := self._source_of(wanted.table):
            settle = partial(self._reread, "Choose a reading", source[0], join=join, tell=False)
            ask_which_reading(self._window, doubt, source[1], settle)
