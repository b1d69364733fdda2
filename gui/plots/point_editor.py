"""The main plot's mouse tools: select rows, edit points, or exclude rows."""

from collections.abc import Callable
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent

from ridgelab.engine.arrays import Indices
from ridgelab.engine.errors import InputError
from ridgelab.engine.tables.edits import with_rows_toggled, without_rows
from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.canvas import Drawing
from ridgelab.engine.views.pointing import with_point_added, with_point_moved
from ridgelab.engine.views.scene import Scene
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.row_picker import RowPicker
from ridgelab.gui.store import Store


class Tool(Enum):
    SELECT = auto()
    EDIT = auto()
    EXCLUDE = auto()


class PointEditor(RowPicker):
    def __init__(self, chart: FitPlot, store: Store, lanes: Lanes) -> None:
        super().__init__(chart, store, lanes)
        self.tool = Tool.SELECT
        self.adds_positive = True
        """On a map of two classes, which of them a new point has."""
        self._row_count = 0
        self._held_row: int | None = None
        self._just_added = False
        chart.drawn.connect(self._follow)

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        shape = Qt.CursorShape.ArrowCursor if tool is Tool.SELECT else Qt.CursorShape.CrossCursor
        self.chart.view.viewport().setCursor(shape)

    def lassoes(self, event: QMouseEvent) -> bool:
        return self.tool is Tool.EXCLUDE or super().lassoes(event)

    def picked(self, rows: Indices) -> None:
        if self.tool is not Tool.EXCLUDE:
            super().picked(rows)
        elif len(rows) and self.store.current:
            self._edit("Exclude or restore rows", lambda table: with_rows_toggled(table, rows))

    def mouse(self, event: QMouseEvent) -> bool:
        frame, kind, row = self.store.frame, event.type(), self._held_row
        if super().mouse(event):
            return True
        if self.tool is not Tool.EDIT or not frame:
            return False
        x, y = self.chart.to_data(event.position())
        if row is not None and kind is QEvent.Type.MouseMove:
            self._edit("Move point", lambda table: with_point_moved(frame, table, row, x, y), True)
        elif kind is QEvent.Type.MouseButtonRelease:
            self._held_row = None
            self.store.set_dragging(False)
        elif event.button() is Qt.MouseButton.LeftButton and self.store.current:
            self._press(frame.scene, x, y, event)
        return row is not None or event.button() is Qt.MouseButton.LeftButton

    def _press(self, scene: Scene, x: float, y: float, event: QMouseEvent) -> None:
        row, double = self.row_at(x, y), event.type() is QEvent.Type.MouseButtonDblClick
        (left, right), (bottom, top) = self.chart.spans
        if row is None and left <= x <= right and bottom <= y <= top:
            self._edit(
                "Add point", lambda table: with_point_added(scene, table, x, y, self.adds_positive)
            )
        elif row is not None and not double:
            self._held_row = row
            self.store.set_dragging(True)
        elif row is not None and not self._just_added:
            self._edit("Delete point", lambda table: without_rows(table, np.array([row])))
        self._just_added = row is None

    def _edit(self, label: str, change: Callable[[Table], Table], merge: bool = False) -> None:
        try:
            self.store.edit(label, merge=merge, table=change(self.store.experiment.table))
        except InputError as error:
            self._held_row = None
            self.store.failed.emit(str(error))

    def _follow(self, drawing: Drawing) -> None:
        row_count, points = drawing.canvas.scene.design.table.row_count, drawing.points
        if row_count != self._row_count:
            self._row_count, self._held_row = row_count, None
        self.watch(points.fitted, points.held_out, points.excluded)
