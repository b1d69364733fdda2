"""Coefficient paths, with a λ line that can be dragged."""

from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.paths import Paths, coefficient_paths
from ridgelab.engine.wording import short, theta_name
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.view import View


class PathsTab(View):
    live = True

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lane = lanes["paths"]
        self._solver: Solver | None = None
        self.paths: Paths | None = None

    def build(self) -> None:
        self.chart = chart = Chart("Coefficient paths")
        chart.label_axes("λ", "θ")
        self.lines = [chart.line(colour, 1.5) for colour in theme.SERIES[:-1]]
        self._others = chart.line(theme.faded(theme.MUTED, 0.5), 1, layer=5)
        self.marker = chart.marker(self._drag)
        self.marker.sigPositionChangeFinished.connect(self._drop)
        self.freedom = Readout("Effective degrees of freedom")
        self.setLayout(column(chart, self.freedom, margin=4))

    def _drag(self, fraction: float) -> None:
        if self.marker.moving and not self.store.dragging:
            self.store.set_dragging(True)
        if self.paths:
            self.store.edit("Move λ", merge=True, lam=self.paths.scale.value(fraction))

    def _drop(self) -> None:
        self.store.set_dragging(False)

    def refresh(self, frame: Frame) -> None:
        solver, lam = frame.fit.solver, frame.fit.lam
        if solver is not self._solver:
            self._solver, self.paths = solver, None
            self._lane.run(lambda task: coefficient_paths(solver, task), self._show_paths)
        if self.paths and not self.marker.moving:
            self.marker.setValue(self.paths.scale.fraction(lam))
        now, most = short(frame.fit.degrees_of_freedom, 3), len(frame.fit.theta)
        self.freedom.set_text(
            f"Effective degrees of freedom: {now} of {most}. Drag the line to move λ."
        )

    def _show_paths(self, paths: Paths) -> None:
        assert self._solver is not None
        self.paths, terms, entries = paths, self._solver.design.terms, []
        for line in self.lines:
            line.hide()
        for index, (number, heights) in enumerate(paths.named.items()):
            self.lines[index].set(paths.x, heights)
            name = f"{theta_name(number)} {terms[number - 1].label}"
            entries.append(Entry(legend.SOLID, theme.series(index), name))
        self._others.set(*paths.others)
        entries += [Entry(legend.SOLID, theme.MUTED, "others")] * (len(terms) > len(entries))
        self.chart.set_legend(entries)
        self.chart.set_ticks(
            "bottom", [(paths.scale.fraction(t), short(t)) for t in paths.scale.ticks(9)]
        )
        self.chart.set_ticks("left", paths.y_ticks)
        self.chart.set_home((-0.01, 1.01), paths.y_span)
        self.redraw()
