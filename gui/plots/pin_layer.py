"""Pinned curves on the main plot, each in its own colour."""

from functools import partial

from PySide6.QtCore import QObject

from ridgelab.engine.views.pins import Pin, pin_lines
from ridgelab.engine.views.ranges import NO_LINE, Polyline
from ridgelab.engine.wording import shortened
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.curves import Line
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry


class PinLayer(QObject):
    def __init__(self, plot: FitPlot, lanes: Lanes, pinboard: Pinboard) -> None:
        super().__init__(plot)
        self._plot, self._pinboard, self._follower = plot, pinboard, Follower(lanes["pin-lines"])
        self._asked: tuple[object, ...] = ()
        self.lines: list[Line] = []
        pinboard.changed.connect(self._update)
        plot.drawn.connect(self._update)

    def _update(self) -> None:
        pins, drawing = self._pinboard.pins, self._plot.drawing
        if not drawing or not (pins or self._asked) or self._asked == (pins, drawing.canvas):
            return
        self._asked = (pins, drawing.canvas) if pins else ()
        canvas = drawing.canvas
        self._follower.ask(
            canvas.scene, lambda _: pin_lines(pins, canvas), partial(self._show, pins)
        )

    def _show(self, pins: list[Pin], curves: list[Polyline | None]) -> None:
        self.lines += [self._plot.line(pin.colour, 1.8, layer=7) for pin in pins[len(self.lines) :]]
        entries, names = [], [pin.name for pin in pins]
        for line in self.lines[len(pins) :]:
            line.hide()
        for line, pin, curve in zip(self.lines, pins, curves, strict=False):
            line.set_colour(pin.colour)
            line.set(*(curve or NO_LINE))
            if curve:
                entries.append(Entry(legend.SOLID, pin.colour, shortened(pin.name, 36, names)))
        self._plot.set_entries(self, entries)
