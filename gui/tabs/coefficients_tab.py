"""How well the model fits, its coefficients with their tests, and whether each entry belongs."""

from functools import partial

from ridgelab.engine.conclusions.goodness import Statistic, goodness_of_fit
from ridgelab.engine.views.coefficients import FigureSheet, coefficient_table, entry_tables
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import (
    Chooser,
    button,
    column,
    muted_label,
    plain_label,
    row,
    tooltip,
)
from ridgelab.gui.widgets.figure_table import FigureTable
from ridgelab.gui.widgets.view import View

_NO_BREAK = "\u00a0"


class CoefficientsTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes

    def build(self) -> None:
        self.statistics = plain_label(wrap=True)
        self.subject = Chooser("Table", "What the table lists", lambda _: self.redraw())
        self.subject.offer([("Each coefficient", False), ("Does each term belong?", True)])
        self.table = FigureTable("Coefficients")
        self.copy = button("Copy", "Copy the table with every digit", self.table.copy)
        self.note = muted_label(wrap=True)
        layout = column(
            self.statistics, row(self.subject, self.copy), self.table, self.note, margin=theme.GAP
        )
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)

    def refresh(self, frame: Frame) -> None:
        fit, lane = frame.fit, self._lanes["coefficients"]
        self._lanes["goodness"].run(lambda _: goodness_of_fit(fit), self._show_statistics)
        if self.subject.value:
            lane.stream(partial(entry_tables, fit), self._show)
        else:
            lane.run(lambda _: coefficient_table(fit), self._show)

    def _show_statistics(self, statistics: list[Statistic]) -> None:
        figures = (f"{each.title} {short(each.value)}" for each in statistics)
        self.statistics.setText("    ".join(text.replace(" ", _NO_BREAK) for text in figures))
        meanings = "\n".join(f"{each.title}: {each.meaning}" for each in statistics)
        self.statistics.setToolTip(tooltip(meanings))

    def _show(self, sheet: FigureSheet) -> None:
        self.table.show_sheet(sheet)
        self.note.setText(sheet.note)
