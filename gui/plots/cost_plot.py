"""J against step, with earlier runs behind the current one."""

from collections.abc import Sequence

from ridgelab.engine.solvers.history import History
from ridgelab.engine.views.costs import cost_trace
from ridgelab.engine.views.ranges import span_of, widened
from ridgelab.gui import theme
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry

MOST_EARLIER_RUNS = 3
_EARLIER_COLOURS = (theme.DATA, theme.PINNED, theme.MUTED)


class CostPlot(Chart):
    def __init__(self) -> None:
        super().__init__("J against step")
        self.label_axes("step", "J")
        self.current = self.line(theme.MODEL)
        self.earlier = [self.line(colour, 1.5, layer=8) for colour in _EARLIER_COLOURS]
        self._here = self.dots(theme.MODEL, layer=12)

    def show_runs(
        self, runs: Sequence[tuple[str, History]], step: int, log_steps: bool, log_cost: bool
    ) -> None:
        """The first run is the current one, which stands at `step`."""
        traces = [cost_trace(run.steps, run.costs, log_steps, log_cost) for _, run in runs]
        lines = [self.current, *self.earlier]
        for line, (x, y) in zip(lines, traces, strict=False):
            line.set(x, y)
        for line in lines[len(traces) :]:
            line.hide()
        so_far = runs[0][1].until(step)
        x, y = cost_trace(so_far.steps, so_far.costs, log_steps, log_cost)
        self._here.setData(x=x[-1:], y=y[-1:])
        self.set_log(log_steps, log_cost)
        x_span, y_span = (span_of(*(trace[axis] for trace in traces)) for axis in range(2))
        self.set_home(widened(x_span, 0.02), widened(y_span, 0.08))
        named = zip(runs, (theme.MODEL, *_EARLIER_COLOURS), strict=False)
        self.set_legend([Entry(legend.SOLID, colour, name) for (name, _), colour in named])
