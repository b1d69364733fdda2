"""A shaded band between two curves."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QGraphicsPolygonItem

from ridgelab.engine.arrays import Floats
from ridgelab.engine.views.ranges import defined_edges
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.polygons import ribbon


class Band:
    def __init__(self, chart: Chart, colour: QColor) -> None:
        self.item = QGraphicsPolygonItem()
        self.item.setPen(QPen(Qt.PenStyle.NoPen))
        self.item.setBrush(colour)
        self.item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        chart.add(self.item, 3)

    def show_edges(self, x: Floats, edges: Floats | None) -> None:
        """`edges` holds the upper and the lower curve; None hides the band."""
        self.item.setVisible(edges is not None)
        if edges is not None:
            self.item.setPolygon(ribbon(*defined_edges(x, edges)))
