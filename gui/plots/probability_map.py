"""The probability of one class over two inputs, as a wash between the classes' colours."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from ridgelab.engine.arrays import Floats
from ridgelab.engine.views.ranges import Viewport
from ridgelab.gui import theme
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.curves import Mark
from ridgelab.gui.plots.row_layer import CLASS_COLOURS

_STRENGTH = 0.27
_SHADES = 255


class ProbabilityMap(Mark):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart.box, theme.paper())
        self._image, self._area = QImage(), QRectF()
        chart.add(self, 0)

    def show_probabilities(self, probabilities: Floats | None, viewport: Viewport) -> None:
        self.setVisible(probabilities is not None)
        if probabilities is None:
            return
        paper, no, yes = (
            np.array(QColor(colour).getRgb()) for colour in (theme.paper(), *CLASS_COLOURS)
        )
        sure = np.linspace(-_STRENGTH, _STRENGTH, _SHADES)[:, None]
        shades = (paper + np.abs(sure) * (np.where(sure < 0, no, yes) - paper)).astype(np.uint8)
        steps = (np.nan_to_num(probabilities.T, nan=0.5) * (_SHADES - 1)).astype(np.intp)
        pixels = np.ascontiguousarray(shades[steps])
        across, up = probabilities.shape
        image = QImage(pixels.data, across, up, QImage.Format.Format_RGBX8888)
        self._image = image.convertToFormat(QImage.Format.Format_RGB32)
        (left, right), (bottom, top) = viewport
        self._area = QRectF(left, bottom, right - left, top - bottom)
        self.update()

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self._area, self._image)
