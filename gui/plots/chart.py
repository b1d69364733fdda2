"""One pyqtgraph plot with this app's look: labelled axes, a legend, and ranges that stay put."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QWidget

from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.views.ranges import Span
from ridgelab.engine.views.ticks import date_ticks, log_ticks, tick_labels
from ridgelab.gui import theme
from ridgelab.gui.plots.curves import Line
from ridgelab.gui.plots.legend import Entry, Legend
from ridgelab.gui.widgets.controls import column


class Chart(QWidget):
    range_changed = Signal()
    restyled = Signal()
    clicked = Signal(float, float)

    def __init__(self, name: str, legend: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setAccessibleName(name)
        self.view.setFrameShape(QFrame.Shape.NoFrame)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot = self.view.getPlotItem()
        self.box = self.plot.getViewBox()
        self.plot.hideButtons()
        self.plot.setContentsMargins(2, 4, 10, 2)
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self._range_changed)
        self.view.scene().sigMouseClicked.connect(self._click)
        self.legend = Legend()
        self._home: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))
        self._lines: list[Line] = []
        self._titles = {"bottom": "", "left": ""}
        self._log = {"bottom": False, "left": False}
        self._fixed_ticks: dict[str, Sequence[tuple[float, str]]] = {}
        self._columns: dict[str, Column | None] = {}
        for side in self._titles:
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=0, tickLength=4)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            axis.setTickDensity(1.5)
            axis.tickStrings = lambda values, _, step: tick_labels(values, step)
        layout = column(self.legend, self.view)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.legend.setVisible(legend)
        self.setMinimumSize(120, 90)
        self._restyle()

    def add(self, item: Any, layer: float = 0) -> Any:
        item.setZValue(layer)
        self.box.addItem(item, ignoreBounds=True)
        return item

    def line(
        self,
        colour: str | QColor,
        width: float = 2,
        style: Qt.PenStyle = Qt.PenStyle.SolidLine,
        layer: float = 10,
    ) -> Line:
        self._lines.append(self.add(Line(self.box, colour, width, style), layer))
        self._lines[-1].set_zoom(self.zoom)
        return self._lines[-1]

    def dots(self, colour: str, symbol: str = "o", hollow: bool = False, layer: float = 5) -> Any:
        item = pg.ScatterPlotItem(
            symbol=symbol,
            size=8,
            pen=pg.mkPen(colour, width=1.5) if hollow else None,
            brush=None if hollow else pg.mkBrush(theme.faded(colour, 0.8)),
        )
        item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        return self.add(item, layer)

    def marker(self, on_drag: Callable[[float], object]) -> Any:
        """A vertical line that the user can drag."""
        pens = {"pen": pg.mkPen(theme.MODEL, width=2), "hoverPen": pg.mkPen(theme.MODEL, width=4)}
        line = self.add(pg.InfiniteLine(movable=True, **pens), 20)
        line.setCursor(Qt.CursorShape.SizeHorCursor)
        line.sigDragged.connect(lambda: on_drag(float(line.value())))
        self.clicked.connect(lambda x, _: on_drag(x))
        return line

    @property
    def zoom(self) -> float:
        """Lines and dots grow with the type, as in presentation mode."""
        return max(self.fontMetrics().height() / 16, 1.0)

    def label_axes(self, x: str, y: str, x_column: Column | None = None) -> None:
        """With `x_column`, dates and levels are written as they are in the table."""
        if (x, y) != tuple(self._titles.values()):
            self._titles = {"bottom": x, "left": y}
            self._restyle()
        if x_column is not self._columns.get("bottom"):
            self._columns["bottom"] = x_column
            self._place_ticks()

    def set_log(self, x: bool, y: bool) -> None:
        """Marks an axis as holding logarithms. The data must already be logarithms."""
        self._log = {"bottom": x, "left": y}
        self._place_ticks()

    def set_ticks(self, side: str, ticks: Sequence[tuple[float, str]]) -> None:
        """Fixed ticks for the "bottom" or the "left" axis."""
        self._fixed_ticks[side] = ticks
        self._place_ticks()

    def set_legend(self, entries: Sequence[Entry], caption: str = "") -> None:
        self.legend.set_entries(entries, caption)

    def set_home(self, x: Span, y: Span, go: bool = True) -> None:
        """The ranges that a double-click returns to."""
        self._home = (x, y)
        if go:
            self.go_home()

    def go_home(self) -> None:
        self.box.setRange(xRange=self._home[0], yRange=self._home[1], padding=0)

    @property
    def spans(self) -> tuple[Span, Span]:
        (left, right), (bottom, top) = self.box.viewRange()
        return (left, right), (bottom, top)

    def to_data(self, pixel: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.view.mapToScene(pixel.toPoint()))
        return point.x(), point.y()

    def to_pixel(self, x: float, y: float) -> QPointF:
        return QPointF(self.view.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write_titles()
        self._place_ticks()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._restyle()

    def _click(self, event: Any) -> None:
        inside = self.box.sceneBoundingRect().contains(event.scenePos())
        if event.double():
            self.go_home()
        elif inside and event.button() is Qt.MouseButton.LeftButton:
            point = self.box.mapSceneToView(event.scenePos())
            self.clicked.emit(point.x(), point.y())

    def _range_changed(self) -> None:
        self._place_ticks()
        self.range_changed.emit()

    def _place_ticks(self) -> None:
        for side, span in zip(("bottom", "left"), self.spans, strict=True):
            shown = self._columns.get(side)
            line = self.fontMetrics().height()
            room = self.width() // (6 * line) if side == "bottom" else self.height() // (3 * line)
            ticks: list[Sequence[tuple[float, str]]] | None = None
            if side in self._fixed_ticks:
                ticks = [[], self._fixed_ticks[side]]
            elif shown and shown.kind is Kind.TEXT:
                ticks = [[], list(enumerate(shown.levels))]
            elif shown and shown.kind is Kind.DATE:
                ticks = [date_ticks(span, max(room * 2 // 3, 2))]
            elif self._log[side]:
                ticks = [log_ticks(span, max(room, 2))]
            self.plot.getAxis(side).setTicks(ticks)
            self.plot.getAxis(side).setStyle(maxTextLevel=1 if ticks else 0)

    def _write_titles(self) -> None:
        style = {"color": theme.ink().name(), "font-size": f"{self.fontInfo().pointSizeF():g}pt"}
        metrics = self.fontMetrics()
        for (side, title), length in zip(
            self._titles.items(), (self.view.width(), self.view.height()), strict=True
        ):
            room = max(length - 3 * metrics.height(), 8 * metrics.height())
            shown = metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, room)
            axis = self.plot.getAxis(side)
            axis.setLabel(html.escape(shown), **style)
            axis.resizeEvent()  # Nothing else centres a new title.

    def _restyle(self) -> None:
        self.view.setBackground(theme.paper())
        for side in self._titles:
            axis = self.plot.getAxis(side)
            axis.setPen(theme.MUTED)
            axis.setTextPen(theme.ink())
            axis.setTickFont(self.font())
        self._write_titles()
        self.plot.getAxis("bottom").setHeight(2 * self.fontMetrics().height() + 6)
        for line in self._lines:
            line.set_zoom(self.zoom)
        self.restyled.emit()
