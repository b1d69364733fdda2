"""Draws a cloud of rows: as dots, or as a density image that is rebinned after a zoom."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF, QTimer
from PySide6.QtWidgets import QGraphicsItem

from ridgelab.engine.views.cloud import Cloud, Density
from ridgelab.engine.views.ranges import NO_LINE
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lane
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.dots import Symbol

_PIXELS_A_BIN = 2
_LARGER = dict.fromkeys(Symbol, 0) | {Symbol.TRIANGLE: 1}


def _look(count: int) -> tuple[float, float]:
    """A dot's size and opacity."""
    return (
        (8, 0.9)
        if count < 150
        else (6, 0.7)
        if count < 800
        else (4, 0.55)
        if count < 3500
        else (3, 0.45)
    )


class CloudLayer(QObject):
    """Without a lane, it can only be given clouds small enough for dots."""

    def __init__(
        self,
        chart: Chart,
        colour: str,
        lane: Lane | None = None,
        symbol: Symbol = Symbol.DISC,
        hollow: bool = False,
        layer: float = 5,
    ) -> None:
        super().__init__(chart)
        self.cloud: Cloud | None = None
        self.still = False
        """Whether the cloud stays put while λ moves."""
        self._chart, self._lane, self._hollow, self._colour = chart, lane, hollow, colour
        self.dots = chart.dots(colour, symbol, hollow, layer)
        if lane:
            self.image = chart.add(pg.ImageItem(axisOrder="col-major"), 1)
            shades = pg.ColorMap(None, [theme.faded(colour, 0), theme.faded(colour, 1)])
            self.image.setLookupTable(shades.getLookupTable(nPts=256, alpha=True))
            self.image.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            self.image.hide()
            self._timer = QTimer(self, singleShot=True, interval=40)
            self._timer.timeout.connect(self._rebin)
            chart.range_changed.connect(self._schedule)

    def show_cloud(self, cloud: Cloud | None, crowd: int = 0, same_axes: bool = False) -> None:
        """Dots are smaller and fainter in a large `crowd`, of which the cloud may be a part.

        With `same_axes`, what is drawn stays until a density image is ready.
        """
        if cloud is self.cloud:
            return
        self.cloud = cloud
        dense = cloud is not None and cloud.dense
        if cloud is not None and not dense:
            size, opacity = _look(max(crowd, len(cloud.x)))
            self.dots.size = size + _LARGER[self.dots.symbol] + (2 if self._hollow else 0)
            self.dots.set_colour(theme.faded(self._colour, opacity))
            self.dots.set(cloud.x, cloud.y, self.still)
        elif not (dense and same_axes):
            self.dots.set(*NO_LINE)
        if self._lane:
            if self._lane.busy_since:
                self._lane.cancel()
            if not (dense and same_axes):
                self.image.hide()
            self._schedule()

    def _schedule(self) -> None:
        if self.cloud and self.cloud.dense:
            self._timer.start()

    def _rebin(self) -> None:
        if self._lane and self.cloud and self.cloud.dense:
            box = self._chart.box
            across, up = (max(int(n) // _PIXELS_A_BIN, 20) for n in (box.width(), box.height()))
            work = partial(self.cloud.density, *self._chart.spans, (across, up))
            self._lane.run(work, self._show_density)

    def _show_density(self, density: Density) -> None:
        (left, right), (bottom, top) = density.x_span, density.y_span
        self.dots.set(*NO_LINE)
        self.image.show()
        self.image.setImage(density.shade, levels=(0, 255))
        self.image.setRect(QRectF(left, bottom, right - left, top - bottom))
