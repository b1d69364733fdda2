"""The Data tab: every row, sortable, with the rows that the fit left out and why."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QMenu

from ridgelab.engine.arrays import Floats
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.table_rows import (
    condition_on,
    ignored_names,
    listing,
    row_counts,
    rows_in,
    summaries,
    weight_shares,
    with_ignored,
)
from ridgelab.engine.wording import clipped, counted
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.cells import Cells, Contents
from ridgelab.gui.widgets.controls import button, check_box, column, described, row
from ridgelab.gui.widgets.menus import literal
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.term_input import TermInput
from ridgelab.gui.widgets.view import View


class TableTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes
        self.sorted_by: str | None = None
        self.descending = False
        self._asked: tuple[object, ...] = ()
        self._selecting = False
        self._where: str | None = None
        self._ignored: set[str] = set()

    def build(self) -> None:
        self.counts = Readout("Rows", lines=2, muted=True)
        self.only_left_out = check_box(
            "Only rows left out",
            "List the rows that the fit cannot use, and why",
            lambda _: self.redraw(),
        )
        self.cells = Cells(
            "Data",
            "Click a name to sort, or rows to highlight them in every view. Right-click for more",
        )
        self.cells.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.cells.selectionModel().selectionChanged.connect(self._select)
        header = self.cells.horizontalHeader()
        header.sectionPressed.disconnect()  # A click on a name sorts; it selects nothing.
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self.sort)
        for part, offer in ((header, self._offer_for_column), (self.cells, self._offer_for_cell)):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(offer)
        self.skipped = button(
            "Skipped lines…",
            "See the lines of the file that were not taken as data, and restore them",
            self.store.import_options_asked.emit,
        )
        self.condition = described(
            TermInput(), "Keep rows where", "The fit uses only the rows where this holds"
        )
        self.condition.setPlaceholderText("a condition, such as size < 4000")
        self.condition.setClearButtonEnabled(True)
        self.condition.returnPressed.connect(lambda: self.keep_rows(self.condition.text()))
        self.condition.textEdited.connect(lambda text: None if text else self.keep_rows(""))
        counts = row(self.counts, self.skipped, self.only_left_out)
        choice = row("Keep rows where", self.condition)
        self.setLayout(column(choice, counts, self.cells, margin=theme.TIGHT, gap=theme.TIGHT))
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

    def keep_rows(self, condition: str) -> None:
        self.store.edit("Keep rows", where=condition.strip() or None)

    def ignore(self, name: str, ignored: bool) -> None:
        experiment = self.store.experiment
        others = [other for other in ignored_names(experiment) if other != name]
        if ignored:
            self.store.replace("Ignore a column", with_ignored(experiment, [*others, name]))
        else:
            self.store.replace("Stop ignoring a column", with_ignored(experiment, others))

    def _offer_for_column(self, point: QPoint) -> None:
        header = self.cells.horizontalHeader()
        if (place := header.logicalIndexAt(point)) >= 0:
            self._menu_for(place).popup(header.mapToGlobal(point))

    def _offer_for_cell(self, point: QPoint) -> None:
        index, model = self.cells.indexAt(point), self.cells.table_model
        if not index.isValid():
            return
        menu, chosen = self._menu_for(index.column()), model.contents.table.columns[index.column()]
        for comparison in ("==", "!=") if chosen.kind is Kind.TEXT else ("<=", ">=", "==", "!="):
            if condition := condition_on(chosen, model.row_at(index.row()), comparison):
                title = f"Keep rows where {literal(clipped(condition, 60))}"
                menu.addAction(title, partial(self._narrow, condition))
        menu.popup(self.cells.viewport().mapToGlobal(point))

    def _narrow(self, condition: str) -> None:
        before = self.store.experiment.where
        if before and re.search(r"(?i)\bor\b|\|", before):
            before = f"({before})"
        self.keep_rows(f"{before} and {condition}" if before else condition)

    def _menu_for(self, place: int) -> QMenu:
        name = self.cells.table_model.contents.table.columns[place].name
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action = menu.addAction("Ignore this column")
        action.setCheckable(True)
        action.setChecked(name in ignored_names(self.store.experiment))
        action.toggled.connect(partial(self.ignore, name))
        return menu

    def _show_choices(self, frame: Frame) -> None:
        experiment, model = frame.fit.experiment, self.cells.table_model
        if experiment.where != self._where:  # Otherwise what is being typed stays.
            self._where = experiment.where
            self.condition.setText(experiment.where or "")
        self._ignored = set(ignored_names(experiment))
        if self._ignored != model.contents.ignored:
            self.cells.show_contents(replace(model.contents, ignored=self._ignored))

    def refresh(self, frame: Frame) -> None:
        self._show_choices(frame)
        self._lanes["table weights"].run(lambda _: weight_shares(frame.fit), self._show_shares)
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
            contents = replace(shown, table=table, left_out=usable.left_out, explained=only)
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
        self.cells.show_contents(replace(contents, ignored=self._ignored))
        self.condition.set_names(contents.table.by_name)
        skipped = sum(lines.last - lines.first + 1 for lines in contents.table.skipped)
        self.skipped.setText(f"{counted(skipped, 'skipped line')}…")
        self.skipped.setVisible(skipped > 0)
        self.counts.set_text(counts)
        names, header = list(contents.table.by_name), self.cells.horizontalHeader()
        header.setSortIndicatorShown(self.sorted_by in names)
        if self.sorted_by in names:
            order = Qt.SortOrder.DescendingOrder if self.descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(names.index(self.sorted_by), order)

    def _show_shares(self, shares: Floats | None) -> None:
        if shares is not self.cells.table_model.weight_shares:
            self.cells.table_model.weight_shares = shares
            self.cells.viewport().update()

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
