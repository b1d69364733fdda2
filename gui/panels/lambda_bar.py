"""The λ slider, its scale and a box for an exact value."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from engine.views.lambda_scale import POSITIONS, LambdaScale
from engine.wording import short
from gui.store import Store
from gui.widgets.controls import described, heading, row
from gui.widgets.number_box import NumberBox
from gui.widgets.slider import Slider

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
            for lam in self.scale.ticks(int(length // metrics.horizontalAdvance("1,000,000  "))):
                text = short(lam)
                width = metrics.horizontalAdvance(text)
                left = start + self.scale.fraction(lam) * length - width / 2
                painter.drawText(round(min(left, self.width() - width)), metrics.ascent(), text)


class LambdaBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.slider = described(Slider(POSITIONS), "λ", _LAMBDA_TIP)
        self.slider.setObjectName("lambdaSlider")
        self.slider.setSingleStep(POSITIONS // 100)
        self.slider.setPageStep(POSITIONS // 10)
        self.slider.setMinimumHeight(24)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(partial(store.set_dragging, True))
        self.slider.sliderReleased.connect(partial(store.set_dragging, False))
        self.ticks = Ticks(self.slider)
        self.box = NumberBox(
            "λ", "Type an exact λ", lambda lam: store.edit("Set λ", lam=lam), store.failed.emit
        )
        self.box.setMaximumWidth(90)
        self.controls = row(heading("λ"), self.box)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(0)
        self.grid.addWidget(self.slider, 1, 0)
        self.grid.addWidget(self.ticks, 2, 0)
        self.grid.addLayout(self.controls, 1, 1, 2, 1, Qt.AlignmentFlag.AlignTop)
        self.grid.setColumnStretch(0, 1)
        self._sliding = False
        store.experiment_changed.connect(self._show_value)
        store.frame_changed.connect(self._show_scale)
        self._show_value()

    def _slide(self, position: int) -> None:
        self._sliding = True
        self._store.edit("Move λ", merge=True, lam=self.ticks.scale.value(position / POSITIONS))
        self._sliding = False

    def _show_value(self) -> None:
        lam = self._store.experiment.lam
        self.box.show_value(lam)
        if not self._sliding:
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(self.ticks.scale.fraction(lam) * POSITIONS))

    def _show_scale(self) -> None:
        assert self._store.frame is not None
        scale = LambdaScale(*self._store.frame.fit.problem.lambda_decades())
        if scale != self.ticks.scale:
            self.ticks.scale = scale
            self.ticks.update()
            self._show_value()
