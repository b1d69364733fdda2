"""The Export menu, and predicting a whole file."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.document.atomic import refuse_overwriting
from ridgelab.engine.export.formats import EQUATIONS, RESULTS
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.predictions import predict_file
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted
from ridgelab.gui.actions.pictures import Pictures
from ridgelab.gui.actions.writing import ask_path, free_lane, protected_files, suggested_path
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.menus import add_action


class Exporting(QObject):
    """The writers are imported on first use, to keep the launch quick."""

    def __init__(self, window: QMainWindow, store: Store, lanes: Lanes, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._store, self._lanes = window, store, lanes
        menu.addSeparator()
        add_action(menu, "Fi&gure…", self.open_figure)
        self.menu = menu.addMenu("&Export")
        self.menu.aboutToShow.connect(self._fill)
        self.pictures = Pictures(window, store, lanes, menu)
        add_action(menu, "&Predict a file…", self.choose_file_to_predict)

    def export(self, key: str, path: Path) -> None:
        def write(fit: Fit, task: Task) -> str:
            from ridgelab.engine.export.exports import write_export

            return write_export(key, path, fit, task)

        self._write(path, write)

    def open_figure(self) -> None:
        from ridgelab.gui.dialogs.figure import FigureDialog

        store, frame = self._store, self._store.frame
        if frame is None:
            return
        if frame.fit.run.status is Status.DIVERGED:
            store.failed.emit("Descent diverged, so there is no model to draw.")
            return
        shown = replace(
            frame.fit.experiment, x_axis=frame.scene.key, figure=store.experiment.figure
        )

        def save(kind: str) -> None:
            def write(path: Path) -> None:
                self.pictures.write(path, dialog.rendered(kind))

            suggested = suggested_path(shown, f".{kind}", "figure")
            ask_path(dialog, "Save the figure", suggested, write)

        fit = replace(frame.fit, experiment=shown)
        dialog = FigureDialog(self._window, fit, frame.scene, self._lanes, save)
        dialog.finished.connect(lambda: store.edit("Change the figure", figure=dialog.settings))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def choose_file_to_predict(self) -> None:
        self._choose_table("Choose the table to predict", "predictions", self.predict)

    def choose_readings(self, unknown: Input, held: Mapping[str, float], readings: int) -> None:
        solve = partial(self.solve_file, unknown, dict(held), readings)
        self._choose_table("Choose the table of readings", "solutions", solve)

    def solve_file(
        self, unknown: Input, held: Mapping[str, float], readings: int, source: Path, path: Path
    ) -> None:
        def write(fit: Fit, task: Task) -> str:
            from ridgelab.engine.export.exports import write_table
            from ridgelab.engine.results.solved_rows import solve_rows

            refuse_overwriting(path, [source])
            solved = solve_rows(fit, unknown, source, held, task, readings)
            write_table(solved.columns, path, fit, task)
            return " ".join([f"It has {counted(solved.table.row_count, 'row')}.", *solved.notes])

        self._write(path, write)

    def predict(self, source: Path, path: Path) -> None:
        def write(fit: Fit, task: Task) -> str:
            from ridgelab.engine.export.exports import write_export

            refuse_overwriting(path, [source])
            predictions = predict_file(fit.model, source, task)
            write_export("predictions", path, fit, task, predictions=predictions)
            count = counted(predictions.table.row_count, "row")
            return " ".join([f"It has {count}.", *predictions.notes])

        self._write(path, write)

    def _choose_table(self, title: str, result: str, then: Callable[[Path, Path], None]) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, title)
        if name:
            source = Path(name)
            suggested = source.with_name(f"{source.stem}-{result}.csv")
            ask_path(self._window, f"Save the {result}", suggested, partial(then, source))

    def _fill(self) -> None:
        if not self.menu.isEmpty():
            return
        for formats in (RESULTS, EQUATIONS):
            self.menu.addSeparator()
            for key, form in formats.items():
                choose = partial(self._choose, key, form.title, form.suffix)
                add_action(self.menu, f"{form.title} ({form.suffix})…", choose)

    def _choose(self, key: str, title: str, suffix: str) -> None:
        suggested = suggested_path(self._store.experiment, suffix, title)
        ask_path(self._window, f"Export: {title}", suggested, partial(self.export, key))

    def _write(self, path: Path, write: Callable[[Fit, Task], str]) -> None:
        store = self._store
        experiment, protected = store.experiment, protected_files(store)
        shown = store.frame.fit if store.frame and store.current else None

        def work(task: Task) -> str:
            refuse_overwriting(path, protected)
            fit = shown or Analysis().fit(experiment, task)
            return " ".join(filter(None, [f"Wrote {path.name}.", fit.caveat, write(fit, task)]))

        free_lane(self._lanes).run(work, store.announced.emit)
