"""A curve that is cheap to change on every frame."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from ridgelab.engine.arrays import Floats
from ridgelab.engine.views.ranges import unbroken_runs
from ridgelab.gui.plots.polygons import polyline, segments


class Line(QGraphicsItem):
    """Breaks where a value is not finite.

    pyqtgraph's own curve measures its bounds several times a frame, which costs more than drawing
    it. This one simply claims the whole view.
    """

    def __init__(self, box: Any, colour: str | QColor, width: float, style: Qt.PenStyle) -> None:
        super().__init__()
        self._box, self._width, self._zoom = box, width, 1.0
        self._pen = QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap)
        self._pen.setCosmetic(True)
        self._bounds = QRectF(box.viewRect())
        self.points: tuple[Floats, Floats] = (np.empty(0), np.empty(0))
        self._runs: list[QPolygonF] = []
        self._segments: Any = None
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        box.sigRangeChanged.connect(self._follow_view)

    def set(self, x: Floats, y: Floats) -> None:
        self.points = (x, y)
        # Separate segments draw far faster than one wide path, but would restart each dash.
        if self._pen.style() is Qt.PenStyle.SolidLine and self._width > 1:
            self._segments = segments(x, y, self._segments)
        else:
            self._runs = [polyline(x[run], y[run]) for run in unbroken_runs(x, y)]
        self.show()
        self.update()

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self.update()

    def _follow_view(self) -> None:
        self.prepareGeometryChange()
        self._bounds = QRectF(self._box.viewRect())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._width > 1:  # Hairlines stay on Qt's fast path.
            self._pen.setWidthF(self._width * self._zoom * painter.device().devicePixelRatioF())
        painter.setPen(self._pen)
        if self._segments:
            painter.drawLines(*self._segments.drawargs())
        for run in self._runs:
            painter.drawPolyline(run)
