"""The λ slider, its scale and a box for an exact value."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.views.lambda_scale import POSITIONS, LambdaScale
from ridgelab.engine.wording import short
from ridgelab.gui.dialogs.validation import ValidationDialog
from ridgelab.gui.plots.error_strip import ErrorStrip
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import button, column, described, heading, row
from ridgelab.gui.widgets.lead_slider import LeadSlider
from ridgelab.gui.widgets.number_box import NumberBox
from ridgelab.gui.widgets.slider import Slider

_LAMBDA_TIP = (
    "λ is the price of large θ: left fits the points closely, right flattens the curve.\n"
    "It equals alpha in scikit-learn's Ridge on the scaled terms. In glmnet, use "
    "lambda = λ·sd(y)/m."
)


class Ticks(QWidget):
    def __init__(self, slider: Slider) -> None:
        super().__init__()
        self._slider = slider
        self.scale = LambdaScale()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        start, length = self._slider.travel()
        metrics = self.fontMetrics()
        with QPainter(self) as painter:
            for lam in self.scale.ticks(int(length // metrics.horizontalAdvance("10,000      "))):
                text = short(lam, in_full_below=1e5)
                width = metrics.horizontalAdvance(text)
                left = start + self.scale.fraction(lam) * length - width / 2
                painter.drawText(round(min(left, self.width() - width)), metrics.ascent(), text)


class LambdaBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.slider = described(
            LeadSlider(POSITIONS, "Drag λ to smooth the curve →"), "λ", _LAMBDA_TIP
        )
        self.slider.setObjectName("lambdaSlider")
        self.slider.setSingleStep(POSITIONS // 100)
        self.slider.setPageStep(POSITIONS // 10)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(partial(store.set_dragging, True))
        self.slider.sliderReleased.connect(partial(store.set_dragging, False))
        self.ticks = Ticks(self.slider)
        self.box = NumberBox(
            "λ", "Type an exact λ", lambda lam: store.edit("Set λ", lam=lam), store.failed.emit
        )
        self.box.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 11)
        self.strip = ErrorStrip(store, self.slider)
        self.auto = button(
            "Auto", "The λ with the lowest validation error", partial(self._choose, False)
        )
        self.one_se = button(
            "1 SE",
            "The largest λ within one standard error of the best: simpler, and about as good",
            partial(self._choose, True),
        )
        self.folds = button("Validation…", "Folds and the test set", self._open_dialog)
        self.folds.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self.dialog: ValidationDialog | None = None
        axis = column(self.strip, self.slider, self.ticks)
        axis.setSpacing(0)
        side = column(
            self.folds, row(self.auto, self.one_se), None, row(heading("λ"), self.box), None
        )
        layout = row(axis, side)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._wanted: tuple[Experiment, bool] | None = None
        store.assessment_changed.connect(self._apply_choice)
        self._sliding = False
        store.experiment_changed.connect(self._show_value)
        store.frame_changed.connect(self._show_scale)
        self._show_value()

    def _open_dialog(self) -> None:
        self.dialog = self.dialog or ValidationDialog(self._store, self.window())
        self.dialog.show()

    def _choose(self, within_one_se: bool) -> None:
        self._wanted = (self._store.experiment, within_one_se)
        self._apply_choice()

    def _apply_choice(self) -> None:
        """A click can come before validation has finished; it then waits for it."""
        store = self._store
        if not (self._wanted and store.assessment and store.current):
            return
        (experiment, within_one_se), self._wanted = self._wanted, None
        validation = store.assessment.validation
        if validation is None:
            store.failed.emit("There are too few rows to choose λ by validation.")
        elif experiment is store.experiment:
            lam = validation.one_se_lambda if within_one_se else validation.best_lambda
            store.edit("Choose λ", lam=lam)

    def _slide(self, position: int) -> None:
        self._sliding = True
        self._store.edit("Move λ", merge=True, lam=self.ticks.scale.value(position / POSITIONS))
        self._sliding = False

    def _show_value(self) -> None:
        lam, frame = self._store.experiment.lam, self._store.frame
        if not isinstance(lam, float | int):
            lam = frame.fit.lam if frame else 0.0
        self.box.show_value(lam)
        if not self._sliding:
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(self.ticks.scale.fraction(lam) * POSITIONS))

    def _show_scale(self) -> None:
        assert self._store.frame is not None
        scale = LambdaScale(*self._store.frame.fit.solver.lambda_decades)
        if scale != self.ticks.scale:
            self.ticks.scale = scale
            self.ticks.update()
            self._show_value()
