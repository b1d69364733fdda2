"""Hovering over rows, and picking them by a click or a lasso, on any plot of rows."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from ridgelab.engine.arrays import Indices
from ridgelab.engine.views.cloud import Cloud, joined
from ridgelab.engine.views.pointing import describe_row
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.cloud_layer import CloudLayer
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import tooltip

REACH_PIXELS = 9


class RowPicker(QObject):
    """A click selects a row and Shift-drag lassoes rows; the selection is ringed."""

    def __init__(self, chart: Chart, store: Store, lanes: Lanes) -> None:
        super().__init__(chart)
        self.chart, self.store = chart, store
        self._lane, self._ring_lane = lanes["lasso"], lanes[f"rings-{chart.accessibleName()}"]
        self._clouds: Sequence[Cloud] = ()
        self.rings = CloudLayer(chart, theme.SELECTED, hollow=True, layer=6)
        self._lasso = chart.line(theme.MUTED, 1, Qt.PenStyle.DashLine, layer=30)
        self._outline: list[tuple[float, float]] = []
        chart.view.viewport().installEventFilter(self)
        chart.clicked.connect(self._clicked)
        store.selection_changed.connect(self._show_selection)

    def watch(self, *clouds: Cloud) -> None:
        if clouds != self._clouds:
            self._clouds = clouds
            self._show_selection()

    def row_at(self, x: float, y: float) -> int | None:
        across, up = (REACH_PIXELS * size for size in self.chart.box.viewPixelSize())
        found = [(*cloud.nearest(x, y, across, up), cloud) for cloud in self._clouds]
        distance, point, cloud = min(found, key=lambda hit: hit[0], default=(2, 0, None))
        return int(cloud.rows_at(np.array([point]))[0]) if cloud and distance <= 1 else None

    def lassoes(self, event: QMouseEvent) -> bool:
        return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def picked(self, rows: Indices) -> None:
        self.store.select(rows)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            row, frame = self.row_at(*self.chart.to_data(QPointF(event.pos()))), self.store.frame
            known = frame and row is not None and row < frame.fit.design.table.row_count
            text = describe_row(frame.fit.design, row or 0) if frame and known else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self.chart)
            return True
        return isinstance(event, QMouseEvent) and self.mouse(event)

    def mouse(self, event: QMouseEvent) -> bool:
        """Whether the event was used, and so does not pan the plot."""
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        starts = pressed and event.button() is Qt.MouseButton.LeftButton and self.lassoes(event)
        if not (starts or self._outline):
            return False
        self._outline.append(self.chart.to_data(event.position()))
        self._lasso.set(*np.transpose([*self._outline, self._outline[0]]))
        if event.type() is QEvent.Type.MouseButtonRelease:
            outline, self._outline = self._outline, []
            self._lasso.hide()
            self._finish(outline)
        return True

    def _finish(self, outline: list[tuple[float, float]]) -> None:
        start, clouds = self.chart.to_pixel(*outline[0]), self._clouds
        if all((self.chart.to_pixel(*place) - start).manhattanLength() < 5 for place in outline):
            self._clicked(*outline[0])
        elif clouds:
            self._lane.run(
                lambda _: np.unique(np.concatenate([cloud.enclosed(outline) for cloud in clouds])),
                lambda rows: self.picked(rows) if clouds is self._clouds else None,
            )

    def _clicked(self, x: float, y: float) -> None:
        row = self.row_at(x, y)
        self.picked(np.array([] if row is None else [row], dtype=np.intp))

    def _show_selection(self) -> None:
        rows, clouds = self.store.selection, self._clouds
        if len(rows) and clouds:
            self._ring_lane.run(
                lambda _: joined([c.only(rows) for c in clouds]), self.rings.show_cloud
            )
        elif self.rings.cloud or self._ring_lane.busy_since:
            self._ring_lane.cancel()
            self.rings.show_cloud(None)
