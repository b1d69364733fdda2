"""Pinned curves on the main plot, each with its number."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QObject

from ridgelab.engine.views.pins import MOST_PINS
from ridgelab.gui import theme
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.curves import Line
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry


class PinLayer(QObject):
    def __init__(self, plot: FitPlot, pinboard: Pinboard) -> None:
        super().__init__(plot)
        self._plot, self._pinboard = plot, pinboard
        self.lines: list[Line] = []
        self._numbers: list[Any] = []
        pinboard.changed.connect(self._show)

    def _show(self) -> None:
        pins, scene = self._pinboard.pins, self._pinboard.scene
        assert scene is not None
        for index in range(len(self.lines), len(pins)):
            self.lines.append(self._plot.line(theme.PINNED, 1.5, layer=7))
            number = pg.TextItem(str(index + 1), "k", fill=theme.PINNED, anchor=(0.5, 0.5))
            self._numbers.append(self._plot.add(number, 11))
        x = scene.section.x[scene.section.inside]
        for index, (line, number) in enumerate(zip(self.lines, self._numbers, strict=True)):
            values = pins[index].line if index < len(pins) else None
            number.setVisible(values is not None)
            if values is None:
                line.hide()
            else:
                y = values[scene.section.inside]
                line.set(x, y)
                at = len(x) * (MOST_PINS - index) // (MOST_PINS + 1)
                number.setPos(x[at], y[at])
        drawn = any(pin.line is not None for pin in pins)
        self._plot.set_entries(self, [Entry(legend.SOLID, theme.PINNED, "pinned")] * drawn)
