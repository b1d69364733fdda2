"""Rings around the rows that a robust loss has down-weighted."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from ridgelab.engine.views.canvas import Drawing
from ridgelab.engine.views.robust_marks import RobustMarks, is_robust, robust_marks
from ridgelab.gui import theme
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store

_LULL_MS = 150
_ENTRIES = [
    Entry(legend.RING, theme.CAUTION, "down-weighted"),
    Entry(legend.RING, theme.BAD, "to under half"),
]


class RobustLayer(QObject):
    def __init__(self, plot: FitPlot, store: Store, lanes: Lanes) -> None:
        super().__init__(plot)
        self._plot, self._store, self._follower = plot, store, Follower(lanes["robust"])
        self.rings = [plot.dots(entry.colour, hollow=True, layer=6) for entry in _ENTRIES]
        self._scene: object = None
        self._marked: tuple[object, ...] = ()
        self._lull = QTimer(self, singleShot=True)
        self._lull.timeout.connect(self._work)
        plot.drawn.connect(self._follow)

    def _follow(self, drawing: Drawing) -> None:
        assert self._store.frame is not None
        fit, scene = self._store.frame.fit, drawing.canvas.scene
        if self._marked == (fit, drawing.points):
            return
        self._marked, robust = (fit, drawing.points), is_robust(fit)
        if scene is not self._scene or not robust:
            self._scene = scene
            for rings in self.rings:
                rings.hide()
        self._plot.set_entries(self, _ENTRIES if robust else [])
        if robust:
            self._lull.start(_LULL_MS if drawing.points.fitted.dense else 0)
        else:
            self._lull.stop()
            self._follower.cancel()

    def _work(self) -> None:
        frame, drawing = self._store.frame, self._plot.drawing
        if frame and drawing:
            work = partial(robust_marks, frame.fit, drawing.points.fitted)
            self._follower.ask(
                (frame.scene, frame.fit.solver), work, partial(self._show, frame.scene)
            )

    def _show(self, scene: object, marks: RobustMarks) -> None:
        if scene is self._scene:
            for rings, cloud in zip(self.rings, marks, strict=True):
                rings.size = self._plot.rows.fitted.dots.size + 5
                rings.set(cloud.x, cloud.y)
