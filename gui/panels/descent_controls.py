"""Descent's controls: play, step and reset, the method, and α."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QToolButton, QWidget

from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.solvers.pacing import Pace
from ridgelab.engine.views import alpha_scale
from ridgelab.engine.wording import short
from ridgelab.gui import keys, theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import (
    Chooser,
    button,
    column,
    described,
    heading,
    holder,
    row,
)
from ridgelab.gui.widgets.cost_formula import CostBar
from ridgelab.gui.widgets.number_box import NumberBox
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.slider import Slider

METHODS = {
    Method.PRECONDITIONED: "Untangles the terms first, so it always arrives.",
    Method.PLAIN: "θ := θ − α∇J: straight downhill, slow in a valley.",
    Method.MOMENTUM: "Keeps part of its last move, to cross a valley sooner.",
}
_SPEEDS = [(f"{speed:,} steps/s", float(speed)) for speed in (2, 10, 100, 1_000, 10_000)]

_WIDE = 860


class PlayButton(QToolButton):
    def __init__(self, store: Store, controller: Controller, invitation: str) -> None:
        super().__init__()
        self._controller, self._invitation = controller, invitation
        tip = keys.hinted("Watch gradient descent move the curve from θ = 0", keys.PLAY)
        described(self, invitation, tip).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(12, 12))
        self.clicked.connect(self._toggle)
        store.frame_changed.connect(self._show)
        controller.mode_changed.connect(self._show)
        self._show()

    def sizeHint(self) -> QSize:
        """As wide for one text as for the other, so that its neighbours stay put."""
        measure = self.fontMetrics().horizontalAdvance
        spare = max(measure(self._invitation), measure("Pause")) - measure(self.text())
        return super().sizeHint() + QSize(spare, 0)

    def _toggle(self) -> None:
        if self._controller.descending:
            self._controller.pause()
        else:
            self._controller.play()

    def _show(self) -> None:
        descending = self._controller.descending
        if (text := "Pause" if descending else self._invitation) != self.text():
            self.setText(text)
            self.setIcon(theme.icon("pause" if descending else "play"))


class MethodChooser(Chooser):
    def __init__(self, store: Store) -> None:
        tip = "\n".join(f"{method}: {sentence}" for method, sentence in METHODS.items())
        super().__init__("Method", tip, self.set_method)
        self._store = store
        self.offer([(str(method), method) for method in METHODS])
        store.experiment_changed.connect(self._show)
        self._show()

    def set_method(self, method: Method) -> None:
        if method is not self._store.experiment.method:  # Each method has its own scale of α.
            self._store.edit("Change method", method=method, alpha=None)

    def _show(self) -> None:
        self.choose(self._store.experiment.method)


class AlphaSlider(Slider):
    """Shades what lies beyond the largest stable α."""

    def paint_track(self, painter: QPainter) -> None:
        super().paint_track(painter)
        limit = alpha_scale.LIMIT / self.maximum()
        self.paint_groove(painter, limit, 1, theme.faded(theme.BAD, 0.55))


class DescentPanel(QWidget):
    def __init__(self, store: Store, controller: Controller) -> None:
        super().__init__()
        self._store, self._controller = store, controller
        self.cost = CostBar(store)
        self.method = MethodChooser(store)
        self.alpha_slider = described(
            AlphaSlider(alpha_scale.POSITIONS),
            "α",
            "The learning rate: how far each step goes. In the red, descent diverges",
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
        self.play = PlayButton(store, controller, "Play")
        self.step = button("Step", keys.hinted("Take one step", keys.STEP), controller.step)
        self.reset = button("Reset", keys.hinted("Go back to θ = 0", keys.RESET), controller.reset)
        self.finish = button("Finish", "Run to the end at full speed", controller.finish)
        self.speed = Chooser("Speed", "How fast Play goes", controller.set_speed)
        self.speed.offer([("10 s in all", Pace.QUICKENING), *_SPEEDS, ("flat out", None)])
        self.state = Readout("Descent's state", lines=3, muted=True)
        self.alpha_part = holder(row(heading("α"), self.alpha_slider, self.alpha))
        transport = row(self.play, self.step, self.reset, self.finish, self.speed, gap=theme.TIGHT)
        self.method.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 17)
        playing = column(self.cost, transport, gap=theme.TIGHT)
        tuning = column(self.alpha_part, row(self.state, self.method), gap=theme.TIGHT)
        self._layout = column(playing, tuning)
        self._layout.setContentsMargins(theme.TIGHT, 0, theme.TIGHT, 0)
        self.setLayout(self._layout)
        self._shown: tuple[object, ...] = ()
        store.experiment_changed.connect(self._show_alpha)
        store.frame_changed.connect(self._show_run)
        controller.mode_changed.connect(self._show_run)
        self._show_run()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Under a wide view the two halves stand side by side, and leave it more height."""
        wide, directions = self.width() > _WIDE, QBoxLayout.Direction
        self._layout.setDirection(directions.LeftToRight if wide else directions.TopToBottom)
        self._layout.setSpacing(2 * theme.MARGIN if wide else theme.TIGHT)

    def _slide_alpha(self, position: int) -> None:
        if frame := self._store.frame:
            alpha = alpha_scale.alpha_at(position, frame.fit.run.stable_limit)
            self._store.edit("Move α", merge=True, alpha=alpha)

    def _show_alpha(self) -> None:
        self.alpha.show_value(self._store.experiment.alpha)

    def _show_run(self) -> None:
        self.speed.choose(self._controller.speed)
        if not self._store.frame:
            return
        run = self._store.frame.fit.run
        stable = f"α is stable up to {short(run.stable_limit, 2)}."
        self.state.set_text(
            run.message if run.status is Status.DIVERGED else f"{run.message} {stable}"
        )
        if self._shown == (shown := (run.alpha, run.stable_limit, run.status)):
            return
        self._shown = shown
        self._show_alpha()
        self.finish.setEnabled(run.status in (Status.RUNNING, Status.STOPPED))
        self.alpha.setPlaceholderText(f"auto {short(run.alpha, 2)}")
        if not self.alpha_slider.isSliderDown():
            with QSignalBlocker(self.alpha_slider):
                self.alpha_slider.setValue(alpha_scale.position_of(run.alpha, run.stable_limit))
