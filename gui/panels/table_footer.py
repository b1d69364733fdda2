"""Under the table: which columns to ignore, and a generated sample's controls."""

from PySide6.QtWidgets import QWidget

from ridgelab.engine.views.table_rows import ignored_names, with_ignored
from ridgelab.engine.wording import counted
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.sample_controls import SampleControls
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.column_picker import ColumnPicker
from ridgelab.gui.widgets.controls import button, column, row

_IGNORE_TIP = "Columns that are never an input of “all” or of Suggest, such as ids"


class TableFooter(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store = store
        self.ignore = button("Ignore columns…", _IGNORE_TIP, self.ask_what_to_ignore)
        self.sample = SampleControls(store, lanes)
        choices = row(self.ignore, None)
        self.setLayout(column(choices, self.sample, margin=theme.TIGHT, gap=theme.TIGHT))
        store.experiment_changed.connect(self._show)
        self._show()

    def ask_what_to_ignore(self) -> None:
        experiment = self._store.experiment
        ColumnPicker(
            self.ignore,
            "Which columns to ignore?",
            [name for name in experiment.table.by_name if name != experiment.target],
            self._ignore,
            ticked=ignored_names(experiment),
        )

    def _ignore(self, names: list[str]) -> None:
        self._store.replace("Ignore columns", with_ignored(self._store.experiment, names))

    def _show(self) -> None:
        ignored = len(self._store.experiment.ignore)
        self.ignore.setText(
            f"{counted(ignored, 'column')} ignored…" if ignored else "Ignore columns…"
        )
