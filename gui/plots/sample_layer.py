"""For a generated sample: the true curve, and fits to resamples."""

from functools import partial

from PySide6.QtCore import QObject, Qt

from ridgelab.engine.tables.source import Sample
from ridgelab.engine.views.ranges import NO_LINE
from ridgelab.engine.views.resamples import RESAMPLES, Resamples, Spread
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Overlay, Store


class SampleLayer(QObject):
    def __init__(self, plot: FitPlot, store: Store, lanes: Lanes) -> None:
        super().__init__(plot)
        self._plot, self._store, self._follower = plot, store, Follower(lanes["resamples"])
        self._asked: tuple[object, ...] = ()
        self._resamples: Resamples | None = None
        self.spread: Spread | None = None
        self.truth = plot.line(theme.MUTED, 2.5, Qt.PenStyle.DotLine, layer=8)
        self.curves = plot.line(theme.faded(theme.MODEL, 0.22), 1, layer=4)
        plot.drawn.connect(self._show_truth)
        store.frame_changed.connect(self._resample)
        store.overlays_changed.connect(self._show_truth)
        store.overlays_changed.connect(self._resample)

    def _show_truth(self) -> None:
        drawing, wanted = self._plot.drawing, Overlay.TRUTH in self._store.overlays
        self.truth.set(*(drawing.truth if drawing and wanted else NO_LINE))
        mapped = drawing is not None and drawing.probabilities is not None
        entry = Entry(legend.DOTTED, theme.MUTED, "true boundary" if mapped else "true curve")
        self._plot.set_entries(self.truth, [entry] if self.truth.isVisible() else [])

    def _resample(self) -> None:
        if not (frame := self._store.frame):
            return
        fit, scene = frame.fit, frame.scene
        possible = isinstance(fit.design.table.origin, Sample) and scene.sweep is not None
        wanted = (
            (fit.solver, scene) if possible and Overlay.RESAMPLES in self._store.overlays else ()
        )
        if wanted != self._asked:
            self._asked, self._resamples = wanted, None
            self._follower.cancel()
            self._show_spread(None)
            if wanted:
                self._follower.ask(wanted, partial(Resamples.of, fit.experiment, scene), self._keep)
        elif self._resamples:
            self._follower.ask(wanted, partial(self._resamples.at, fit.lam), self._show_spread)

    def _keep(self, resamples: Resamples) -> None:
        self._resamples = resamples
        self._resample()

    def _show_spread(self, spread: Spread | None) -> None:
        self.spread, entries = spread, []
        self.curves.set(*(spread.curves if spread else NO_LINE))
        if spread:
            bias = "" if spread.squared_bias is None else f", bias² {short(spread.squared_bias, 2)}"
            text = f"{RESAMPLES} resamples: variance {short(spread.variance, 2)}{bias}"
            entries.append(Entry(legend.SOLID, theme.faded(theme.MODEL, 0.4), text))
        self._plot.set_entries(self, entries)
