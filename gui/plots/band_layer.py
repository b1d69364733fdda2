"""Confidence and prediction bands on the main plot."""

from PySide6.QtCore import QObject

from ridgelab.engine.views.canvas import Drawing
from ridgelab.gui import theme
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.curves import Band
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Overlay, Store

_LOOKS = {
    Overlay.CONFIDENCE: (0.17, "where the true curve lies (95%)"),
    Overlay.PREDICTION: (0.08, "where new points fall (95%)"),
}


class BandLayer(QObject):
    def __init__(self, plot: FitPlot, store: Store) -> None:
        super().__init__(plot)
        self._plot, self._store = plot, store
        self._drawn: Drawing | None = None
        self.items: dict[tuple[Overlay, int], Band] = {}
        """By kind and line."""
        plot.drawn.connect(self._show)
        store.overlays_changed.connect(self._show_again)

    def _show_again(self) -> None:
        if self._plot.drawing:
            self._show(self._plot.drawing)

    def _show(self, drawing: Drawing) -> None:
        scene, before = drawing.canvas.scene, self._drawn
        if drawing.bands is None and before and scene.has_axes_of(before.canvas.scene):
            return  # The new band is a moment away, and hiding the last would flicker.
        self._drawn, shown, entries = drawing, set(), []
        for kind, (opacity, meaning) in _LOOKS.items():
            lines = (drawing.bands or {}).get(kind, []) if kind in self._store.overlays else []
            for index, edges in enumerate(lines):
                if (kind, index) not in self.items:
                    self.items[kind, index] = self._plot.band(theme.paper())
                colour = theme.series(index) if scene.by_level else theme.MODEL
                self.items[kind, index].set_colour(theme.faded(colour, opacity))
                self.items[kind, index].set(*edges)
                shown.add((kind, index))
            if lines:
                colour = theme.MUTED if scene.by_level else theme.MODEL
                entries.append(Entry(legend.AREA, theme.faded(colour, 2 * opacity), meaning))
        for key in self.items.keys() - shown:
            self.items[key].hide()
        self._plot.set_entries(self, entries)
