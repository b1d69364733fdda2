"""Points that are cheap to move on every frame."""

import math
from enum import StrEnum
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsItem

from ridgelab.engine.arrays import Floats
from ridgelab.engine.views.ranges import NO_LINE
from ridgelab.gui.plots.curves import Mark

_MOST_SEPARATE_SHAPES = 2_000
_MOST_REDRAWN = 2_000
_CACHED, _UNCACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache, QGraphicsItem.CacheMode.NoCache


class Symbol(StrEnum):
    """By pyqtgraph's names."""

    DISC = "o"
    TRIANGLE = "t1"
    DIAMOND = "d"
    CROSS = "x"
    PLUS = "+"


class Dots(Mark):
    def __init__(self, box: Any, colour: str | QColor, symbol: Symbol, hollow: bool) -> None:
        super().__init__(box, colour)
        self.symbol, self._hollow = symbol, hollow
        self.size = 8.0
        self.points = NO_LINE
        self._stamps = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
        self._stamp: tuple[tuple[object, ...], QPixmap] | None = None

    @property
    def diameter(self) -> float:
        return self.size * self.zoom

    def set(self, x: Floats, y: Floats, still: bool = False) -> None:
        """Many dots that stay `still` while λ moves are kept as one picture."""
        self.points = (x, y)
        self.setCacheMode(_CACHED if still and len(x) > _MOST_REDRAWN else _UNCACHED)
        self.setVisible(len(x) > 0)
        self.update()

    def draw(self, painter: QPainter) -> None:
        (x, y), (across, up), place = self.points, self._box.viewRange(), painter.transform()
        seen = (x >= across[0]) & (x <= across[1]) & (y >= up[0]) & (y <= up[1])
        x, y = x[seen] * place.m11() + place.dx(), y[seen] * place.m22() + place.dy()
        if not len(x):
            return
        painter.setTransform(QTransform())
        if painter.paintEngine().type() is QPaintEngine.Type.Raster:
            self._stamp_all(painter, x, y)
        elif len(x) > _MOST_SEPARATE_SHAPES and not self._hollow:
            # A very short line with round ends is a disc, and far smaller than a shape for each.
            path = pg.arrayToQPath(np.add.outer(x, [0, 0.05]).ravel(), y.repeat(2), "pairs")
            painter.strokePath(path, QPen(self.colour, self.diameter, c=Qt.PenCapStyle.RoundCap))
        else:
            shape = self._shape(painter)
            for centre in zip(x.tolist(), y.tolist(), strict=True):
                painter.drawPath(shape.translated(QPointF(*centre)))

    def _shape(self, painter: QPainter) -> QPainterPath:
        """About the origin, with the painter made ready for it."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._hollow:
            painter.setPen(QPen(self.colour, min(1.5, self.size / 5) * self.zoom))
            painter.setBrush(Qt.BrushStyle.NoBrush)
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.colour)
        unit: QPainterPath = pg.graphicsItems.ScatterPlotItem.Symbols[self.symbol.value]
        return QTransform.fromScale(self.diameter, self.diameter).map(unit)

    def _stamp_all(self, painter: QPainter, x: Floats, y: Floats) -> None:
        ratio = painter.device().devicePixelRatioF()
        side = math.ceil((self.diameter + 3) * ratio)
        look = (self.colour.rgba(), self.diameter, self.symbol, ratio)
        if self._stamp is None or self._stamp[0] != look:
            self._stamp = look, QPixmap(side, side)
            self._stamp[1].fill(Qt.GlobalColor.transparent)
            with QPainter(self._stamp[1]) as own:
                own.translate(side / 2, side / 2)
                own.scale(ratio, ratio)
                own.drawPath(self._shape(own))
        self._stamps.resize(len(x))
        stamps = self._stamps.ndarray()
        stamps[:, 0], stamps[:, 1] = x, y
        stamps[:, 2:] = (0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1)
        first, count = self._stamps.drawargs()
        painter.drawPixmapFragments(first, count, self._stamp[1])
