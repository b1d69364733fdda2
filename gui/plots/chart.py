"""One pyqtgraph plot with this app's look: labelled axes, a legend, and ranges that stay put."""

import html
import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QGraphicsItem, QWidget

from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.ranges import Span, Viewport
from ridgelab.engine.views.ticks import Ticks, axis_ticks
from ridgelab.gui import theme
from ridgelab.gui.plots.curves import Band, Line, Mark
from ridgelab.gui.plots.dots import Dots, Symbol
from ridgelab.gui.plots.legend import Entry, Legend
from ridgelab.gui.widgets.controls import column

AnyMark = TypeVar("AnyMark", bound=Mark)
_SIDES = ("bottom", "left")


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
        self.box.sigResized.connect(self._place_ticks)
        self.box.sigResized.connect(self._write_titles)
        self.view.scene().sigMouseClicked.connect(self._click)
        self.legend = Legend()
        self.home = Viewport((0.0, 1.0), (0.0, 1.0))
        self._marks: list[Mark] = []
        self._axes = dict.fromkeys(_SIDES, Axis(None, title=" "))
        self._fixed_ticks: dict[str, Ticks] = {}
        for side in _SIDES:
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=3, tickAlpha=255)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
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
        return self._add_mark(Line(self.box, colour, width, style), layer)

    def dots(
        self,
        colour: str | QColor,
        symbol: Symbol = Symbol.DISC,
        hollow: bool = False,
        layer: float = 5,
        size: float = 8,
    ) -> Dots:
        dots = self._add_mark(Dots(self.box, colour, symbol, hollow), layer)
        dots.size = size
        return dots

    def band(self, colour: QColor) -> Band:
        return self._add_mark(Band(self.box, colour), 3)

    def _add_mark(self, mark: AnyMark, layer: float) -> AnyMark:
        mark.set_zoom(self.zoom)
        self._marks.append(self.add(mark, layer))
        return mark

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

    @property
    def title_height(self) -> int:
        """Of the strip along the bottom that holds the x axis's title."""
        return self.fontMetrics().height() + 6

    def label_axes(self, x: str | Axis, y: str | Axis) -> None:
        """An `Axis` has its dates, times, levels or logarithms written as the table has them."""
        axes = [Axis(None, title=axis) if isinstance(axis, str) else axis for axis in (x, y)]
        if axes != list(self._axes.values()):
            self._axes = dict(zip(_SIDES, axes, strict=True))
            self._write_titles()
            self._place_ticks()

    def set_ticks(self, side: str, ticks: Ticks) -> None:
        """Fixed ticks for the "bottom" or the "left" axis."""
        self._fixed_ticks[side] = ticks
        self._place_ticks()

    def set_legend(self, entries: Sequence[Entry], caption: str = "") -> None:
        self.legend.set_entries(entries, caption)

    def set_home(self, x: Span, y: Span, go: bool = True) -> None:
        """The ranges that a double-click returns to."""
        self.home = Viewport(x, y)
        if go:
            self.go_home()

    def go_home(self) -> None:
        self.look_at(self.home)

    def look_at(self, viewport: Viewport) -> None:
        self.box.setRange(xRange=viewport.x, yRange=viewport.y, padding=0)

    @property
    def spans(self) -> Viewport:
        (left, right), (bottom, top) = self.box.viewRange()
        return Viewport((left, right), (bottom, top))

    def to_data(self, pixel: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.view.mapToScene(pixel.toPoint()))
        return point.x(), point.y()

    def to_pixel(self, x: float, y: float) -> QPointF:
        return QPointF(self.view.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))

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
        line = self.fontMetrics().height()
        rooms = self.width() // (5 * line), int(self.box.height() / (2.5 * line))
        for side, span, room in zip(_SIDES, self.spans, rooms, strict=True):
            axis = self._axes[side]
            ticks = self._fixed_ticks.get(side)
            if ticks is None:
                ticks = axis_ticks(span, min(max(room, 4), 12), axis.column, axis.log)
            self.plot.getAxis(side).setTicks([self._uncrowded(side, ticks, span)])

    def _uncrowded(self, side: str, ticks: Ticks, span: Span) -> Ticks:
        """Every tick, or every second or third, so that no two labels touch."""
        metrics, across = self.fontMetrics(), side == "bottom"
        pixels = (self.box.width() if across else self.box.height()) / (span[1] - span[0])
        sizes = [
            metrics.horizontalAdvance(f"{text}  ") if across else metrics.height()
            for _, text in ticks
        ]
        for stride in range(1, len(ticks)):
            shown = list(zip(ticks, sizes, strict=True))[::stride]
            if all(
                abs(second[0] - first[0]) * pixels >= (size + next_size) / 2
                for (first, size), (second, next_size) in itertools.pairwise(shown)
            ):
                return ticks[::stride]
        return ticks[:1]

    def _write_titles(self) -> None:
        style = {"color": theme.ink().name(), "font-size": f"{self.fontInfo().pointSizeF():g}pt"}
        metrics = self.fontMetrics()
        for side, length in zip(_SIDES, (self.box.width(), self.box.height()), strict=True):
            room = max(round(length) + metrics.height(), 4 * metrics.height())
            title = metrics.elidedText(self._axes[side].label, Qt.TextElideMode.ElideMiddle, room)
            axis = self.plot.getAxis(side)
            axis.setLabel(html.escape(title), **style)
            axis.resizeEvent()  # Nothing else centres a new title.

    def _restyle(self) -> None:
        self.view.setBackground(theme.paper())
        for side in _SIDES:
            axis = self.plot.getAxis(side)
            axis.setPen(theme.line())
            axis.setTextPen(theme.muted())
            axis.setTickFont(self.font())
        self._write_titles()
        self._place_ticks()
        self.plot.getAxis("bottom").setHeight(self.fontMetrics().height() + 5 + self.title_height)
        for mark in self._marks:
            mark.set_zoom(self.zoom)
        self.restyled.emit()
