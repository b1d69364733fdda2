"""Curves and bands that are cheap to change on every frame."""

from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from ridgelab.engine.arrays import Floats
from ridgelab.engine.views.ranges import NO_LINE, unbroken_runs
from ridgelab.gui.plots.polygons import polyline, ribbon, segments


class Mark(QGraphicsItem):
    """Something drawn on a chart.

    pyqtgraph's own items measure their bounds several times a frame, which costs more than drawing
    them. This one simply claims the whole view.
    """

    def __init__(self, box: Any, colour: str | QColor) -> None:
        super().__init__()
        self._box, self._bounds = box, QRectF(box.viewRect())
        self.colour, self.zoom = QColor(colour), 1.0
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        box.sigRangeChanged.connect(self._follow_view)
        self.hide()

    def set_zoom(self, zoom: float) -> None:
        self.zoom = zoom
        self.update()

    def set_colour(self, colour: str | QColor) -> None:
        if QColor(colour) != self.colour:
            self.colour = QColor(colour)
            self.update()

    def _follow_view(self) -> None:
        self.prepareGeometryChange()
        self._bounds = QRectF(self._box.viewRect())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError


class Line(Mark):
    """Breaks where a value is not finite."""

    def __init__(self, box: Any, colour: str | QColor, width: float, style: Qt.PenStyle) -> None:
        super().__init__(box, colour)
        self._width = width
        self._pen = QPen(self.colour, width, style, Qt.PenCapStyle.FlatCap)
        self._pen.setCosmetic(True)
        self.points = NO_LINE
        self._runs: list[QPolygonF] = []
        self._segments: Any = None

    def set(self, x: Floats, y: Floats) -> None:
        self.points = (x, y)
        self.setVisible(len(x) > 0)
        if not len(x):
            return
        # Separate segments draw far faster than one wide path, but would restart each dash.
        if self._pen.style() is Qt.PenStyle.SolidLine:
            self._segments = segments(x, y, self._segments)
        else:
            self._runs = [polyline(x[run], y[run]) for run in unbroken_runs(x, y)]
        self.update()

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._width > 1:  # Hairlines stay on Qt's fast path.
            self._pen.setWidthF(self._width * self.zoom * painter.device().devicePixelRatioF())
        self._pen.setColor(self.colour)
        painter.setPen(self._pen)
        if self._segments:
            painter.drawLines(*self._segments.drawargs())
        for run in self._runs:
            painter.drawPolyline(run)


class Band(Mark):
    """The shaded space between two curves."""

    outlines: tuple[QPolygonF, ...] = ()
    _beyond: tuple[QPolygonF, ...] = ()

    def set(self, x: Floats, edges: Floats, inside: slice) -> None:
        """It is fainter beyond the data, which is `inside`."""

        def outlines(part: slice) -> tuple[QPolygonF, ...]:
            across, (top, bottom) = x[part], edges[:, part]
            runs = unbroken_runs(across, top + bottom)
            return tuple(ribbon(across[run], top[run], bottom[run]) for run in runs)

        self.outlines = outlines(inside)
        self._beyond = outlines(slice(inside.start + 1)) + outlines(slice(inside.stop - 1, None))
        self.show()
        self.update()

    def draw(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.colour)
        for opacity, outlines in ((1.0, self.outlines), (0.35, self._beyond)):
            painter.setOpacity(opacity)
            for outline in outlines:
                painter.drawPolygon(outline)
