"""Confidence and prediction bands on the main plot."""

from PySide6.QtCore import QObject

from ridgelab.engine.views.bands import Bands
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.band import Band
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Overlay, Store

_OPACITIES = {Overlay.CONFIDENCE: 0.2, Overlay.PREDICTION: 0.09}


class BandLayer(QObject):
    def __init__(self, plot: FitPlot, store: Store, lanes: Lanes) -> None:
        super().__init__(plot)
        self._plot, self._store, self._lane = plot, store, lanes["bands"]
        self._asked: tuple[object, ...] = ()
        self._bands: Bands | None = None
        self.items: dict[tuple[Overlay, int | None], Band] = {}
        """By kind and level."""
        store.frame_changed.connect(self._show)
        store.overlays_changed.connect(self._show)

    def _prepared(self, bands: Bands) -> None:
        self._bands = bands
        self._show()

    def _show(self) -> None:
        frame, wanted = self._store.frame, self._store.overlays
        if not frame:
            return
        problem, section = frame.fit.solver, frame.scene.section
        outlines = None
        if not wanted.isdisjoint(_OPACITIES):
            if self._asked != (problem, section):
                self._asked, self._bands = (problem, section), None
                self._lane.run(lambda _: Bands.along(section), self._prepared)
            if self._bands:
                outlines = self._bands.outlines(frame.fit.model, frame.scene.y_span)
            elif self._store.dragging:
                return  # The last band is nearly right, and hiding it would flicker.
        shown = set()
        for kind in _OPACITIES:
            lines = outlines.get(kind, ()) if outlines else ()
            for index, edges in enumerate(lines if kind in wanted else ()):
                key = (kind, index if section.levels else None)
                self._item(key).show_edges(section.x[section.inside], edges)
                shown.add(key)
        for key in self.items.keys() - shown:
            self.items[key].item.hide()
        if self._bands or wanted.isdisjoint(_OPACITIES):
            colour = theme.MUTED if section.levels else theme.MODEL
            self._plot.set_entries(
                self,
                [
                    Entry(legend.AREA, theme.faded(colour, 1.5 * opacity), f"95% {kind}")
                    for kind, opacity in _OPACITIES.items()
                    if kind in wanted and outlines
                ],
            )

    def _item(self, key: tuple[Overlay, int | None]) -> Band:
        if key not in self.items:
            kind, level = key
            colour = theme.MODEL if level is None else theme.series(level)
            self.items[key] = Band(self._plot, theme.faded(colour, _OPACITIES[kind]))
        return self.items[key]
