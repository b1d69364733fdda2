"""J against step, with earlier runs behind the current one."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt

from ridgelab.engine.solvers.history import History
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.costs import cost_trace
from ridgelab.engine.views.ranges import span_of, widened
from ridgelab.gui import theme
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry

_COLOURS = (theme.MODEL, theme.DATA, theme.PINNED, theme.MUTED)


class CostPlot(Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.lines = [self.line(colour, 2, layer=10 - at) for at, colour in enumerate(_COLOURS)]
        self.least = self.line(theme.HELD_OUT, 1, Qt.PenStyle.DashLine, layer=2)
        self._here = self.dots(theme.MODEL, layer=12)

    def show_runs(
        self,
        runs: Sequence[tuple[str, History]],
        step: int,
        least: float,
        log_steps: bool,
        log_cost: bool,
    ) -> None:
        """The first run is the current one, which stands at `step` and heads for the `least` J."""
        traces = [cost_trace(run.steps, run.costs, log_steps, log_cost) for _, run in runs]
        for line, (x, y) in zip(self.lines, traces, strict=False):
            line.set(x, y)
        for line in self.lines[len(traces) :]:
            line.hide()
        so_far = runs[0][1].until(step)
        x, y = cost_trace(so_far.steps, so_far.costs, log_steps, log_cost)
        self._here.set(x[-1:], y[-1:])
        x_span, y_span = (span_of(*(trace[axis] for trace in traces)) for axis in range(2))
        if not log_steps:  # Or a run of one step would have ticks at fractions of a step.
            x_span = 0, max(x_span[1], 5)
        # An exact fit's least J is rounding error, which would stretch a log axis out of use.
        floor = max(least, 1e-12 * float(runs[0][1].costs.min())) if log_cost else least
        heights = cost_trace(np.zeros(2, np.intp), np.full(2, floor), False, log_cost)[1]
        self.least.set(np.array(widened(x_span, 0.03)), heights)
        y_span = span_of(np.array(y_span), heights)
        self.label_axes(Axis(None, None, log_steps, "step"), Axis(None, None, log_cost, "cost J"))
        self.set_home(widened(x_span, 0.03), widened(y_span, 0.08))
        named = zip(runs, _COLOURS, strict=False)
        entries = [Entry(legend.SOLID, colour, name) for (name, _), colour in named]
        self.set_legend([*entries, Entry(legend.DASHED, theme.HELD_OUT, "least J")])
