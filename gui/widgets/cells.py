"""A table for Qt's views. Only the cells on the screen are ever turned into text."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QHeaderView, QTableView

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.tables.table import Kind, Table
from ridgelab.engine.views.table_rows import LeftOut, Listing, cell_text, is_among, why_left_out
from ridgelab.engine.wording import clipped
from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import described, tooltip

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT, _FOREGROUND, _BACKGROUND, _TIP = (
    role.value
    for role in (
        Role.DisplayRole,
        Role.TextAlignmentRole,
        Role.ForegroundRole,
        Role.BackgroundRole,
        Role.ToolTipRole,
    )
)
_ROLES = {_DISPLAY, _ALIGNMENT, _FOREGROUND, _BACKGROUND, _TIP}
_LEFT, _RIGHT = ((side | Align.AlignVCenter).value for side in (Align.AlignLeft, Align.AlignRight))


@dataclass(frozen=True, eq=False)
class Contents:
    table: Table
    listing: Listing
    summaries: list[str]
    left_out: LeftOut = ()
    ignored: Collection[str] = ()
    explained: bool = False
    """Whether a row that is left out has room for its whole reason beside its number."""

    def remark(self, reason: str) -> str:
        return clipped(reason, 40 if self.explained else 14)


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.contents = Contents(Table("", ()), Listing(None, 0), [])
        self.highlighted: Indices = np.empty(0, np.intp)
        self.weight_shares: Floats | None = None
        self._columns = self._count = 0

    def show(self, contents: Contents) -> None:
        """A table of the same size keeps its scroll position and column widths."""
        size = contents.listing.count, len(contents.table.columns)
        if size == (self._count, self._columns):
            self.contents = contents
            return
        self.beginResetModel()
        self.contents, (self._count, self._columns) = contents, size
        self.endResetModel()

    def row_at(self, place: int) -> int:
        rows = self.contents.listing.rows
        return place if rows is None else int(rows[place])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self._columns

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in _ROLES:
            return None
        row, column = self.row_at(index.row()), self.contents.table.columns[index.column()]
        if role == _DISPLAY:
            return cell_text(column, column.values[row])[:200]
        if role == _ALIGNMENT:
            return _LEFT if column.kind is Kind.TEXT else _RIGHT
        if role == _BACKGROUND:
            return theme.faded(theme.SELECTED, 0.4) if is_among(row, self.highlighted) else None
        reason = why_left_out(row, self.contents.left_out)
        shares = self.weight_shares
        if shares is not None and len(shares) == len(column.values) and shares[row] < 1:
            tip = f"Far from the curve, so it counts as {shares[row]:.0%} of a row"
            return QColor(theme.BAD) if role == _FOREGROUND else tooltip(tip)
        if role == _FOREGROUND:
            return QColor(theme.MUTED) if reason or column.name in self.contents.ignored else None
        return tooltip(reason and f"Left out: {reason}")

    def headerData(self, section: int, way: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP):
            return None
        if way is Qt.Orientation.Vertical:
            row = self.row_at(section)
            reason = why_left_out(row, self.contents.left_out)
            text = f"{row + 1:,}  {self.contents.remark(reason)}"
            return text if role == _DISPLAY else tooltip(reason)
        column = self.contents.table.columns[section]
        summary = self.contents.summaries[section]
        if column.name in self.contents.ignored:
            summary = f"ignored\n{summary.splitlines()[-1]}"
        text = f"{column.name}\n{summary}"
        remarks = filter(None, [text, column.doubt, *column.notes])
        return text if role == _DISPLAY else tooltip("\n".join(remarks))


class Cells(QTableView):
    """Rows of one height, so that Qt measures none of them."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip).setToolTip("")
        self.table_model = TableModel()
        self.setModel(self.table_model)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        for corner in self.findChildren(QAbstractButton):
            corner.setAccessibleName("Row numbers")
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        rows = self.verticalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 4)
        # To draw itself, a header would ask of every selected row whether it is selectable.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.table_model, self))

    def show_contents(self, contents: Contents) -> None:
        before = self.table_model.contents
        self.table_model.show(contents)
        metrics = self.fontMetrics()
        if contents.summaries != before.summaries or contents.listing.count != before.listing.count:
            for place, column in enumerate(contents.table.columns[:200]):
                lines = [column.name[:60], *contents.summaries[place].splitlines()]
                lines += [cell_text(column, value)[:24] for value in column.values[:3]]
                self.setColumnWidth(place, max(map(metrics.horizontalAdvance, lines)) + 34)
        longest = max((contents.remark(why) for why, _ in contents.left_out), key=len, default="")
        label = f"{contents.table.row_count:,}  {longest}"
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance(label) + 12)
        self.updateGeometries()
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()
