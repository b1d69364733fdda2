"""The pinned fits and their scores."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.pin_scores import PinTable, pin_table
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import button, column, muted_label, row, tooltip
from ridgelab.gui.widgets.view import View

_HINT = "Pin, above the plot, keeps a fit to compare with the next."


class PinsTab(View):
    def __init__(self, store: Store, lanes: Lanes, pinboard: Pinboard) -> None:
        super().__init__(store)
        self._pinboard, self._lane = pinboard, lanes["pin-scores"]
        pinboard.changed.connect(self.invalidate)

    def build(self) -> None:
        pinboard = self._pinboard
        self.table = table = QTreeWidget()
        table.setAccessibleName("Pinned fits")
        table.setRootIsDecorated(False)
        table.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setHeaderLabels(["Fit"])
        table.header().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("000,000"))
        table.header().setStretchLastSection(False)
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.restore = button("Restore", "Go back to this fit", lambda: self._act(pinboard.restore))
        self.rename = button("Rename", "Give this pin a name", lambda: self._act(self._edit_name))
        self.remove = button("Remove", "Unpin this fit", lambda: self._act(pinboard.remove))
        self.note = muted_label(_HINT, wrap=True)
        table.itemActivated.connect(self.restore.click)
        table.currentItemChanged.connect(self._enable)
        table.itemChanged.connect(
            lambda item: pinboard.rename(table.indexOfTopLevelItem(item), item.text(0))
        )
        actions = row(self.restore, self.rename, self.remove, None, gap=theme.TIGHT)
        self.setLayout(column(self.note, table, actions, margin=theme.GAP))
        self._enable()

    @property
    def _chosen(self) -> int | None:
        index = self.table.currentIndex().row()
        return index if 0 <= index < len(self._pinboard.pins) else None

    def _enable(self) -> None:
        for control in (self.restore, self.rename, self.remove):
            control.setEnabled(self._chosen is not None)

    def _act(self, action: Callable[[int], None]) -> None:
        if (index := self._chosen) is not None:
            action(index)

    def _edit_name(self, index: int) -> None:
        self.table.edit(self.table.model().index(index, 0))

    def refresh(self, frame: Frame) -> None:
        pins = self._pinboard.pins
        if pins:
            self._lane.run(lambda task: pin_table(pins, frame.fit, task), self._show)
        else:
            self._lane.cancel()
            self._show(PinTable(["Fit"], [], _HINT))

    def _show(self, scores: PinTable) -> None:
        table, selected = self.table, max(self.table.currentIndex().row(), 0)
        self.note.setText(scores.note)
        with QSignalBlocker(table):
            table.clear()
            table.setColumnCount(len(scores.headings))
            table.setHeaderLabels(scores.headings)
            for line in scores.lines:
                item = QTreeWidgetItem(table, line.cells)
                item.setData(0, Qt.ItemDataRole.DecorationRole, QColor(line.colour or theme.MODEL))
                item.setToolTip(0, tooltip(line.description))
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                for place in range(1, len(line.cells)):
                    item.setTextAlignment(
                        place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    )
        table.setCurrentIndex(table.model().index(min(selected, len(scores.lines) - 2), 0))
        self._enable()
