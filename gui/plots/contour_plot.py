"""Contours of J over two θ, with descent's path."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from ridgelab.engine.views.contours import ContourLines, Contours
from ridgelab.engine.views.ranges import NO_LINE, Viewport
from ridgelab.engine.wording import theta_name
from ridgelab.gui import theme
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.dots import Symbol

_STEPS_WITH_DOTS = 60


class ContourPlot(Chart):
    def __init__(self, name: str, lanes: Lanes, legend: bool = True) -> None:
        super().__init__(name, legend)
        self._follower = Follower(lanes[name])
        self.contours: Contours | None = None
        self._step = 0
        self._traced: tuple[object, ...] = ()
        self.rings = self.line(theme.faded(theme.MUTED, 0.8), 1, layer=2)
        self.penalty = self.line(theme.PINNED, 2, layer=3)
        self.fit = self.line(theme.DATA, 2, layer=3)
        self.path = self.line(theme.MODEL, 1.5)
        self._steps = self.dots(theme.MODEL, layer=11, size=5)
        self._here = self.dots(theme.MODEL, layer=12, size=9)
        self._minimum = self.dots(theme.HELD_OUT, Symbol.PLUS, layer=9, size=15)
        self.box.setAspectLocked(True)
        self.range_changed.connect(self._draw)

    def set_equal_scales(self, equal: bool) -> None:
        self.box.setAspectLocked(equal)
        self.go_home()

    def show_descent(self, contours: Contours | None, step: int = 0) -> None:
        before, self.contours, self._step = self.contours, contours, step
        self.plot.setVisible(contours is not None)
        if contours is None:
            self._follower.cancel()
            self._traced = ()
            return
        same = before and (before.fit.solver, before.pair) == (contours.fit.solver, contours.pair)
        home = contours.home(self.home if same else None)
        if not same:
            self._show_lines(ContourLines(NO_LINE, NO_LINE, NO_LINE))
            self.label_axes(*map(theta_name, contours.pair))
        if home != self.home or not same:
            self.set_home(*home)
        self._draw()

    def _draw(self) -> None:
        contours, view = self.contours, self.spans
        if contours is None:
            return
        x, y = contours.path_within(self._step, view)
        self.path.set(x, y)
        self._steps.set(x[:_STEPS_WITH_DOTS], y[:_STEPS_WITH_DOTS])
        self._here.set(x[-1:], y[-1:])
        self._minimum.set(contours.minimum[:1], contours.minimum[1:])
        self._minimum.setVisible(not contours.fit.run.obstacle)
        self._trace(contours, view)

    def _trace(self, contours: Contours, view: Viewport) -> None:
        subject = contours.fit.solver, contours.pair
        if self._traced != (traced := (subject, contours.fit.lam, view)):
            self._traced = traced
            self._follower.ask(subject, partial(contours.lines, view), self._show_lines)

    def _show_lines(self, lines: ContourLines) -> None:
        self.rings.set(*lines.rings)
        self.penalty.set(*lines.penalty)
        self.fit.set(*lines.fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.go_home()  # Equal scales would otherwise crop one axis to suit the other.
