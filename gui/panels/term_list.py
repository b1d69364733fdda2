"""The feature list: each entry with its terms, their ranges and their penalty weights."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.analysis import Setup
from engine.features.binding import Feature
from engine.features.building import changed
from engine.views.terms import term_ranges
from gui.lanes import Lanes
from gui.store import Store
from gui.widgets.controls import tooltip
from gui.widgets.number_box import number_text, read_number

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
        self._setup: Setup | None = None
        self._term_items: list[QTreeWidgetItem] = []
        self.setAccessibleName("Features")
        self.setHeaderLabels(list(_HEADINGS))
        for index, tip in enumerate(_HEADINGS.values()):
            self.headerItem().setToolTip(index, tooltip(tip))
        self.setUniformRowHeights(True)
        self.setIndentation(10)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setExpandsOnDoubleClick(False)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        header = self.header()
        header.setStretchLastSection(False)
        header.setResizeContentsPrecision(40)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(TERM, QHeaderView.ResizeMode.Stretch)
        self.doubleClicked.connect(self._edit_cell)
        self.itemChanged.connect(self._item_changed)
        # Listing thousands of terms takes a while, so the curve is drawn first.
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._show_terms)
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
        while self.topLevelItemCount() > len(features):
            self.takeTopLevelItem(self.topLevelItemCount() - 1)
        with QSignalBlocker(self):
            self.addTopLevelItems([_item() for _ in features[self.topLevelItemCount() :]])
            for position, feature in enumerate(features):
                item = self.topLevelItem(position)
                assert item is not None
                state = Qt.CheckState.Checked if feature.enabled else Qt.CheckState.Unchecked
                item.setCheckState(TERM, state)
                if item.text(TERM) != feature.text:
                    item.setText(TERM, feature.text)
                    item.setToolTip(TERM, tooltip(feature.text))

    def _frame_changed(self) -> None:
        frame = self._store.frame
        if frame and frame.fit.setup is not self._setup and not self._later.isActive():
            self._later.start()

    def _show_terms(self) -> None:
        frame = self._store.frame
        if not frame or frame.fit.experiment.features != self._features:
            return
        setup = self._setup = frame.fit.setup
        terms, weights = setup.design.terms, setup.problem.penalties[1:]
        by_feature = defaultdict(list)
        for index, term in enumerate(terms):
            by_feature[term.feature].append(index)
        self._term_items = []
        with QSignalBlocker(self):
            for position, feature in enumerate(self._features or ()):
                entry, indices = self.topLevelItem(position), by_feature[position]
                assert entry is not None
                single = len(indices) == 1 and terms[indices[0]].typed == feature.text
                entry.takeChildren()
                items = [entry] if single else [_item(terms[index].label) for index in indices]
                if not single:
                    entry.addChildren(items)
                    entry.setExpanded(len(items) <= _MOST_TERMS_OPEN)
                    entry.setData(TERM, _KEYS, [terms[index].key for index in indices])
                entry.setFirstColumnSpanned(not single)
                for item, index in zip(items, indices, strict=True):
                    item.setData(TERM, _KEYS, [terms[index].key])
                    item.setText(PENALTY, number_text(weights[index]))
                self._term_items += items
        self._lane.run(partial(term_ranges, setup), self._show_ranges)

    def _show_ranges(self, ranges: list[tuple[str, str]]) -> None:
        with QSignalBlocker(self):
            for item, (raw, scaled) in zip(self._term_items, ranges, strict=True):
                item.setText(RANGE, raw)
                item.setText(SCALED, scaled)


def _item(text: str = "") -> QTreeWidgetItem:
    item = QTreeWidgetItem([text])
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setToolTip(TERM, tooltip(text))
    return item
