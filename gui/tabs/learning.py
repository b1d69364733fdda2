"""The learning curve."""

from functools import partial

from ridgelab.engine.selection.learning import LearningCurve, learning_curve
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.ranges import logarithms, span_of, widened
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column
from ridgelab.gui.widgets.view import View

_ENTRIES = [
    Entry(legend.SOLID, theme.DATA, "training"),
    Entry(legend.SOLID, theme.HELD_OUT, "validation"),
]
_ADVICE = (
    "A gap that is still closing means more rows would help; two high curves need better terms."
)


class LearningTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lane = lanes["learning"]
        self._solver: Solver | None = None
        self._curve: LearningCurve | None = None

    def build(self) -> None:
        self.chart = Chart("Learning curve")
        self.chart.label_axes("training rows", "MSE")
        self.chart.set_log(False, True)
        self.lines = [self.chart.line(entry.colour) for entry in _ENTRIES]
        self.setLayout(column(self.chart, margin=4))

    def refresh(self, frame: Frame) -> None:
        if frame.fit.solver is not self._solver:
            self._solver, self._curve = frame.fit.solver, None
            for line in self.lines:
                line.hide()
            self.chart.set_legend([], "Refitting on fewer rows…")
            self._lane.run(partial(learning_curve, frame.fit.solver), self._prepared)
        elif self._curve:
            errors = logarithms(self._curve.errors(frame.fit.lam, Task()))
            for line, values in zip(self.lines, errors, strict=True):
                line.set(self._curve.rows, values)
            self.chart.set_home(
                widened(span_of(self._curve.rows), 0.02), widened(span_of(*errors), 0.08)
            )

    def _prepared(self, curve: LearningCurve | None) -> None:
        self._curve = curve
        if curve:
            self.chart.set_legend(_ENTRIES, _ADVICE)
        else:
            self.chart.set_legend([], "A learning curve needs at least three folds.")
        self.redraw()
