"""Asks for columns: a list that typing narrows, and a chooser that also takes an expression."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QInputDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from ridgelab.gui import keys, theme
from ridgelab.gui.widgets.controls import Chooser, button, column, described, heading, row, styled

_MOST_ROWS_SHOWN = 14
_EXPRESSION = object()
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ColumnPicker(QFrame):
    """Pops up under `anchor`. A click picks one name; with `ticked`, several are ticked."""

    def __init__(
        self,
        anchor: QWidget,
        title: str,
        names: Sequence[str],
        on_pick: Callable[[list[str]], object],
        ticked: Collection[str] | None = None,
    ) -> None:
        super().__init__(anchor.window(), Qt.WindowType.Popup)
        styled(self, "popup").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._on_pick, self._several = on_pick, ticked is not None
        self.filter = described(QLineEdit(placeholderText="Type to find a column"), "Find a column")
        self.filter.textChanged.connect(self._narrow)
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.setUniformItemSizes(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._items = [QListWidgetItem(name, self.list) for name in names]
        self.list.setCurrentRow(0)
        self.list.itemClicked.connect(self._take)
        layout = column(heading(title), self.filter, self.list, margin=theme.GAP)
        if ticked is not None:
            for item in self._items:  # A click anywhere on the row ticks it, so Qt's own must not.
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
                item.setCheckState(_TICKED if item.text() in ticked else _UNTICKED)
            self.tick_all = button("Tick all", "Tick every column listed", self._tick_listed)
            self.done = button(
                "Done", keys.hinted("Take the ticked columns", "Ctrl+Return"), self._take_ticked
            )
            layout.addLayout(row(self.tick_all, None, self.done))
        self.setLayout(layout)
        rows = min(len(names), _MOST_ROWS_SHOWN)
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0) + theme.GAP)
        self.adjustSize()
        place = anchor.mapToGlobal(anchor.rect().bottomLeft())
        limit = anchor.window().geometry().bottomRight() - self.rect().bottomRight()
        self.move(min(place.x(), limit.x()), min(place.y(), limit.y()))
        self.show()
        self.filter.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.list.currentItem()
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._several and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._take_ticked()
        elif item and not item.isHidden():
            self._take(item)

    def _narrow(self, text: str) -> None:
        for item in self._items:
            item.setHidden(text.casefold() not in item.text().casefold())
        if first := next((item for item in self._items if not item.isHidden()), None):
            self.list.setCurrentItem(first)

    def _take(self, item: QListWidgetItem) -> None:
        if self._several:
            item.setCheckState(_UNTICKED if item.checkState() is _TICKED else _TICKED)
        else:
            self._finish([item.text()])

    def _tick_listed(self) -> None:
        for item in self._items:
            if not item.isHidden():
                item.setCheckState(_TICKED)

    def _take_ticked(self) -> None:
        self._finish([item.text() for item in self._items if item.checkState() is _TICKED])

    def _finish(self, names: list[str]) -> None:
        self.close()
        self._on_pick(names)


class ExpressionChooser(Chooser):
    """Offers columns, and last of all a box in which to type an expression of them."""

    def __init__(self, name: str, tip: str, example: str, on_pick: Callable[[str], object]) -> None:
        super().__init__(name, tip, self._picked)
        self._example, self._on_pick = example, on_pick
        self._chosen: str | None = None

    def show_choice(self, names: Sequence[str], chosen: str | None) -> None:
        self._chosen = chosen
        choices: list[tuple[str, Any]] = [(name, name) for name in names]
        if chosen not in names:
            choices.insert(0, (chosen or "choose a column", chosen))
        self.offer([*choices, ("An expression…", _EXPRESSION)]).choose(chosen)

    def _picked(self, value: object) -> None:
        self.choose(self._chosen)  # The store has the last word, and may refuse.
        if isinstance(value, str):
            self._on_pick(value)
        elif value is _EXPRESSION:
            dialog = QInputDialog(self.window())
            dialog.setWindowTitle(self.accessibleName())
            dialog.setLabelText(f"An expression of the columns, such as {self._example}")
            dialog.setTextValue(self._chosen or "")
            dialog.textValueSelected.connect(lambda text: self._on_pick(text.strip()))
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()
