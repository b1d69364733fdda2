"""For a generated sample: the true curve, and fits to resamples."""

from functools import partial

from PySide6.QtCore import QObject, Qt

from ridgelab.engine.tables.source import Sample
from ridgelab.engine.task import Task
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.ranges import drawable, with_gaps
from ridgelab.engine.views.resamples import RESAMPLES, Resamples, Spread
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Overlay, Store


class SampleLayer(QObject):
    def __init__(self, plot: FitPlot, store: Store, lanes: Lanes) -> None:
        super().__init__(plot)
        self._plot, self._store, self._lane = plot, store, lanes["resamples"]
        self._asked: tuple[object, ...] = ()
        self._resamples: Resamples | None = None
        self.spread: Spread | None = None
        self.truth = plot.line(theme.MUTED, 2, Qt.PenStyle.DotLine, layer=8)
        self.curves = plot.line(theme.faded(theme.MODEL, 0.22), 1, layer=4)
        store.frame_changed.connect(self._show)
        store.overlays_changed.connect(self._show)

    def _show(self) -> None:
        frame, entries = self._store.frame, []
        if not frame:
            return
        scene = frame.scene
        if Overlay.TRUTH in self._store.overlays and scene.truth is not None:
            self.truth.set(scene.section.x, drawable(scene.truth, scene.y_span))
            entries.append(Entry(legend.DOTTED, theme.MUTED, "true curve"))
        else:
            self.truth.hide()
        spread = self.spread = self._spread(frame)
        if spread:
            self.curves.set(*with_gaps(spread.x, spread.curves))
            bias = "" if spread.squared_bias is None else f", bias² {short(spread.squared_bias, 2)}"
            text = f"{RESAMPLES} resamples: variance {short(spread.variance, 2)}{bias}"
            entries.append(Entry(legend.SOLID, theme.faded(theme.MODEL, 0.4), text))
        else:
            self.curves.hide()
        self._plot.set_entries(self, entries)

    def _spread(self, frame: Frame) -> Spread | None:
        fit = frame.fit
        generated = isinstance(fit.design.table.origin, Sample)
        if Overlay.RESAMPLES not in self._store.overlays or not generated:
            self._asked, self._resamples = (), None
            self._lane.cancel()
        elif self._asked != (fit.solver, frame.scene):
            self._asked, self._resamples = (fit.solver, frame.scene), None
            self._lane.run(partial(Resamples.of, fit.experiment, frame.scene), self._prepared)
        return self._resamples.at(fit.lam, Task()) if self._resamples else None

    def _prepared(self, resamples: Resamples) -> None:
        self._resamples = resamples
        self._show()
