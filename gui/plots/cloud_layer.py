"""Draws a cloud of rows: as dots, or as a density image that is rebinned after a zoom."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF, QTimer
from PySide6.QtWidgets import QGraphicsItem

from ridgelab.engine.views.cloud import Cloud, Density
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lane
from ridgelab.gui.plots.chart import Chart

_PIXELS_A_BIN = 2


class CloudLayer(QObject):
    """Without a lane, it can only be given clouds small enough for dots."""

    def __init__(
        self,
        chart: Chart,
        colour: str,
        lane: Lane | None = None,
        symbol: str = "o",
        hollow: bool = False,
        layer: float = 5,
    ) -> None:
        super().__init__(chart)
        self.cloud: Cloud | None = None
        self._chart, self._lane, self._hollow = chart, lane, hollow
        self.dots = chart.dots(colour, symbol, hollow, layer)
        self.dots.hide()
        chart.restyled.connect(self._size_dots)
        if lane:
            self.image = chart.add(pg.ImageItem(axisOrder="col-major"), 1)
            shades = pg.ColorMap(None, [theme.faded(colour, 0), theme.faded(colour, 1)])
            self.image.setLookupTable(shades.getLookupTable(nPts=256, alpha=True))
            self.image.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            self._timer = QTimer(self, singleShot=True, interval=40)
            self._timer.timeout.connect(self._rebin)
            chart.range_changed.connect(self._schedule)

    def show_cloud(self, cloud: Cloud | None, same_axes: bool = False) -> None:
        """With `same_axes`, the old image may stay until the new one is ready."""
        self.cloud = cloud
        dense = cloud is not None and cloud.dense
        self.dots.clear()
        # Even an empty item is measured several times a frame.
        self.dots.setVisible(cloud is not None and not dense and len(cloud.x) > 0)
        if cloud is not None and not dense:
            self._size_dots()
            self.dots.setData(x=cloud.x, y=cloud.y)
        if self._lane:
            self._lane.cancel()
            if not (dense and same_axes):
                self.image.clear()
            self._schedule()

    def _size_dots(self) -> None:
        count = len(self.cloud.x) if self.cloud else 0
        size = (8 if count < 300 else 5 if count < 3000 else 3) + 3 * self._hollow
        if self.dots.opts["size"] != size * self._chart.zoom:
            self.dots.setSize(size * self._chart.zoom)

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
        self.image.setImage(density.shade, levels=(0, 255))
        self.image.setRect(QRectF(left, bottom, right - left, top - bottom))
