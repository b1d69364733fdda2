"""Which table is open, and what to predict from it."""

from PySide6.QtWidgets import QComboBox, QWidget

from engine.tables.table import Kind
from engine.wording import counted
from gui.store import Store
from gui.widgets.controls import Chooser, column, heading, row
from gui.widgets.readout import Readout


class DataPanel(QWidget):
    def __init__(self, store: Store) -> None:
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
        self.setLayout(column(row(heading("Data"), self.title), row("Predict", self.target)))
        store.experiment_changed.connect(self._show)
        self._shown: tuple[object, ...] = ()
        self._show()

    def _set_target(self) -> None:
        self._store.edit("Change target", target=self.target.currentText().strip())

    def _show(self) -> None:
        experiment = self._store.experiment
        table = experiment.table
        if self._shown == (shown := (table, experiment.target)):
            return
        self._shown = shown
        edited = ", edited" if table.edited else ""
        self.title.set_text(f"{table.name}, {counted(table.row_count, 'row')}{edited}")
        self.target.offer([(c.name, c.name) for c in table.columns if c.kind is not Kind.TEXT])
        self.target.choose(experiment.target)
        self.target.setEditText(experiment.target)
