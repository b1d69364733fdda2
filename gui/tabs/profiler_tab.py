"""One small curve for each input, through a point that can be dragged."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout

from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.profiler import InputEffect, Profiles, profiles
from ridgelab.engine.views.ranges import Span
from ridgelab.engine.views.scene import target_axis
from ridgelab.engine.views.section import describe_value
from ridgelab.engine.views.survivors import leading_inputs
from ridgelab.gui import theme
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, button, column, muted_label, row
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.view import View

_PAGE = 3


class InputCurve(Chart):
    def __init__(self, number: int, tab: "ProfilerTab") -> None:
        super().__init__(f"Profile {number}", legend=False)
        self.name = ""
        self._solid, self._whole = (
            self.line(theme.MODEL),
            self.line(theme.MODEL, 1, Qt.PenStyle.DashLine),
        )
        self._band = self.band(theme.faded(theme.MODEL, 0.17))
        self.value = self.marker(lambda value: tab.choose(self.name, value))
        self.value.setPen(theme.MUTED, width=2)
        self.box.setMouseEnabled(False, False)

    def show_effect(self, effect: InputEffect, value: str, target: Axis, y_span: Span) -> None:
        section, self.name = effect.section, effect.axis.label
        self.label_axes(replace(effect.axis, title=f"{self.name} = {value}"), target)
        self.set_home(effect.x_span, y_span)
        self._solid.set(section.x[section.inside], effect.y[section.inside])
        self._whole.set(section.x, effect.y)
        if effect.band is None:
            self._band.hide()
        else:
            self._band.set(section.x, effect.band, section.inside)
        self.value.setBounds(effect.x_span)
        if not self.value.moving:
            self.value.setValue(effect.value)


class ProfilerTab(View):
    live = True

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._follower = Follower(lanes["profiler"])
        self._chosen: dict[str, float] = {}
        self._table: Table | None = None
        self._solver: Solver | None = None
        self._inputs: list[str] = []
        self._arranged = (0, 0)

    def build(self) -> None:
        self.curves: list[InputCurve] = []
        self.summary = Readout("Prediction", lines=3)
        self.page = Chooser("Inputs shown", "Which inputs to show", lambda _: self.redraw())
        self._charts = QGridLayout()
        self._charts.setSpacing(0)
        typical = button("Typical values", "Put every input back at its median", self._reset)
        hint = muted_label("Drag a grey line to change that input.", wrap=True)
        layout = column(row(hint, typical), self.page, self._charts, self.summary, margin=theme.GAP)
        layout.setStretchFactor(self._charts, 1)
        self.setLayout(layout)

    def choose(self, name: str, value: float) -> None:
        self._chosen = self._chosen | {name: value}
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def _reset(self) -> None:
        self._chosen = {}
        self.redraw()

    def refresh(self, frame: Frame) -> None:
        fit = frame.fit
        if fit.solver is not self._solver:  # The curves keep their places while λ moves.
            self._solver, self._inputs = fit.solver, leading_inputs(fit)
        inputs = self._inputs
        if self._table and self._table.origin != fit.design.table.origin:
            self._chosen = {}
        self._table = fit.design.table
        starts = range(0, len(inputs), _PAGE)
        self.page.offer([(", ".join(inputs[start : start + _PAGE]), start) for start in starts])
        self.page.setVisible(len(starts) > 1)
        names, chosen = inputs[self.page.value or 0 :][:_PAGE], self._chosen
        self._follower.ask(
            fit.solver, partial(profiles, fit, names, chosen), partial(self._show, frame)
        )

    def _show(self, frame: Frame, result: Profiles) -> None:
        count, scene = len(result.effects), frame.scene
        self.curves += [InputCurve(number + 1, self) for number in range(len(self.curves), count)]
        across = _PAGE if self.width() > 1.3 * self.height() else 1
        if self._arranged != (count, across):
            self._arranged = (count, across)
            for index, curve in enumerate(self.curves):
                self._charts.removeWidget(curve)
                if index < count:
                    self._charts.addWidget(curve, *divmod(index, across))
                curve.setVisible(index < count)
        target = target_axis(scene.design, log=False)
        for curve, effect in zip(self.curves, result.effects, strict=False):
            value = describe_value(scene.design, effect.axis.label, effect.value)
            curve.show_effect(effect, value, target, result.y_span)
        self.summary.set_text(result.summary)
