"""Named rows of figures, shown to a few digits and copied with all of them."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QHeaderView, QTableView

from ridgelab.engine.views.coefficients import FigureSheet
from ridgelab.engine.wording import exact, short, shortened
from ridgelab.gui.widgets.controls import tooltip

_ROLE = Qt.ItemDataRole
_ROOT = QModelIndex()
_LEAST_P = 0.0001


class FigureModel(QAbstractTableModel):
    sheet = FigureSheet([], {}, [])
    longest_name = 20

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return len(self.sheet.meanings)

    def data(
        self, index: QModelIndex | QPersistentModelIndex, role: int = _ROLE.DisplayRole
    ) -> Any:
        figure = self.sheet.rows[index.row()][index.column()]
        if role == _ROLE.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if figure is None:
            return None
        if role == _ROLE.DisplayRole:
            if figure < _LEAST_P and list(self.sheet.meanings)[index.column()] == "p":
                return f"< {_LEAST_P}"
            return short(figure, 4 if index.column() == 0 else 3).replace("-", "−")
        return exact(figure) if role == _ROLE.ToolTipRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if orientation is Qt.Orientation.Horizontal:
            text, tip = list(self.sheet.meanings.items())[section]
        else:
            names = self.sheet.names
            tip = names[section]
            text = shortened(tip, self.longest_name, names[max(section - 1, 0) : section + 2])
        if role == _ROLE.DisplayRole:
            return text
        return tooltip(tip) if role == _ROLE.ToolTipRole else None


class FigureTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.figures = FigureModel(self)
        self.setModel(self.figures)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        for corner in self.findChildren(QAbstractButton):
            corner.setAccessibleName("Select all")
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setMinimumSectionSize(
            self.fontMetrics().horizontalAdvance("-0.0000")
        )
        self.horizontalHeader().setResizeContentsPrecision(40)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def show_sheet(self, sheet: FigureSheet) -> None:
        """The scroll position and the selection stay while only the figures change."""
        model = self.figures
        if (sheet.names, sheet.meanings) == (model.sheet.names, model.sheet.meanings):
            model.sheet = sheet
            self.viewport().update()
            self.resizeColumnsToContents()
        else:
            model.beginResetModel()
            model.sheet = sheet
            model.endResetModel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        longest = max(self.width() // (3 * self.fontMetrics().horizontalAdvance("x")), 12)
        if longest != self.figures.longest_name:
            self.figures.longest_name = longest
            if rows := self.figures.rowCount():
                self.figures.headerDataChanged.emit(Qt.Orientation.Vertical, 0, rows - 1)

    def copy(self) -> None:
        """One cell alone, or else the selected rows (all, if none are) under their headings."""
        sheet, chosen = self.figures.sheet, self.selectedIndexes()
        if len(chosen) == 1:
            text = chosen[0].data(_ROLE.ToolTipRole) or ""
        else:
            rows = sorted({index.row() for index in chosen}) or range(len(sheet.rows))
            lines = [["term", *sheet.meanings]] + [
                [sheet.names[row], *("" if f is None else exact(f) for f in sheet.rows[row])]
                for row in rows
            ]
            text = "\n".join(map("\t".join, lines))
        QApplication.clipboard().setText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
