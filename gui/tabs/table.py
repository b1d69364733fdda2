"""The Data tab: every row, sortable, with the rows that the fit left out and why."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView

from ridgelab.engine.task import Task
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.table_rows import listing, row_counts, rows_in, summaries
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.cells import Cells, Contents
from ridgelab.gui.widgets.controls import check_box, column, row
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.view import View


class TableTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes
        self.sorted_by: str | None = None
        self.descending = False
        self._asked: tuple[object, ...] = ()
        self._selecting = False

    def build(self) -> None:
        self.counts = Readout("Rows")
        self.only_left_out = check_box(
            "Only rows left out", "List the rows that the fit cannot use", lambda _: self.redraw()
        )
        self.cells = Cells("Data", "Click a name to sort, or rows to highlight them in every view")
        self.cells.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.cells.selectionModel().selectionChanged.connect(self._select)
        header = self.cells.horizontalHeader()
        header.sectionPressed.disconnect()  # A click on a name sorts; it selects nothing.
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self.sort)
        self.setLayout(column(row(self.counts, self.only_left_out), self.cells, margin=3))
        self.store.selection_changed.connect(self._highlight)
        self._highlight()

    def sort(self, place: int) -> None:
        """Up, then down, then as in the file."""
        name = self.cells.table_model.contents.table.columns[place].name
        if name != self.sorted_by:
            self.sorted_by, self.descending = name, False
        elif self.descending:
            self.sorted_by = None
        else:
            self.descending = True
        self.redraw()

    def refresh(self, frame: Frame) -> None:
        table, usable = frame.fit.design.table, frame.fit.design.usable
        by, descending, only = self.sorted_by, self.descending, self.only_left_out.isChecked()
        shown = self.cells.table_model.contents
        asked = (table, by, descending, only and usable, usable)
        if asked == self._asked and (shown.table is table or self._lanes["table"].busy_since):
            return
        same_rows = asked[:4] == self._asked[:4] and not self._lanes["table"].busy_since
        self._asked = asked

        def work(task: Task) -> tuple[Contents, str]:
            task.report("Sorting the table" if by else "Listing the table")
            contents = replace(shown, table=table, left_out=usable.left_out)
            if shown.table is not table:
                contents = replace(contents, summaries=summaries(table, task))
            if shown.table is not table or not same_rows:
                rows = listing(table, by, descending, ~usable.mask if only else None)
                contents = replace(contents, listing=rows)
            return contents, row_counts(table.row_count, usable.left_out)

        self._lanes["table"].run(work, lambda result: self._show(*result))

    def _show(self, contents: Contents, counts: str) -> None:
        if contents.listing is not self.cells.table_model.contents.listing:
            self.cells.selectionModel().reset()
        self.cells.show_contents(contents)
        self.counts.set_text(counts)
        names, header = list(contents.table.by_name), self.cells.horizontalHeader()
        header.setSortIndicatorShown(self.sorted_by in names)
        if self.sorted_by in names:
            order = Qt.SortOrder.DescendingOrder if self.descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(names.index(self.sorted_by), order)

    def _select(self) -> None:
        parts = self.cells.selectionModel().selection()
        spans = [(parts.at(i).top(), parts.at(i).bottom()) for i in range(parts.count())]
        self._selecting = True
        self.store.select(rows_in(spans, self.cells.table_model.contents.listing))
        self._selecting = False

    def _highlight(self) -> None:
        """Other views' selections are painted, since Qt's own would need a range for each row."""
        model, rows = self.cells.table_model, self.store.selection
        model.highlighted = rows
        self.cells.viewport().update()
        if self._selecting:
            return
        self.cells.selectionModel().reset()
        if len(rows) and self.isVisible():
            place = model.contents.listing.first_place_of(int(rows[0]))
            if place is not None:
                self.cells.scrollTo(model.index(place, max(self.cells.columnAt(0), 0)))
