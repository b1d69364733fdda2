"""How the term list is painted: names that fit, and θ bars that move without the rest."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QPalette, QRegion
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.fit import Fit
from ridgelab.engine.views.survivors import dropped
from ridgelab.engine.wording import clipped, exact, shortened, theta_name
from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import tooltip
from ridgelab.gui.widgets.readout import fitted
from ridgelab.gui.widgets.theta_bars import ThetaCell, column_width, paint_thetas

TERM, THETA, RANGE, SCALED, PENALTY = range(5)
THETA_INDEX = Qt.ItemDataRole.UserRole
"""The role that holds which θ a row shows."""
THETA_NUMBERS = THETA_INDEX + 1
"""The role that holds every term's θ that a row stands for."""
LABEL = THETA_INDEX + 2
"""The role that holds a row's name as it is printed, if that differs from how it is typed."""
_HEADINGS = {
    "Term": "Untick a term to switch it off. Double-click to edit it; right-click for more",
    "θ": "How much of each scaled term the model uses. λ pulls these towards 0",
    "Range": "The term's lowest and highest value",
    "Scaled": "The same after feature scaling: comparable ranges are what descent needs",
    "Penalty": "This weight multiplies λ for the term; 0 exempts it. Double-click to edit",
}
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_NAMED = re.compile(r"[\w ]+= ")
_ARROW = 11
Index = QModelIndex | QPersistentModelIndex


class NameDelegate(QStyledItemDelegate):
    def __init__(self, tree: "TermTree") -> None:
        super().__init__(tree)
        self._tree = tree

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tree, cell = self._tree, QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        area = tree.style().subElementRect(QStyle.SubElement.SE_ItemViewItemText, cell, tree)
        if tree.inset and tree.inset.isVisible() and tree.inset.geometry().intersects(area):
            area.setRight(tree.inset.x())
        rows = (index.sibling(index.row() + step, TERM) for step in (-1, 1))
        cut = partial(shortened, neighbours=[_name(row) for row in rows if row.isValid()])
        name = _name(index)
        room, measure = area.width() - theme.TIGHT - 2, tree.fontMetrics().horizontalAdvance
        cell.text = fitted(
            name, clipped if _NAMED.match(name) else cut, lambda text: measure(text) <= room
        )
        if tree.is_dropped(index):
            for role in (QPalette.ColorRole.Text, QPalette.ColorRole.HighlightedText):
                cell.palette.setColor(role, theme.faded(theme.muted(), 0.6))
        tree.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, tree)


class TermTree(QTreeWidget):
    """Paints only the rows in sight, so 2,000 terms cost no more than ten."""

    def __init__(self) -> None:
        super().__init__()
        self.fit: Fit | None = None
        """The fit that the rows' θ indices belong to."""
        self.inset: QWidget | None = None
        """A control that stands at the end of a row, and that names must keep clear of."""
        self._cells: list[ThetaCell] = []
        self._bars = QRegion()
        self._theta: Floats = np.zeros(0)
        self._dropped: Mask = np.zeros(0, bool)
        self.setAccessibleName("Features")
        self.setHeaderLabels(list(_HEADINGS))
        for index, tip in enumerate(_HEADINGS.values()):
            self.headerItem().setToolTip(index, tooltip(tip))
        self.headerItem().setTextAlignment(THETA, RIGHT)
        self.headerItem().setTextAlignment(PENALTY, RIGHT)
        self.setUniformRowHeights(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegateForColumn(TERM, NameDelegate(self))
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setResizeContentsPrecision(40)
        header.setSectionResizeMode(TERM, QHeaderView.ResizeMode.Stretch)
        self._follow_font()

    def is_dropped(self, index: Index) -> bool:
        """Whether the lasso has removed the row's term, or all of an entry's."""
        numbers = index.data(THETA_NUMBERS)
        return (
            bool(numbers)
            and numbers[-1] <= len(self._dropped)
            and all(self._dropped[number - 1] for number in numbers)
        )

    def show_fit(self, fit: Fit) -> None:
        before, self.fit, self._theta = self.fit, fit, fit.theta
        dropped_before, self._dropped = self._dropped, dropped(fit)
        if before and before.solver is fit.solver and np.array_equal(dropped_before, self._dropped):
            self.viewport().update(self._bars)
            return
        self._cells, self._bars = [], QRegion()
        self.viewport().update()

    def sketch_theta(self, theta: Floats) -> None:
        """Move the bars ahead of the fit, which follows when the hand rests."""
        if len(theta) == len(self._theta):
            self._theta = theta
            self.viewport().update(self._bars)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 7 * self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.FontChange:
            self._follow_font()

    def _follow_font(self) -> None:
        self.setIndentation(self.fontMetrics().horizontalAdvance(theta_name(10)) + theme.TIGHT)
        self.setColumnWidth(THETA, column_width(self.fontMetrics()))

    def _rows_in_sight(self) -> Iterator[tuple[QTreeWidgetItem, QRect]]:
        item, bottom = self.itemAt(0, 0), self.viewport().height()
        while item and (place := self.visualItemRect(item)).top() < bottom:
            yield item, place
            item = self.itemBelow(item)

    def drawBranches(self, painter: QPainter, rect: QRect, index: Index) -> None:
        item = self.itemFromIndex(index)
        if item.isSelected():
            painter.fillRect(rect, theme.tint())
        if item.childCount():
            arrow = QRect(0, 0, _ARROW, _ARROW)
            arrow.moveCenter(rect.center())
            theme.icon("down" if item.isExpanded() else "right").paint(painter, arrow)
        elif (number := item.data(TERM, THETA_INDEX)) is not None and number < 100:
            painter.setPen(theme.muted())
            painter.drawText(rect.adjusted(0, 0, -2, 0), RIGHT, theta_name(number))

    def paintEvent(self, event: QPaintEvent) -> None:
        # When only θ has changed, Qt's own painting of the rows would double the frame's cost.
        only_bars = event.region().subtracted(self._bars).isEmpty()
        if not only_bars:
            super().paintEvent(event)
            self._find_cells()
        if self.fit and self._cells:
            with QPainter(self.viewport()) as painter:
                paint_thetas(painter, self._cells, self._theta, self.fit.solver)

    def _find_cells(self) -> None:
        left, width = self.columnViewportPosition(THETA), self.columnWidth(THETA)
        count = len(self.fit.theta) if self.fit and width else 0
        self._cells, self._bars = [], QRegion()
        for item, place in self._rows_in_sight():
            number = item.data(TERM, THETA_INDEX)
            if number is not None and number < count:
                cell = QRect(left, place.top(), width, place.height())
                self._cells.append(ThetaCell(number, cell, item.isSelected()))
                self._bars = self._bars.united(cell)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.fit and self.columnAt(event.pos().x()) == THETA:
            item = self.itemAt(event.pos())
            if item and (number := item.data(TERM, THETA_INDEX)) is not None:
                QToolTip.showText(event.globalPos(), tooltip(_in_full(self.fit, number)), self)
                return True
        return super().viewportEvent(event)


def _name(index: Index) -> str:
    return str(index.data(LABEL) or index.data()).replace("`", "")


def _in_full(fit: Fit, number: int) -> str:
    theta = f"{theta_name(number)} = {exact(fit.theta[number])}"
    if not number:
        return f"{theta}\nIn the data's units the intercept is {exact(fit.intercept)}"
    product = f"{exact(fit.coefficients[number - 1])} × {fit.design.terms[number - 1].name}"
    return f"{theta}, for the scaled term\nIn the data's units: {product}"
