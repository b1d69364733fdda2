"""The learning curve."""

from functools import partial

from ridgelab.engine.arrays import Floats
from ridgelab.engine.selection.learning import LearningCurve, learning_curve
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.ranges import logarithms, span_of, widened
from ridgelab.gui import theme
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column
from ridgelab.gui.widgets.view import View

_ENTRIES = [
    Entry(legend.SOLID, theme.DATA, "own rows"),
    Entry(legend.SOLID, theme.HELD_OUT, "new rows"),
]
_DECADES_BELOW = 1.5
_ADVICE = "If the gap is still closing, more rows would help. Two high curves need better terms."


class LearningTab(View):
    live = True

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._follower = Follower(lanes["learning"])
        self._solver: Solver | None = None
        self._curve: LearningCurve | None = None

    def build(self) -> None:
        self.chart = Chart("Learning curve")
        self.lines = [self.chart.line(entry.colour, 2.5) for entry in _ENTRIES]
        self.setLayout(column(self.chart))

    def refresh(self, frame: Frame) -> None:
        solver = frame.fit.solver
        if solver is not self._solver:
            self._solver, self._curve = solver, None
            self._explain("Refitting on fewer rows…")
            self._follower.ask(solver, partial(learning_curve, solver), self._prepared)
        elif curve := self._curve:
            work = partial(curve.errors, frame.fit.lam)
            self._follower.ask(solver, work, partial(self._show, solver, curve))

    def _explain(self, message: str) -> None:
        self.chart.plot.hide()
        self.chart.set_legend([], message)

    def _prepared(self, curve: LearningCurve | None) -> None:
        self._curve = curve
        if curve is None:
            self._explain("A learning curve needs at least three folds.")
        self.redraw()

    def _show(self, solver: Solver, curve: LearningCurve, errors: Floats) -> None:
        chart, heights = self.chart, logarithms(solver.loss.shown_error(errors))
        for line, values in zip(self.lines, heights, strict=True):
            line.set(curve.rows, values)
        name = solver.loss.chief_score
        chart.label_axes("rows used to fit", Axis(None, None, True, f"error ({name})"))
        low, high = span_of(*heights)
        # On a few rows the fit is exact, and its error of nearly 0 would flatten all the rest.
        low = max(low, span_of(heights[0][-1:], heights[1])[0] - _DECADES_BELOW)
        chart.set_home(widened(span_of(curve.rows), 0.03), widened((low, high), 0.08))
        chart.set_legend(_ENTRIES, _ADVICE)
        chart.plot.show()
