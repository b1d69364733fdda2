"""A box or a list for each of a model's inputs."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from ridgelab.engine.model.inputs import Input
from ridgelab.engine.tables.table import Kind
from ridgelab.gui.widgets.controls import Chooser, described, tooltip

_NAME, _VALUE, _RANGE = range(3)


class InputForm(QTableWidget):
    """There may be thousands of inputs, so a row is filled in only once it scrolls into view."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.setAccessibleName("Inputs")
        self.typed: dict[str, str] = {}
        """What the user has entered, by input. The rest stay at their typical values."""
        self._inputs: Sequence[Input] = ()
        self._typical: Mapping[str, float] = {}
        self.setHorizontalHeaderLabels(["Input", "Value", "Fitted range"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(_VALUE, QHeaderView.ResizeMode.Interactive)
        self.setColumnWidth(_VALUE, 14 * self.fontMetrics().averageCharWidth())
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalScrollBar().valueChanged.connect(self._fill_visible)

    def offer(self, inputs: Sequence[Input], typical: Mapping[str, float]) -> None:
        if inputs == self._inputs and typical == self._typical:
            return
        self._inputs, self._typical = inputs, typical
        for given in inputs:
            if given.levels and self.typed.get(given.name, "") not in map(given.text, given.levels):
                self.typed.pop(given.name, None)
        self.setRowCount(0)
        self.setRowCount(len(inputs))
        self._fill_visible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_visible()

    def _fill_visible(self) -> None:
        first = max(self.rowAt(0), 0)
        count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        for row, given in enumerate(self._inputs[first : first + count], first):
            if self.item(row, _NAME) is None:
                seen = f"{len(given.levels)} levels" if given.levels else given.range_text
                for place, text in ((_NAME, given.name), (_RANGE, seen)):
                    item = QTableWidgetItem(text)
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    item.setToolTip(tooltip(text))
                    self.setItem(row, place, item)
                self.setCellWidget(row, _VALUE, self._editor(given))

    def _editor(self, given: Input) -> QWidget:
        def enter(text: str) -> None:
            self.typed[given.name] = text
            self.edited.emit()

        name, typical = f"Value of {given.name}", given.text(self._typical[given.name])
        if given.levels:
            chooser = Chooser(name, "", enter)
            chooser.offer([(text, text) for text in map(given.text, given.levels)])
            chooser.choose(self.typed.get(given.name, typical))
            return chooser
        if given.column.kind is Kind.NUMBER:
            typical = typical.replace(".", QLocale().decimalPoint())
        box = QLineEdit(self.typed.get(given.name, ""), placeholderText=typical)
        box.textEdited.connect(enter)
        return described(box, name, "Left empty, it takes its typical value: the median.")
