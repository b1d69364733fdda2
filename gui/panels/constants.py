"""The model's fitted constants, with their errors. Each can be typed, dragged or held."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from ridgelab.engine.model.constant import ConstantEstimate
from ridgelab.engine.views.constant_scale import dragged_value, error_text, reach_of, shown_value
from ridgelab.engine.wording import clipped
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import check_box, column, described, heading, holder, row
from ridgelab.gui.widgets.number_box import NumberBox
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.slider import Slider

_MIDDLE = 100
_MOST_IN_SIGHT = 3


class ConstantRow(QWidget):
    """The slider is centred on the value, and goes back to its middle after each drag."""

    def __init__(self, store: Store, estimate: ConstantEstimate) -> None:
        super().__init__()
        self._store, self._estimate, name = store, estimate, estimate.name
        self._centre, self._reach = estimate.value, reach_of(estimate)
        self.box = NumberBox(
            f"?{name}",
            "Type a value to hold it at, or empty the box to fit it",
            self._hold_at,
            store.failed.emit,
            partial(self._hold_at, None),
        )
        self.error = Readout(f"Standard error of ?{name}", muted=True)
        self.slider = described(
            Slider(2 * _MIDDLE), f"Drag ?{name}", "Drag it, and watch the curve"
        )
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(partial(store.set_dragging, True))
        self.slider.sliderReleased.connect(self._release)
        self.hold = check_box(
            "hold",
            "Keep it at this value instead of fitting it",
            lambda held: self._hold_at(self._estimate.value if held else None),
        )
        title = heading(f"?{clipped(name, 9)}")
        title.setMinimumWidth(title.fontMetrics().horizontalAdvance("?centre2"))
        top = row(title, self.box, self.error)
        self.setLayout(column(top, row(self.slider, self.hold), gap=2))
        self.show_estimate(estimate)

    def show_estimate(self, estimate: ConstantEstimate) -> None:
        self._estimate = estimate
        self.box.show_value(shown_value(estimate))
        self.error.set_text(error_text(estimate), "± is one standard error")
        self.hold.setChecked(estimate.held)
        if not estimate.held:
            self._reach = reach_of(estimate)
        if not self.slider.isSliderDown():
            self._recentre(estimate.value)

    def _recentre(self, value: float) -> None:
        self._centre = value
        with QSignalBlocker(self.slider):
            self.slider.setValue(_MIDDLE)

    def _slide(self, position: int) -> None:
        self._hold_at(dragged_value(self._centre, self._reach, position / _MIDDLE - 1), merge=True)

    def _release(self) -> None:
        self._store.set_dragging(False)
        self._recentre(dict(self._store.experiment.held).get(self._estimate.name, self._centre))

    def _hold_at(self, value: float | None, merge: bool = False) -> None:
        held, name = dict(self._store.experiment.held), self._estimate.name
        if value is None:
            held.pop(name, None)
        else:
            held[name] = value
        label = f"Fit ?{name}" if value is None else f"Hold ?{name}"
        self._store.edit(label, merge=merge, held=tuple(held.items()))


class ConstantsPanel(QScrollArea):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(widgetResizable=True)
        self._store, self._lane = store, lanes["constants"]
        self.rows: dict[str, ConstantRow] = {}
        self.setAccessibleName("Fitted constants")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()
        self._soon = QTimer(self, singleShot=True, interval=50)
        self._soon.timeout.connect(self._ask)
        store.frame_changed.connect(self._frame_changed)

    def _frame_changed(self) -> None:
        assert self._store.frame is not None
        if self._store.frame.fit.design.constants:
            if not self._soon.isActive():
                self._soon.start()
        elif self.rows or self._lane.busy_since:
            self._lane.cancel()
            self._show(())

    def _ask(self) -> None:
        if frame := self._store.frame:
            self._lane.run(lambda _: frame.fit.model.constants, self._show)

    def _show(self, estimates: tuple[ConstantEstimate, ...]) -> None:
        if [estimate.name for estimate in estimates] != list(self.rows):
            self.rows = {each.name: ConstantRow(self._store, each) for each in estimates}
            self.setWidget(holder(column(*self.rows.values(), None, gap=theme.TIGHT)))
            heights = [each.sizeHint().height() + theme.TIGHT for each in self.rows.values()]
            self.setMaximumHeight(sum(heights[:_MOST_IN_SIGHT]))
            self.setMinimumHeight(sum(heights[:1]))
            self.setVisible(bool(estimates))
        for estimate in estimates:
            self.rows[estimate.name].show_estimate(estimate)
