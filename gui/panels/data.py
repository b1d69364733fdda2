"""Which table is open, and what to predict from it."""

from PySide6.QtWidgets import QComboBox, QWidget

from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.wording import counted
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.sample_controls import SampleControls
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, column, heading, row
from ridgelab.gui.widgets.readout import Readout


class DataPanel(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store = store
        self.title = Readout("Table")
        self.target = Chooser(
            "Target", "What to predict: pick a column, or type an expression such as log(price)"
        )
        self.target.setEditable(True)
        self.target.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.target.activated.connect(self._set_target)
        if box := self.target.lineEdit():
            box.returnPressed.connect(self._set_target)
        self.weights = Chooser(
            "Row weights",
            "A column of weights: 3 counts as three copies of the row",
            lambda name: store.edit("Change row weights", weights=name),
        )
        self.weights.setMaximumWidth(90)
        self.sample = SampleControls(store, lanes)
        self.notes = Readout("Notes", lines=3)
        choices = row("Predict", self.target, "Weights", self.weights)
        self.setLayout(column(row(heading("Data"), self.title), self.sample, choices, self.notes))
        self.notes.hide()
        self._noted: tuple[object, ...] = ()
        store.frame_changed.connect(self._show_notes)
        store.experiment_changed.connect(self._show)
        self._shown: tuple[object, ...] = ()
        self._show()

    def _set_target(self) -> None:
        self._store.edit("Change target", target=self.target.currentText().strip())

    def _show(self) -> None:
        experiment = self._store.experiment
        table = experiment.table
        if self._shown == (shown := (table, experiment.target, experiment.weights)):
            return
        self._shown = shown
        size = "" if isinstance(table.origin, Sample) else f", {counted(table.row_count, 'row')}"
        edited = ", edited" if table.edited else ""
        self.title.set_text(f"{table.name}{size}{edited}")
        self.target.offer([(c.name, c.name) for c in table.columns if c.kind is not Kind.TEXT])
        self.target.choose(experiment.target)
        self.target.setEditText(experiment.target)
        if box := self.target.lineEdit():
            box.home(False)
        numbers = [column.name for column in table.columns if column.kind is Kind.NUMBER]
        self.weights.offer([("none", None), *((name, name) for name in numbers)])
        self.weights.choose(experiment.weights)

    def _show_notes(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        if self._noted != (noted := (fit.solver, fit.lam > 0)):
            self._noted = noted
            self.notes.set_text(" ".join(fit.notes))
            self.notes.setVisible(bool(self.notes.text))
