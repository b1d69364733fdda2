"""One small curve for each input, through a point that can be dragged."""

from functools import partial

from PySide6.QtCore import Qt

from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.profile import Profile, Trace, profile
from ridgelab.engine.views.ranges import Span
from ridgelab.engine.views.section import describe_value
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.band import Band
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry, Legend
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, button, column, row
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.view import View

_PAGE = 4
_ENTRIES = [
    Entry(legend.SOLID, theme.MODEL, "model"),
    Entry(legend.DASHED, theme.MODEL, "extrapolated"),
    Entry(legend.AREA, theme.faded(theme.MODEL, 0.3), "95% confidence"),
]


class InputCurve(Chart):
    def __init__(self, number: int, tab: "ProfilerTab") -> None:
        super().__init__(f"Profile {number}", legend=False)
        self.name = ""
        self._solid, self._whole = (
            self.line(theme.MODEL),
            self.line(theme.MODEL, 1, Qt.PenStyle.DashLine),
        )
        self._band = Band(self, theme.faded(theme.MODEL, 0.2))
        self.value = self.marker(lambda value: tab.choose(self.name, value))
        self.value.setPen(theme.MUTED, width=2)
        self.box.setMouseEnabled(False, False)

    def show_trace(self, trace: Trace, value: str, target: str, y_span: Span) -> None:
        section = trace.section
        self.name = section.axis.label
        self.label_axes(f"{self.name} = {value}", target, section.axis.column)
        self.set_home(trace.x_span, y_span)
        self._solid.set(section.x[section.inside], trace.y[section.inside])
        self._whole.set(section.x, trace.y)
        self._band.show_edges(section.x[section.inside], trace.band)
        self.value.setBounds(trace.x_span)
        if not self.value.moving:
            self.value.setValue(trace.value)


class ProfilerTab(View):
    live = True

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lane = lanes["profiler"]
        self._chosen: dict[str, float] = {}
        self._table: Table | None = None

    def build(self) -> None:
        self.curves: list[InputCurve] = []
        self.summary = Readout("Prediction")
        self.page = Chooser("Inputs shown", "Which inputs to show", lambda _: self.redraw())
        self.page.setMaximumWidth(160)
        self._charts = row()
        key = Legend()
        key.set_entries(_ENTRIES, "Drag a grey line to change that input.")
        typical = button("Typical values", "Put every input back at its median", self._reset)
        top = row(key, self.page, typical)
        top.setStretch(0, 1)
        layout = column(top, self._charts, self.summary, margin=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def choose(self, name: str, value: float) -> None:
        self._chosen = self._chosen | {name: value}
        self.invalidate() if self._lane.busy_since else self.redraw()

    def _reset(self) -> None:
        self._chosen = {}
        self.redraw()

    def refresh(self, frame: Frame) -> None:
        fit, inputs = frame.fit, frame.fit.design.inputs
        if self._table and self._table.origin != fit.design.table.origin:
            self._chosen = {}
        self._table = fit.design.table
        starts = range(0, len(inputs), _PAGE)
        self.page.offer([(", ".join(inputs[start : start + _PAGE]), start) for start in starts])
        self.page.setVisible(len(starts) > 1)
        names, chosen = inputs[self.page.value or 0 :][:_PAGE], self._chosen
        self._lane.run(lambda _: profile(fit, names, chosen), partial(self._show, frame))

    def _show(self, frame: Frame, result: Profile) -> None:
        for number in range(len(self.curves), len(result.traces)):
            self.curves.append(InputCurve(number + 1, self))
            self._charts.addWidget(self.curves[-1])
        for index, curve in enumerate(self.curves):
            curve.setVisible(index < len(result.traces))
        for curve, trace in zip(self.curves, result.traces, strict=False):
            value = describe_value(frame.fit.design, trace.section.axis.label, trace.value)
            curve.show_trace(trace, value, frame.scene.y_axis.label, result.y_span)
        self.summary.set_text(result.summary)
