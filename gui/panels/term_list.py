"""The edits made in the term list: ticks, retyping, removal, penalty weights and the degree."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem

from ridgelab.engine.features import building
from ridgelab.engine.limits import MAX_DEGREE
from ridgelab.gui import keys
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.term_rows import TermRows
from ridgelab.gui.panels.term_tree import PENALTY, TERM
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Spinner
from ridgelab.gui.widgets.menus import add_action, add_switch
from ridgelab.gui.widgets.number_box import read_number


class TermList(TermRows):
    retyped = Signal(int, str)

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store, lanes)
        self._poly: int | None = None
        self.inset = self.degree = Spinner(
            "Degree", "The degree: this poly's highest power", 1, MAX_DEGREE, self._set_degree
        )
        self.degree.setObjectName("degreeSpin")
        self.degree.setParent(self.viewport())
        self.menu = QMenu(self)
        self._on_entry = [
            add_action(self.menu, "&Edit the term\tF2", self.edit_selected),
            add_action(self.menu, "Change its penalty wei&ght\tShift+F2", self._edit_penalty),
            add_action(self.menu, "Remove &it\tDel", self.remove_selected),
        ]
        self.clear_action = add_action(self.menu, "Remove &all terms", self._remove_all)
        self.menu.addSeparator()
        self.details_action = add_switch(
            self.menu, "Show ranges and penalty &weights", self.show_details, keys.DETAILS
        )
        self.details_changed.connect(lambda: self.details_action.setChecked(self.detailed))
        self.setExpandsOnDoubleClick(False)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.doubleClicked.connect(self._edit_cell)
        self.itemChanged.connect(self._item_changed)
        self.currentItemChanged.connect(self._show_selection)
        self.entries_listed.connect(self._show_selection)
        self._show_selection()

    @property
    def position(self) -> int | None:
        """The selected entry of the feature list."""
        item = self.currentItem()
        return self.position_of(item) if item and item is not self.intercept else None

    def select(self, position: int) -> None:
        if item := self.entry(position):
            self.setCurrentItem(item)

    def edit_selected(self, cell: int = TERM) -> None:
        if (item := self.currentItem()) and item is not self.intercept:
            self.editItem((item.parent() or item) if cell == TERM else item, cell)

    def remove_selected(self) -> None:
        features, position = self.store.experiment.features, self.position
        if position is not None:
            self.store.edit("Remove term", features=features[:position] + features[position + 1 :])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if self.degree.hasFocus() or self.state() is QTreeWidget.State.EditingState:
            event.ignore()  # The key was meant for a box inside the list.
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_selected()
        elif event.key() == Qt.Key.Key_F2 and shift:
            self._edit_penalty()
        elif event.key() in (Qt.Key.Key_F2, Qt.Key.Key_Return):
            self.edit_selected()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._place_degree()

    def scrollContentsBy(self, across: int, down: int) -> None:
        super().scrollContentsBy(across, down)
        self._place_degree()

    def _remove_all(self) -> None:
        self.store.edit("Remove all terms", features=())

    def _edit_penalty(self) -> None:
        self.setColumnHidden(PENALTY, False)
        self.resizeColumnToContents(PENALTY)
        if item := self.currentItem():
            item.setFirstColumnSpanned(False)
        self.edit_selected(PENALTY)

    def _edit_cell(self, index: QModelIndex) -> None:
        self.edit_selected(PENALTY if index.column() == PENALTY else TERM)

    def _item_changed(self, item: QTreeWidgetItem, cell: int) -> None:
        text, ticked = item.text(cell).strip(), item.checkState(TERM) is Qt.CheckState.Checked
        if item is self.intercept:
            edit = partial(self.store.edit, "Switch intercept", intercept=ticked)
        elif cell == PENALTY:
            edit = partial(self._set_penalty, self.keys_of(item), text)
        else:
            edit = partial(self._set_feature, self.position_of(item), text, ticked)
        # The edit rebuilds the items, which Qt must not see while it is still using this one.
        QTimer.singleShot(0, self, edit)

    def _set_feature(self, position: int, text: str, enabled: bool) -> None:
        features = self.store.experiment.features
        self.restore()
        if position >= len(features):
            return
        if text != features[position].text:
            self.retyped.emit(position, text)
        else:
            switched = replace(features[position], enabled=enabled)
            self.store.edit(
                f"Switch term {'on' if enabled else 'off'}",
                features=building.changed(features, position, switched),
            )

    def _set_penalty(self, term_keys: list[str], text: str) -> None:
        self.restore()
        weight = read_number(text or "1")
        if weight is None:
            self.store.failed.emit(f"A penalty weight must be a number, not “{text}”.")
            return
        weights = dict(self.store.experiment.penalties) | dict.fromkeys(term_keys, weight)
        kept = tuple((key, value) for key, value in weights.items() if value != 1)
        self.store.edit("Change penalty weight", penalties=kept)

    def _set_degree(self, degree: int) -> None:
        features, position = self.store.experiment.features, self._poly
        if position is not None:
            poly = building.with_degree(features[position], degree)
            changed = building.changed(features, position, poly)
            self.store.edit("Change degree", merge=True, features=changed)

    def _show_selection(self) -> None:
        """Degree belongs to the selected entry if it is a poly, else to the first that is."""
        features, position = self.store.experiment.features, self.position
        for action in self._on_entry:
            action.setEnabled(position is not None)
        if (
            position is None
            or position >= len(features)
            or not building.degree_of(features[position])
        ):
            position = building.first_poly(features)
        self._poly = position
        self.degree.setEnabled(position is not None)
        if position is not None:
            self.degree.show_value(building.degree_of(features[position]) or 1)
        self._place_degree()

    def _place_degree(self) -> None:
        if self.inset is None:  # Qt lays the rows out before the constructor has made it.
            return
        entry = None if self._poly is None else self.entry(self._poly)
        self.degree.setVisible(entry is not None)
        if entry:
            line = self.visualItemRect(entry)
            width = self.fontMetrics().horizontalAdvance("0") * 3 + 28
            left = self.viewport().width() - width - 2
            self.degree.setGeometry(left, line.top(), width, line.height())
