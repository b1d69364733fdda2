"""Coefficient paths, with a λ line that can be dragged."""

import numpy as np

from ridgelab.engine.features.printing import label
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.paths import Paths, coefficient_paths
from ridgelab.engine.wording import short, shortened, theta_name
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column, row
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
        self.lines = [chart.line(colour, 2) for colour in theme.SERIES[:-1]]
        self._others = chart.line(theme.faded(theme.MUTED, 0.5), 1, layer=5)
        self.marker = chart.marker(self._drag)
        self.marker.sigPositionChangeFinished.connect(self._drop)
        self.freedom = Readout("Effective degrees of freedom", lines=2, muted=True)
        self.entries = chart.dots(theme.MUTED, hollow=True, layer=11, size=7)
        foot = row(self.freedom)
        foot.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        self.setLayout(column(chart, foot, gap=0))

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
            f"At this λ the model uses {now} of its {most} θ in effect: its degrees of freedom. "
            "Drag the line to move λ."
        )

    def _show_paths(self, paths: Paths) -> None:
        assert self._solver is not None
        self.paths, terms, entries = paths, self._solver.design.terms, []
        labels = {number: label(terms[number - 1].uncentred) for number in paths.named}
        for line in self.lines:
            line.hide()
        for index, (number, heights) in enumerate(paths.named.items()):
            self.lines[index].set(paths.x, heights)
            name = f"{theta_name(number)} {shortened(labels[number], 22, labels.values())}"
            entries.append(Entry(legend.SOLID, theme.series(index), name))
        self._others.set(*paths.others)
        if len(terms) > len(entries):
            entries.append(Entry(legend.SOLID, theme.MUTED, "others"))
        places = np.array(list(paths.entries.values()))
        self.entries.set(places, np.zeros(len(places)))
        if paths.entries:
            entries.append(Entry(legend.RING, theme.MUTED, "where a term enters"))
        self.chart.set_legend(entries)
        self.chart.set_ticks(
            "bottom", [(paths.scale.fraction(t), short(t)) for t in paths.scale.ticks(6)]
        )
        self.chart.set_ticks("left", paths.y_ticks)
        self.chart.set_home((-0.01, 1.01), paths.y_span)
        self.redraw()
