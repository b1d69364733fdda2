"""The feature list: each entry with its terms, their ranges and their penalty weights."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.building import changed
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.views.term_bars import term_ranges
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.chores import Chores
from ridgelab.gui.widgets.controls import tooltip
from ridgelab.gui.widgets.number_box import number_text, read_number

TERM, RANGE, SCALED, PENALTY = range(4)
_HEADINGS = {
    "Term": "Untick a term to switch it off; double-click to edit it",
    "Range": "The term's lowest and highest value",
    "Scaled": "The same after feature scaling: comparable ranges are what descent needs",
    "p": "The penalty weight, which multiplies λ for this term; 0 exempts it. Double-click to edit",
}
_KEYS = Qt.ItemDataRole.UserRole
_MOST_TERMS_OPEN = 40


class TermList(QTreeWidget):
    retyped = Signal(int, str)

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store, self._lane = store, lanes["ranges"]
        self._features: tuple[Feature, ...] | None = None
        self._setup: Solver | None = None
        self._term_items: list[QTreeWidgetItem] = []
        self.setAccessibleName("Features")
        self.setHeaderLabels(list(_HEADINGS))
        for index, tip in enumerate(_HEADINGS.values()):
            self.headerItem().setToolTip(index, tooltip(tip))
        self.setUniformRowHeights(True)
        self.setIndentation(8)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setExpandsOnDoubleClick(False)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        header = self.header()
        header.setStretchLastSection(False)
        header.setResizeContentsPrecision(40)
        header.setSectionResizeMode(TERM, QHeaderView.ResizeMode.Stretch)
        for cell in (RANGE, SCALED, PENALTY):
            self.resizeColumnToContents(cell)
        self.doubleClicked.connect(self._edit_cell)
        self.itemChanged.connect(self._item_changed)
        # The curve is drawn first; the terms follow.
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._show_terms)
        self._chores = Chores(self)
        store.experiment_changed.connect(self.show_features)
        store.frame_changed.connect(self._frame_changed)
        self.show_features()

    @property
    def position(self) -> int | None:
        """The selected entry of the feature list."""
        item = self.currentItem()
        return self.indexOfTopLevelItem(item.parent() or item) if item else None

    def select(self, position: int) -> None:
        if item := self.topLevelItem(position):
            self.setCurrentItem(item)

    def edit_selected(self, cell: int = TERM) -> None:
        if item := self.currentItem():
            self.editItem((item.parent() or item) if cell == TERM else item, cell)

    def remove_selected(self) -> None:
        features, position = self._store.experiment.features, self.position
        if position is not None:
            self._store.edit("Remove term", features=features[:position] + features[position + 1 :])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_selected()
        elif event.key() == Qt.Key.Key_F2:
            shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.edit_selected(PENALTY if shift else TERM)
        else:
            super().keyPressEvent(event)

    def _edit_cell(self, index: QModelIndex) -> None:
        self.edit_selected(PENALTY if index.column() == PENALTY else TERM)

    def _item_changed(self, item: QTreeWidgetItem, cell: int) -> None:
        position = self.indexOfTopLevelItem(item.parent() or item)
        text, ticked = item.text(cell).strip(), item.checkState(TERM) is Qt.CheckState.Checked
        # The edit rebuilds the items, which Qt must not see while it is still using this one.
        if cell == PENALTY:
            QTimer.singleShot(0, self, partial(self._set_penalty, item.data(TERM, _KEYS), text))
        else:
            QTimer.singleShot(0, self, partial(self._set_feature, position, Feature(text, ticked)))

    def _set_feature(self, position: int, wanted: Feature) -> None:
        features = self._store.experiment.features
        self._restore()
        if position >= len(features):
            return
        if wanted.text != features[position].text:
            self.retyped.emit(position, wanted.text)
        else:
            switched = changed(features, position, replace(wanted, text=features[position].text))
            self._store.edit(f"Switch term {'on' if wanted.enabled else 'off'}", features=switched)

    def _set_penalty(self, keys: list[str] | None, text: str) -> None:
        self._restore()
        weight = read_number(text or "1")
        if weight is None:
            self._store.failed.emit(f"A penalty weight must be a number, not “{text}”.")
            return
        weights = dict(self._store.experiment.penalties) | dict.fromkeys(keys or [], weight)
        kept = tuple((key, value) for key, value in weights.items() if value != 1)
        self._store.edit("Change penalty weight", penalties=kept)

    def _restore(self) -> None:
        """Show the experiment again, in case the edit is refused."""
        self._features = self._setup = None
        self.show_features()
        self._frame_changed()

    def show_features(self) -> None:
        features = self._store.experiment.features
        if features == self._features:
            return
        self._features, self._setup, self._term_items = features, None, []
        self._lane.cancel()
        self._chores.drop()
        self._chores.add(self._list_features(features))

    def _list_features(self, features: tuple[Feature, ...]) -> Iterator[None]:
        if (extra := self.topLevelItemCount() - len(features)) > 0:
            self.model().removeRows(len(features), extra)
        for position, feature in enumerate(features):
            item = self.topLevelItem(position) or _item(self)
            state = Qt.CheckState.Checked if feature.enabled else Qt.CheckState.Unchecked
            item.setCheckState(TERM, state)
            if item.text(TERM) != feature.text:
                item.setText(TERM, feature.text)
                item.setToolTip(TERM, tooltip(feature.text))
            yield

    def _frame_changed(self) -> None:
        frame = self._store.frame
        if frame and frame.fit.solver is not self._setup and not self._later.isActive():
            self._later.start()

    def _show_terms(self) -> None:
        frame = self._store.frame
        if frame and frame.fit.experiment.features == self._features:
            self._setup = setup = frame.fit.solver
            self._chores.add(self._list_terms(setup))
            self._lane.run(partial(term_ranges, setup), self._show_ranges)

    def _list_terms(self, setup: Solver) -> Iterator[None]:
        by_feature = defaultdict(list)
        for term, weight in zip(setup.design.terms, setup.penalty.weights[1:], strict=True):
            by_feature[term.feature].append((term, weight))
        self._term_items = []
        for position in range(self.topLevelItemCount()):
            entry, terms = self.topLevelItem(position), by_feature[position]
            assert entry is not None
            single = len(terms) == 1 and bool(terms[0][0].typed)
            entry.takeChildren()
            entry.setData(TERM, _KEYS, [term.key for term, _ in terms])
            if entry.isFirstColumnSpanned() == single:
                entry.setFirstColumnSpanned(not single)
            for term, weight in terms:
                item = entry if single else _item(entry, term.label)
                item.setData(TERM, _KEYS, [term.key])
                item.setText(PENALTY, number_text(weight))
                self._term_items.append(item)
                yield
            if not single:
                entry.setExpanded(len(terms) <= _MOST_TERMS_OPEN)

    def _show_ranges(self, ranges: list[tuple[str, str]]) -> None:
        self._chores.add(self._list_ranges(ranges))

    def _list_ranges(self, ranges: list[tuple[str, str]]) -> Iterator[None]:
        for item, (raw, scaled) in zip(self._term_items, ranges, strict=True):
            item.setText(RANGE, raw)
            item.setText(SCALED, scaled)
            yield
        for cell in (RANGE, SCALED, PENALTY):
            self.resizeColumnToContents(cell)


def _item(parent: QTreeWidget | QTreeWidgetItem, text: str = "") -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setToolTip(TERM, tooltip(text))
    return item
