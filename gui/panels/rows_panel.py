"""Under the table: which rows and columns take part, and a generated sample's controls."""

from PySide6.QtWidgets import QLineEdit, QWidget

from ridgelab.engine.wording import counted
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.sample_controls import SampleControls
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.column_picker import ColumnPicker
from ridgelab.gui.widgets.controls import button, column, described, row

_WHERE_TIP = 'Use only the rows where this holds, such as size < 900 or district == "north"'
_IGNORE_TIP = "Columns that are never an input of “all” or of Suggest, such as ids"


class RowsPanel(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[object, ...] = ()
        self.where = described(QLineEdit(placeholderText="a condition"), "Keep rows", _WHERE_TIP)
        self.where.editingFinished.connect(self._set_where)
        self.ignore = button("Ignore columns…", _IGNORE_TIP, self.ask_what_to_ignore)
        self.sample = SampleControls(store, lanes)
        choices = row("Keep rows", self.where, self.ignore, gap=theme.TIGHT)
        self.setLayout(column(choices, self.sample, margin=theme.TIGHT, gap=theme.TIGHT))
        store.experiment_changed.connect(self._show)
        self._show()

    def ask_what_to_ignore(self) -> None:
        experiment = self._store.experiment
        ColumnPicker(
            self.ignore,
            "Which columns to ignore?",
            [name for name in experiment.table.by_name if name != experiment.target],
            lambda names: self._store.edit("Ignore columns", ignore=tuple(names)),
            ticked=experiment.ignore,
        )

    def _set_where(self) -> None:
        if self.where.isModified():
            self.where.setModified(False)
            self._store.edit("Keep rows", where=self.where.text().strip() or None)

    def _show(self) -> None:
        experiment = self._store.experiment
        if self._shown == (shown := (experiment.where, experiment.ignore)):
            return
        self._shown = shown
        self.where.setText(experiment.where or "")
        ignored = f"{counted(len(experiment.ignore), 'column')} ignored…"
        self.ignore.setText(ignored if experiment.ignore else "Ignore columns…")
