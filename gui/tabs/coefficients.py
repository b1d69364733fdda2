"""Every coefficient in full, with its standard error."""

from PySide6.QtWidgets import QHeaderView

from ridgelab.engine.fit import Fit
from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.table_rows import Listing
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.cells import Cells, Contents
from ridgelab.gui.widgets.controls import column
from ridgelab.gui.widgets.view import View

_MEANINGS = [
    "",
    "for the term as named",
    "of the coefficient",
    "for the scaled term",
    "multiplies λ",
]


def _contents(fit: Fit) -> Contents:
    from ridgelab.engine.export.sheets import coefficient_sheet  # Not needed for the first picture.

    table = Table("Coefficients", tuple(coefficient_sheet(fit)))
    return Contents(table, Listing(None, table.row_count), _MEANINGS)


class CoefficientsTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes

    def build(self) -> None:
        self.cells = Cells("Coefficients in full", "Standard errors need a converged fit")
        self.cells.verticalHeader().hide()
        self.cells.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.cells, margin=3))

    def refresh(self, frame: Frame) -> None:
        self._lanes["coefficients"].run(lambda _: _contents(frame.fit), self.cells.show_contents)
