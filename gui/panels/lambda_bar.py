"""The λ slider, its scale and a box for an exact value."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.views.lambda_scale import POSITIONS, LambdaScale
from ridgelab.engine.wording import short
from ridgelab.gui import keys, theme
from ridgelab.gui.plots.error_strip import ErrorStrip
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import button, described, heading, row, styled
from ridgelab.gui.widgets.number_box import NumberBox
from ridgelab.gui.widgets.slider import Slider

_LAMBDA_TIP = (
    "λ is the price of large θ: left fits the points closely, right flattens the curve.\n"
    "It equals alpha in scikit-learn's Ridge on the scaled terms. In glmnet, use "
    "lambda = λ·sd(y)/m."
)
_AUTO_TIP = "While this is on, each model gets the λ with its lowest error on new rows"


class Ticks(QWidget):
    def __init__(self, slider: Slider) -> None:
        super().__init__()
        self._slider = slider
        self.scale, self.far_end = LambdaScale(), "flat"
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """What each end means, and as many powers of ten as fit between them."""
        start, length = self._slider.travel()
        measure = self.fontMetrics().horizontalAdvance
        first, last = "0: closest fit", self.far_end
        if measure(f"{first}  {last}") > self.width():
            first = "0"
        with QPainter(self) as painter:
            painter.setPen(theme.muted())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, first)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight, last)
            free = measure(f"{first}    "), self.width() - measure(f"    {last}")
            for lam in self.scale.ticks(int(length // measure("10,000          "))):
                text = short(lam, in_full_below=1e5)
                left = start + self.scale.fraction(lam) * length - measure(text) / 2
                if free[0] <= left <= free[1] - measure(text):
                    painter.drawText(round(left), self.fontMetrics().ascent(), text)


class LambdaBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.slider = described(Slider(POSITIONS, leading=True), "λ", _LAMBDA_TIP)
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
        self.strip = ErrorStrip(store, self.slider)
        tip = keys.hinted(_AUTO_TIP, keys.BEST_LAMBDA)
        self.auto = styled(button("Auto", tip, self._switch_auto), "lit")
        self.auto.setCheckable(True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(theme.GAP)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.strip, 0, 0, 1, 2)
        grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("rows") + theme.TIGHT)
        grid.addWidget(described(heading("λ"), "λ", _LAMBDA_TIP), 1, 0)
        grid.addWidget(self.slider, 1, 1)
        grid.addLayout(row(self.box, self.auto, gap=theme.TIGHT), 1, 2)
        grid.addWidget(self.ticks, 2, 1)
        grid.setColumnStretch(1, 1)
        self._sliding = False
        store.experiment_changed.connect(self._show_value)
        store.frame_changed.connect(self._show_scale)
        self._show_value()

    def choose_best(self) -> None:
        self._store.edit("Choose λ automatically", lam=LambdaRule.AUTO)

    def choose_simplest(self) -> None:
        self._store.edit("Choose λ automatically", lam=LambdaRule.ONE_SE)

    def _switch_auto(self) -> None:
        """Switched off, it keeps the λ that it chose."""
        if self.auto.isChecked():
            self.choose_best()
        else:
            self._store.edit("Set λ", lam=self._lam)

    def _slide(self, position: int) -> None:
        self._sliding = True
        self._store.edit("Move λ", merge=True, lam=self.ticks.scale.value(position / POSITIONS))
        self._sliding = False

    @property
    def _lam(self) -> float:
        lam, frame = self._store.experiment.lam, self._store.frame
        if isinstance(lam, LambdaRule):
            return frame.fit.lam if frame else 0.0
        return lam

    def _show_value(self) -> None:
        self.auto.setChecked(isinstance(self._store.experiment.lam, LambdaRule))
        self.box.show_value(self._lam)
        if not self._sliding:
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(self.ticks.scale.fraction(self._lam) * POSITIONS))

    def _show_scale(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        scale = LambdaScale(*fit.solver.lambda_decades)
        exempting = any(weight == 0 for _, weight in fit.experiment.penalties)
        far_end = "stiffest" if exempting else "flat"
        if rescaled := (scale, far_end) != (self.ticks.scale, self.ticks.far_end):
            self.ticks.scale, self.ticks.far_end = scale, far_end
            self.ticks.update()
        if rescaled or self.auto.isChecked():
            self._show_value()
