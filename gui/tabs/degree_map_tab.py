"""Validation error by degree and λ. A click takes that model."""

from dataclasses import replace
from functools import partial

import numpy as np

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.building import degree_of, first_poly
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.selection.degree_map import DegreeMap, degree_maps
from ridgelab.engine.views.degree_picture import shading
from ridgelab.engine.views.lambda_scale import LambdaScale
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.heat_map import HeatMap
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column
from ridgelab.gui.widgets.view import View

_COLOURS = [theme.faded(theme.HELD_OUT, opacity) for opacity in (1.0, 0.4, 0.04)]


class DegreeMapTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lane = lanes["degree-map"]
        self._asked: Experiment | None = None
        self.map: DegreeMap | None = None

    def build(self) -> None:
        self.chart = HeatMap("Validation error by degree and λ", _COLOURS)
        self.chart.label_axes("λ", "degree")
        self._best = self.chart.dots(theme.SELECTED, hollow=True, size=15)
        self.current = self.chart.dots(theme.MODEL, size=10)
        self.chart.clicked.connect(self._take)
        self.setLayout(column(self.chart))

    def _take(self, x: float, y: float) -> None:
        cell, degree = round(x), round(y)
        if self.map and 0 <= cell < len(self.map.lams) and 1 <= degree <= len(self.map.errors):
            features, lam = self.map.features_at(degree, searched=True), float(self.map.lams[cell])
            self.store.edit("Take model from map", features=features, lam=lam)

    def refresh(self, frame: Frame) -> None:
        experiment = frame.fit.experiment
        position = first_poly(experiment.features)
        degree = 1 if position is None else degree_of(experiment.features[position]) or 1
        if not self._covers(experiment, degree):
            self._asked, self.map = experiment, None
            self._explain("Comparing degrees…")
            work = partial(degree_maps, experiment, frame.fit.solver)
            self._lane.stream(work, partial(self._show_map, frame.fit.solver.loss), self._explain)
        if self.map:
            self.current.set(np.array([self.map.column_of(frame.fit.lam)]), np.array([degree]))

    def _covers(self, experiment: Experiment, degree: int) -> bool:
        """Whether the map already asked for has this model among its cells."""
        asked = self._asked
        if asked is None:
            return False
        same = [asked.features]
        if self.map and degree <= len(self.map.errors):
            same += [self.map.features_at(degree, searched) for searched in (False, True)]
        moved = replace(asked, features=experiment.features, lam=experiment.lam)
        return experiment.features in same and moved == experiment

    def _explain(self, message: str) -> None:
        self.chart.clear()
        self.chart.set_legend([], message)

    def _show_map(self, loss: Loss, degrees: DegreeMap) -> None:
        if not np.isfinite(degrees.errors).any():
            return
        self.map = degrees
        logs, levels = shading(degrees, loss)
        (columns, top), (row, cell) = logs.shape, degrees.best
        self.chart.show_values(logs, (-0.5, columns - 0.5), (0.5, top + 0.5), levels, log=True)
        decades = LambdaScale(*np.log10(degrees.lams[[1, -1]])).ticks(5)
        self.chart.set_ticks("bottom", [(degrees.column_of(lam), short(lam)) for lam in decades])
        self.chart.set_ticks("left", [(d, str(d)) for d in range(1, top + 1, top // 13 + 1)])
        self._best.set(np.array([cell]), np.array([row + 1]))
        name = loss.chief_score
        error = short(loss.shown_error(degrees.errors)[row, cell], 3)
        rank = "best" if degrees.final else "best so far"
        best = f"{rank}: degree {row + 1}, λ {short(degrees.lams[cell])}, {name} {error}"
        self.chart.set_legend(
            [
                Entry(legend.DOT, theme.MODEL, "this model"),
                Entry(legend.RING, theme.SELECTED, best),
            ],
            f"Colour is the {name} on new rows: greener is better. Click a cell to take it.",
        )
        self.redraw()
