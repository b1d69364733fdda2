"""A heat map with its colour bar."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.views.ranges import Span
from ridgelab.engine.views.ticks import axis_ticks
from ridgelab.gui import theme
from ridgelab.gui.plots.chart import Chart

# Cividis' ends and middle: its lightness alone carries the value, for any eyes.
CIVIDIS = ("#00204D", "#414D6B", "#7C7B78", "#BCAF6F", "#FFEA46")


class HeatMap(Chart):
    def __init__(self, name: str, colours: Sequence[str | QColor] = CIVIDIS) -> None:
        super().__init__(name)
        self.image = self.add(pg.ImageItem(axisOrder="col-major"), 0)
        self.veil = self.add(pg.ImageItem(axisOrder="col-major"), 1)
        self._bar = pg.ColorBarItem(
            colorMap=pg.ColorMap(None, list(colours)), interactive=False, width=12
        )
        self._bar.setImageItem(self.image, insert_in=self.plot)
        self._bar.axis.setWidth(56)
        self._bar.axis.setStyle(maxTextLevel=0, maxTickLevel=0)
        self.restyled.connect(self._restyle_bar)
        self._restyle_bar()

    def show_values(
        self, values: Floats, x: Span, y: Span, levels: Span, log: bool = False
    ) -> None:
        """With `log`, the values and levels are logarithms."""
        self._area = QRectF(x[0], y[0], x[1] - x[0], y[1] - y[0])
        self.image.setImage(values, levels=levels)
        self.image.setRect(self._area)
        self._bar.setLevels(levels)
        self._bar.axis.setTicks([axis_ticks(levels, 6, log=log)])
        self.set_home(x, y)
        self.plot.show()

    def fade(self, cells: Mask) -> None:
        shades = pg.ColorMap(None, [theme.faded(theme.paper(), alpha) for alpha in (0, 0.7)])
        self.veil.setImage(
            cells.astype("uint8"), levels=(0, 1), lut=shades.getLookupTable(alpha=True)
        )
        self.veil.setRect(self._area)

    def clear(self) -> None:
        self.image.clear()
        self.veil.clear()
        self.plot.hide()

    def _restyle_bar(self) -> None:
        self._bar.axis.setTextPen(theme.muted())
        self._bar.axis.setPen(theme.line())
        self._bar.axis.setTickFont(self.font())
