"""A plot on the screen as a picture: a bitmap at any scale, or SVG. GUI thread only."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF
from PySide6.QtGui import QImage, QPainter, QPen, QRegion
from PySide6.QtWidgets import QGraphicsItem, QWidget

from ridgelab.gui import theme
from ridgelab.gui.plots.chart import Chart

_INCHES_A_METRE = 39.37


def is_plot(widget: QWidget) -> bool:
    return isinstance(widget, Chart) or bool(widget.property("exportable"))


def bitmap(plot: QWidget, scale: float) -> QImage:
    image = QImage(plot.size() * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        _paint(plot, painter, scale)
    image.setDevicePixelRatio(1)
    image.setDotsPerMeterX(dots := round(plot.logicalDpiX() * scale * _INCHES_A_METRE))
    image.setDotsPerMeterY(dots)
    return image


def png(image: QImage) -> bytes:
    """Slow for a large image, and safe on any thread."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(plot: QWidget) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(plot.logicalDpiX())
    generator.setSize(plot.size())
    generator.setViewBox(plot.rect())
    generator.setTitle(plot.accessibleName())
    generator.setDescription("Drawn by Ridgelab")
    with QPainter(generator) as painter:
        _paint(plot, painter, 1)
    # Browsers would blur the cells of a heat map.
    return bytes(buffer.data().data()).replace(
        b"<image ", b'<image style="image-rendering:pixelated" '
    )


def _paint(plot: QWidget, painter: QPainter, scale: float) -> None:
    painter.fillRect(plot.rect(), theme.paper())
    own = plot.legend if isinstance(plot, Chart) else plot
    if own.isVisibleTo(plot):
        own.render(painter, own.mapTo(plot, QPoint()), QRegion(), QWidget.RenderFlag.DrawChildren)
    if isinstance(plot, Chart):
        viewport = plot.view.viewport()
        place = QRectF(QRect(viewport.mapTo(plot, QPoint()), viewport.size()))
        with _redrawn(plot, scale):
            plot.view.render(painter, place, viewport.rect())


@contextlib.contextmanager
def _redrawn(chart: Chart, scale: float) -> Iterator[None]:
    """Sets aside the pixels cached for the screen, which would look coarse in the picture."""
    with contextlib.ExitStack() as restore:
        for item in chart.view.scene().items():
            restore.callback(item.setCacheMode, item.cacheMode())
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            _widen_pen(item, scale, restore)
        yield


def _widen_pen(item: Any, scale: float, restore: contextlib.ExitStack) -> None:
    """pyqtgraph's pen widths are in the picture's own pixels, however fine those are."""
    if isinstance(item, pg.InfiniteLine):
        pen, set_pen = item.pen, item.setPen
    elif isinstance(item, pg.AxisItem):
        pen, set_pen = item.pen(), partial(_set_axis_pen, item)
    else:
        return
    if pen and scale != 1:
        wider = QPen(pen)
        wider.setWidthF(max(pen.widthF(), 1) * scale)
        restore.callback(set_pen, QPen(pen))
        set_pen(wider)


def _set_axis_pen(axis: Any, pen: QPen) -> None:
    style = dict(axis.labelStyle)
    axis.setPen(pen)  # This recolours the title too.
    axis.labelStyle = style
    axis.label.setHtml(axis.labelString())
