"""The feature list: the intercept, then each entry with its terms, and the edits made in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem

from ridgelab.engine.features import building
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.limits import MAX_DEGREE
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.views.term_bars import row_name, term_ranges
from ridgelab.gui.actions import keys
from ridgelab.gui.actions.menus import add_action, add_switch
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.term_tree import (
    PENALTY,
    RANGE,
    SCALED,
    TERM,
    THETA_INDEX,
    THETA_NUMBERS,
    TermTree,
)
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.chores import Chores
from ridgelab.gui.widgets.controls import Spinner, tooltip
from ridgelab.gui.widgets.number_box import number_text, read_number

_MOST_TERMS_OPEN = 40
_INTERCEPT_TIP = "A constant that λ never shrinks. Without it the curve passes through the origin"


class TermList(TermTree):
    retyped = Signal(int, str)
    details_changed = Signal()

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store, self._lane = store, lanes["ranges"]
        self._features: tuple[Feature, ...] | None = None
        self._solver: Solver | None = None
        self._term_items: dict[int, QTreeWidgetItem] = {}
        self._poly: int | None = None
        self.detailed = False
        self.intercept = QTreeWidgetItem(self, ["intercept"])
        self.intercept.setToolTip(TERM, tooltip(_INTERCEPT_TIP))
        self.inset = self.degree = Spinner(
            "Degree", "The degree: this poly's highest power", 1, MAX_DEGREE, self._set_degree
        )
        self.degree.setObjectName("degreeSpin")
        self.degree.setParent(self.viewport())
        self.menu = QMenu(self)
        self._on_entry = [
            add_action(self.menu, "&Edit the term\tF2", self.edit_selected),
            add_action(self.menu, "Change its &penalty weight\tShift+F2", self._edit_penalty),
            add_action(self.menu, "&Remove it\tDel", self.remove_selected),
        ]
        self.clear_action = add_action(self.menu, "Remove &all terms", self._remove_all)
        self.menu.addSeparator()
        self.details_action = add_switch(
            self.menu, "Show ranges and penalty &weights", self.show_details, keys.DETAILS
        )
        self.setExpandsOnDoubleClick(False)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.doubleClicked.connect(self._edit_cell)
        self.itemChanged.connect(self._item_changed)
        self.currentItemChanged.connect(self._show_selection)
        # The curve is drawn first; the terms follow.
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._show_terms)
        self._chores = Chores(self)
        store.experiment_changed.connect(self._show_features)
        store.frame_changed.connect(self._frame_changed)
        self._show_columns()
        self._show_features()

    def entry(self, position: int) -> QTreeWidgetItem | None:
        return self.topLevelItem(position + 1)

    @property
    def position(self) -> int | None:
        """The selected entry of the feature list."""
        item = self.currentItem()
        return self._position_of(item) if item and item is not self.intercept else None

    def _position_of(self, item: QTreeWidgetItem) -> int:
        return self.indexOfTopLevelItem(item.parent() or item) - 1

    def select(self, position: int) -> None:
        if item := self.entry(position):
            self.setCurrentItem(item)

    def show_details(self, detailed: bool) -> None:
        """Unfold each term's range, scaled range and penalty weight."""
        if detailed != self.detailed:
            self.detailed, self._solver = detailed, None
            self.details_action.setChecked(detailed)
            self._show_columns()
            self._show_terms()
            self.details_changed.emit()

    def edit_selected(self, cell: int = TERM) -> None:
        if (item := self.currentItem()) and item is not self.intercept:
            self.editItem((item.parent() or item) if cell == TERM else item, cell)

    def remove_selected(self) -> None:
        features, position = self._store.experiment.features, self.position
        if position is not None:
            self._store.edit("Remove term", features=features[:position] + features[position + 1 :])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if self.degree.hasFocus():
            event.ignore()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_selected()
        elif event.key() == Qt.Key.Key_F2:
            (self._edit_penalty if shift else self.edit_selected)()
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
        self._store.edit("Remove all terms", features=())

    def _edit_penalty(self) -> None:
        self.setColumnHidden(PENALTY, False)
        self.resizeColumnToContents(PENALTY)
        if (item := self.currentItem()) and self.position is not None:
            item.setFirstColumnSpanned(False)
        self.edit_selected(PENALTY)

    def _edit_cell(self, index: QModelIndex) -> None:
        self.edit_selected(PENALTY if index.column() == PENALTY else TERM)

    def _item_changed(self, item: QTreeWidgetItem, cell: int) -> None:
        text, ticked = item.text(cell).strip(), item.checkState(TERM) is Qt.CheckState.Checked
        if item is self.intercept:
            edit = partial(self._store.edit, "Switch intercept", intercept=ticked)
        elif cell == PENALTY:
            terms = self._solver.design.terms if self._solver else ()
            numbers = item.data(TERM, THETA_NUMBERS) if terms else None
            edit = partial(self._set_penalty, [terms[n - 1].key for n in numbers or ()], text)
        else:
            edit = partial(self._set_feature, self._position_of(item), Feature(text, ticked))
        # The edit rebuilds the items, which Qt must not see while it is still using this one.
        QTimer.singleShot(0, self, edit)

    def _set_feature(self, position: int, wanted: Feature) -> None:
        features = self._store.experiment.features
        self._restore()
        if position >= len(features):
            return
        if wanted.text != features[position].text:
            self.retyped.emit(position, wanted.text)
        else:
            switched = replace(features[position], enabled=wanted.enabled)
            self._store.edit(
                f"Switch term {'on' if wanted.enabled else 'off'}",
                features=building.changed(features, position, switched),
            )

    def _set_penalty(self, names: list[str], text: str) -> None:
        self._restore()
        weight = read_number(text or "1")
        if weight is None:
            self._store.failed.emit(f"A penalty weight must be a number, not “{text}”.")
            return
        weights = dict(self._store.experiment.penalties) | dict.fromkeys(names, weight)
        kept = tuple((key, value) for key, value in weights.items() if value != 1)
        self._store.edit("Change penalty weight", penalties=kept)

    def _set_degree(self, degree: int) -> None:
        features, position = self._store.experiment.features, self._poly
        if position is not None:
            poly = building.with_degree(features[position], degree)
            changed = building.changed(features, position, poly)
            self._store.edit("Change degree", merge=True, features=changed)

    def _restore(self) -> None:
        """Show the experiment again, in case the edit is refused."""
        self._features = self._solver = None
        self._show_features()
        self._frame_changed()

    def _show_selection(self) -> None:
        """Degree belongs to the selected entry if it is a poly, else to the first that is."""
        features, position = self._store.experiment.features, self.position
        for action in self._on_entry:
            action.setEnabled(position is not None)
        if (
            position is None
            or position >= len(features)
            or not building.degree_of(features[position])
        ):
            position = building.first_poly(features)
        self._poly = position
        if position is not None:
            self.degree.show_value(building.degree_of(features[position]) or 1)
        self._place_degree()

    def _place_degree(self) -> None:
        entry = None if self._poly is None else self.entry(self._poly)
        self.degree.setVisible(entry is not None)
        if entry:
            line = self.visualItemRect(entry)
            width = self.fontMetrics().horizontalAdvance("0") * 3 + 28
            self.degree.setGeometry(
                self.viewport().width() - width - 2, line.top(), width, line.height()
            )

    def _show_columns(self) -> None:
        weighted = bool(self._store.experiment.penalties)
        for cell in (RANGE, SCALED, PENALTY):
            self.setColumnHidden(cell, not (self.detailed or (cell == PENALTY and weighted)))
            self.resizeColumnToContents(cell)

    def _show_features(self) -> None:
        experiment = self._store.experiment
        with QSignalBlocker(self):
            self.intercept.setCheckState(TERM, _tick(experiment.intercept))
            self.intercept.setData(TERM, THETA_INDEX, 0 if experiment.intercept else None)
        if experiment.features == self._features:
            return
        self._features, self._solver, self._term_items = experiment.features, None, {}
        self._lane.cancel()
        self._chores.drop()
        self._chores.add(self._list_features(experiment.features))

    def _list_features(self, features: tuple[Feature, ...]) -> Iterator[None]:
        if (extra := self.topLevelItemCount() - 1 - len(features)) > 0:
            self.model().removeRows(len(features) + 1, extra)
        for position, feature in enumerate(features):
            item = self.entry(position) or _item(self)
            item.setCheckState(TERM, _tick(feature.enabled))
            if item.text(TERM) != feature.text:
                item.setText(TERM, feature.text)
                item.setToolTip(TERM, tooltip(feature.text))
            yield
        self._show_selection()

    def _frame_changed(self) -> None:
        frame = self._store.frame
        if frame and frame.fit.solver is self._solver:
            self.show_fit(frame.fit)
        elif frame and not self._later.isActive():
            self._later.start()

    def _show_terms(self) -> None:
        frame = self._store.frame
        if frame and frame.fit.experiment.features == self._features:
            self._solver = solver = frame.fit.solver
            self.show_fit(frame.fit)
            self._chores.add(self._list_terms(solver))
            if self.detailed:
                self._lane.run(partial(term_ranges, solver), self._show_ranges)

    def _list_terms(self, solver: Solver) -> Iterator[None]:
        terms, weights = solver.design.terms, solver.penalty.weights
        numbers_of = defaultdict(list)
        for number, term in enumerate(terms, 1):
            numbers_of[term.feature].append(number)
        self._term_items = {}
        for position in range(self.topLevelItemCount() - 1):
            entry, numbers = self.entry(position), numbers_of[position]
            assert entry is not None
            single = len(numbers) == 1 and bool(terms[numbers[0] - 1].typed)
            entry.takeChildren()
            entry.setData(TERM, THETA_INDEX, None)
            entry.setData(TERM, THETA_NUMBERS, numbers)
            if entry.isFirstColumnSpanned() == single:
                entry.setFirstColumnSpanned(not single)
            free_form = not all(terms[number - 1].standardised for number in numbers)
            for number in [] if free_form else numbers:
                term = terms[number - 1]
                item = entry if single else _item(entry, row_name(term, self.detailed), term.label)
                item.setData(TERM, THETA_INDEX, number)
                item.setData(TERM, THETA_NUMBERS, [number])
                item.setText(PENALTY, number_text(weights[number]))
                self._term_items[number] = item
                yield
            if not single:
                short_list = len(terms) <= _MOST_TERMS_OPEN or position == self._poly
                entry.setExpanded(short_list and len(numbers) <= _MOST_TERMS_OPEN)
        self._show_columns()

    def _show_ranges(self, ranges: list[tuple[str, str]]) -> None:
        self._chores.add(self._list_ranges(ranges))

    def _list_ranges(self, ranges: list[tuple[str, str]]) -> Iterator[None]:
        for number, item in self._term_items.items():
            item.setText(RANGE, ranges[number - 1][0])
            item.setText(SCALED, ranges[number - 1][1])
            yield
        self._show_columns()


def _tick(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


def _item(parent: QTreeWidget | QTreeWidgetItem, text: str = "", tip: str = "") -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setToolTip(TERM, tooltip(tip))
    return item
