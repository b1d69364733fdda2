"""Plain descent with scaling off and on, side by side: each one's curve, and its path."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.views.canvas import Drawing
from ridgelab.engine.views.contours import Contours, first_pair
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.race import Race, Runner, race
from ridgelab.engine.views.ranges import chained
from ridgelab.gui import theme
from ridgelab.gui.controller import Controller, Mode
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.contour_plot import ContourPlot
from ridgelab.gui.plots.row_layer import RowLayer
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import button, column, heading, row
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.view import View

_FRAME_MS = 33


class RaceSide(QWidget):
    def __init__(self, title: str, lanes: Lanes) -> None:
        super().__init__()
        self._follower = Follower(lanes[f"race-{title}"])
        self.progress = Readout(f"{title}: progress")
        self.progress.alignment = Qt.AlignmentFlag.AlignCenter
        self.plot = Chart(f"{title}: curve", legend=False)
        self.rows, self.curve = RowLayer(self.plot, lanes), self.plot.line(theme.MODEL, 2)
        self.contours = ContourPlot(f"{title}: path", lanes, legend=False)
        name = heading(title)
        name.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(name, self.progress, self.plot, self.contours, gap=0))
        self._runner: Runner | None = None

    def show_step(self, runner: Runner, step: int) -> None:
        if runner is not self._runner:
            self._runner, scene = runner, runner.canvas.scene
            self.plot.label_axes(scene.x_axis, scene.y_axis)
            self.plot.set_home(*scene.home)
        pair = first_pair(runner.fit)
        self.contours.show_descent(
            Contours(runner.fit, pair, with_penalty=False) if pair else None, step
        )
        self.progress.set_text(runner.progress(step))
        self._follower.ask(runner, lambda _: runner.drawing_at(step), self._draw)

    def _draw(self, drawing: Drawing) -> None:
        self.rows.show_points(drawing.canvas.scene, drawing.points)
        self.curve.set(*chained([*drawing.lines, drawing.canvas.diagonal]))


class RaceTab(View):
    """It opens on the finish. Its own button, or Play, runs it from the start."""

    def __init__(self, store: Store, lanes: Lanes, controller: Controller) -> None:
        super().__init__(store)
        self._controller, self._lanes = controller, lanes
        self.race: Race | None = None
        self.step = 0
        self._raced: Experiment | None = None
        self._began = 0.0
        self._clock = QTimer(self, interval=_FRAME_MS)
        self._clock.timeout.connect(self._tick)

    def build(self) -> None:
        self.sides = [RaceSide(title, self._lanes) for title in ("Scaling off", "Scaling on")]
        self.explanation = Readout("About the race", lines=3, muted=True)
        self.start = button("Race", "Watch both descents from θ = 0", self._toggle)
        foot = row(self.explanation, self.start)
        foot.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        layout = column(row(*self.sides, gap=0), foot, gap=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._controller.mode_changed.connect(self._follow_mode)

    def refresh(self, frame: Frame) -> None:
        own = frame.fit.experiment
        # The race has its own method and α.
        wanted = replace(own, lam=frame.fit.lam, x_axis=frame.scene.key, alpha=None, pins=())
        if self._raced is None or replace(self._raced, method=own.method) != wanted:
            self._raced, self.race = wanted, None
            self._lanes["race"].run(partial(race, wanted), self._take, self.explanation.set_text)

    def _take(self, result: Race) -> None:
        self.race = result
        self.explanation.set_text(result.explanation, result.conditions)
        self._show_step(result.last_step)
        if self._clock.isActive() or self._controller.mode is Mode.PLAYING:
            self._run()

    def _follow_mode(self) -> None:
        if self._controller.mode is Mode.PLAYING and self.isVisible():
            self._run()
        elif self._controller.mode is Mode.PAUSED:
            self._stop()

    def _toggle(self) -> None:
        if self._clock.isActive():
            self._stop()
        else:
            self._run()

    def _run(self) -> None:
        """On from a pause, or from the start."""
        if self.race:
            first = 0 if self.step >= self.race.last_step else self.step
            self._began = time.monotonic() - self.race.pace.seconds_to(first)
            self._show_step(first)
        self._clock.start()
        self.start.setText("Pause")

    def _stop(self) -> None:
        self._clock.stop()
        if self.layout():
            self.start.setText("Race")

    def _tick(self) -> None:
        if self.race:
            due = int(self.race.pace.steps_by(time.monotonic() - self._began))
            if due != self.step:
                self._show_step(min(due, self.race.last_step))
            if due >= self.race.last_step:
                self._stop()

    def _show_step(self, step: int) -> None:
        assert self.race is not None
        self.step = step
        for side, runner in zip(self.sides, (self.race.unscaled, self.race.scaled), strict=True):
            side.show_step(runner, step)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
