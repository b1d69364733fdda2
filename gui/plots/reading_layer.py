"""Solve's answer on the main plot."""

from PySide6.QtCore import QObject, Qt

from ridgelab.engine.views.reading_marks import reading_marks
from ridgelab.gui import theme
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store


class ReadingLayer(QObject):
    def __init__(self, plot: FitPlot, store: Store) -> None:
        super().__init__(plot)
        self._plot, self._store = plot, store
        self.guides = plot.line(theme.HELD_OUT, 1.5, Qt.PenStyle.DashLine, layer=11)
        self.ends = plot.line(theme.faded(theme.HELD_OUT, 0.5), 1, layer=4)
        self._interval = plot.band(theme.faded(theme.HELD_OUT, 0.15))
        plot.drawn.connect(self._show)
        store.reading_changed.connect(self._show)

    def _show(self) -> None:
        solved, drawing, entries = self._store.reading, self._plot.drawing, []
        marks = reading_marks(solved, drawing.canvas) if solved and drawing else None
        if marks:
            self.guides.set(*marks.guides)
            self.ends.set(*marks.ends)
            self._interval.set(marks.x, marks.edges, slice(0, len(marks.x)))
            text = "the reading, and its 95% interval" if len(marks.x) else "the reading"
            entries.append(Entry(legend.DASHED, theme.HELD_OUT, text))
        else:
            for mark in (self.guides, self.ends, self._interval):
                mark.hide()
        self._plot.set_entries(self, entries)
