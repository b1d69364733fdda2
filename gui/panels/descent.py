"""Descent's controls: the method, α, and play, step and reset."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.views import alpha_scale
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, button, column, described, heading, row
from ridgelab.gui.widgets.number_box import NumberBox
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.slider import Slider

_METHODS = {
    Method.PRECONDITIONED: "Untangles the terms first, so it always arrives.",
    Method.PLAIN: "θ := θ − α∇J: straight downhill, slow in a valley.",
    Method.MOMENTUM: "Keeps part of its last move, to cross a valley sooner.",
}
_SPEEDS = [(f"{speed:,} steps/s", float(speed)) for speed in (2, 10, 100, 1_000, 10_000)]


class AlphaSlider(Slider):
    """Marks the largest stable α, and shades what lies beyond it."""

    def paintEvent(self, event: QPaintEvent) -> None:
        start, length = self.travel()
        limit = round(start + length * alpha_scale.LIMIT / self.maximum())
        with QPainter(self) as painter:
            painter.fillRect(
                limit, 2, self.width(), self.height() - 4, theme.faded(theme.MODEL, 0.2)
            )
            painter.fillRect(limit, 0, 2, self.height(), QColor(theme.MODEL))
        super().paintEvent(event)


class DescentPanel(QWidget):
    def __init__(self, store: Store, controller: Controller) -> None:
        super().__init__()
        self._store, self._controller = store, controller
        self.method = Chooser(
            "Method",
            "\n".join(f"{method}: {sentence}" for method, sentence in _METHODS.items()),
            self._set_method,
        ).offer([(str(method), method) for method in _METHODS])
        self.sentence = Readout("About this method")
        self.watch = button(
            "Watch plain descent", "Switch to the course's update and play it", self._watch_plain
        )
        self.alpha_slider = described(
            AlphaSlider(alpha_scale.POSITIONS),
            "α",
            "The learning rate: how far each step goes. Past the mark, descent diverges",
        )
        self.alpha_slider.valueChanged.connect(self._slide_alpha)
        self.alpha_slider.sliderPressed.connect(lambda: store.set_dragging(True))
        self.alpha_slider.sliderReleased.connect(lambda: store.set_dragging(False))
        self.alpha = NumberBox(
            "α",
            "Type an exact α, or empty the box for an automatic one",
            lambda alpha: store.edit("Set α", alpha=alpha),
            store.failed.emit,
            lambda: store.edit("Set α", alpha=None),
        )
        self.alpha.setFixedWidth(90)
        self.limit = Readout("Stable limit")
        self.limit.setFixedWidth(88)
        self.play = button("Play", "Watch descent move the curve (Ctrl+Space)", self.toggle)
        self.play.setMinimumWidth(self.fontMetrics().horizontalAdvance("  Pause  ") + 10)
        self.step = button("Step", "Take one step", controller.step)
        self.reset = button("Reset", "Go back to θ = 0", controller.reset)
        self.finish = button("Finish", "Run to the end at full speed", controller.finish)
        self.speed = Chooser("Speed", "How fast Play goes", controller.set_speed)
        self.speed.offer([*_SPEEDS, ("flat out", None)])
        self.state = Readout("Descent's state", lines=3)
        self.setLayout(
            column(
                row(heading("Descent"), self.method, self.watch),
                self.sentence,
                row("α", self.alpha_slider, self.limit, self.alpha),
                row(self.play, self.step, self.reset, self.finish, self.speed),
                self.state,
            )
        )
        self._shown: tuple[object, ...] = ()
        store.experiment_changed.connect(self._show_settings)
        store.frame_changed.connect(self._show_run)
        controller.mode_changed.connect(self._show_run)
        self._show_run()

    def toggle(self) -> None:
        (self._controller.pause if self._controller.descending else self._controller.play)()

    def _set_method(self, method: Method) -> None:
        if method is not self._store.experiment.method:  # Each method has its own scale of α.
            self._store.edit("Change method", method=method, alpha=None)

    def _watch_plain(self) -> None:
        self._set_method(Method.PLAIN)
        self._controller.replay()

    def _slide_alpha(self, position: int) -> None:
        if frame := self._store.frame:
            alpha = alpha_scale.alpha_at(position, frame.fit.run.stable_limit)
            self._store.edit("Move α", merge=True, alpha=alpha)

    def _show_settings(self) -> None:
        experiment = self._store.experiment
        self.method.choose(experiment.method)
        self.sentence.set_text(_METHODS[experiment.method])
        self.alpha.show_value(experiment.alpha)

    def _show_run(self) -> None:
        controller, frame = self._controller, self._store.frame
        run = frame.fit.run if frame else None
        self.state.set_text(run.message if run else "")
        shown = (
            controller.descending,
            controller.speed,
            run and (run.alpha, run.stable_limit, run.status),
        )
        if shown == self._shown:
            return
        self._shown = shown
        self._show_settings()
        self.play.setText("Pause" if controller.descending else "Play")
        self.speed.choose(controller.speed)
        if run:
            self.finish.setEnabled(run.status in (Status.RUNNING, Status.STOPPED))
            self.alpha.setPlaceholderText(f"auto {short(run.alpha, 2)}")
            self.limit.set_text(f"limit {short(run.stable_limit, 2)}")
            if not self.alpha_slider.isSliderDown():
                with QSignalBlocker(self.alpha_slider):
                    self.alpha_slider.setValue(alpha_scale.position_of(run.alpha, run.stable_limit))
