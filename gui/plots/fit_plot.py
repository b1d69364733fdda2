"""The main plot: the rows, and the model at descent's θ."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor

from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.views.canvas import Canvas, Drawing, canvas_for
from ridgelab.engine.views.live_fit import Sketch
from ridgelab.engine.views.ranges import NO_LINE
from ridgelab.engine.views.scene import PlotKind, Scene
from ridgelab.gui import theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.follower import Follower
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.plots.probability_map import ProbabilityMap
from ridgelab.gui.plots.row_layer import RowLayer
from ridgelab.gui.store import Store

_LULL_MS = 250
_DIVERGED = Entry(legend.SOLID, theme.BAD, "Diverged: each step lands further from the data", True)


class ModelCurve:
    """One line of the model: solid over the data, dashed beyond it, and its minimum's ghost."""

    def __init__(self, chart: Chart) -> None:
        self.solid = chart.line(theme.MODEL, 2.5)
        self.beyond = chart.line(theme.MODEL, 1.5, Qt.PenStyle.DashLine)
        self.ghost = chart.line(theme.MUTED, 1, layer=9)

    def show_line(self, drawing: Drawing, index: int, colour: str | QColor) -> None:
        parts = drawing.lines, drawing.beyond, drawing.ghosts
        for line, part in zip((self.solid, self.beyond, self.ghost), parts, strict=True):
            line.set(*(part[index] if index < len(part) else NO_LINE))
        self.solid.set_colour(colour)
        self.beyond.set_colour(colour)


class FitPlot(Chart):
    drawn = Signal(Drawing)

    def __init__(self, store: Store, lanes: Lanes, controller: Controller) -> None:
        super().__init__("Data and curve")
        self.setObjectName("fitPlot")
        self._store, self._controller = store, controller
        self.drawing: Drawing | None = None
        self._in_view: Canvas | None = None
        self._redrawing = Follower(lanes["drawing"])
        self.rows = RowLayer(self, lanes)
        self.map = ProbabilityMap(self)
        self.curves = [ModelCurve(self)]
        self.trail = self.line(theme.faded(theme.BAD, 0.55), 1, layer=9)
        self._diagonal = self.line(theme.MODEL, 2)
        self._entries: dict[object, list[Entry]] = {self: []}
        self._lull = QTimer(self, singleShot=True)
        self._lull.timeout.connect(self._draw_in_full)
        store.frame_changed.connect(self._show_frame)
        controller.sketched.connect(self._show_sketch)
        self.range_changed.connect(self._follow_view)
        self.restyled.connect(self._recolour)

    def _recolour(self) -> None:
        if self.drawing:
            self._show(self.drawing)

    def set_entries(self, layer: object, entries: list[Entry]) -> None:
        """The legend entries of something that draws here."""
        if entries != self._entries.get(layer, []):
            self._entries[layer] = entries
            self._update_legend()

    def _update_legend(self) -> None:
        if self._in_view:
            entries = [entry for entries in self._entries.values() for entry in entries]
            self.set_legend(entries, self._in_view.scene.caption)

    def _show_frame(self) -> None:
        assert self._store.frame is not None
        drawing = self._store.frame.drawing
        scene = drawing.canvas.scene
        if self._in_view is None or scene is not self._in_view.scene:
            self._in_view = drawing.canvas
            self.label_axes(scene.x_axis, scene.y_axis)
            self.set_home(*scene.home, go=False)
            self.look_at(drawing.canvas.viewport)
            self._update_legend()
        self._redrawing.cancel()
        at_launch = self.drawing is None
        self._show(drawing)
        self._plan_the_rest(drawing, at_launch)

    def _show_sketch(self, sketch: Sketch) -> None:
        self._lull.stop()
        self._redrawing.cancel()
        self._show(sketch.drawing)

    def _plan_the_rest(self, drawing: Drawing, at_launch: bool) -> None:
        self._lull.stop()
        # The first band imports SciPy, which would hold up the first curve.
        if drawing.sampled or at_launch:
            self._lull.start(_LULL_MS)
        elif drawing.bands is None or drawing.canvas is not self._in_view:
            self._lull.start(0)

    def _follow_view(self) -> None:
        frame, before = self._store.frame, self._in_view
        if frame and before and before.scene is frame.scene and before.viewport != self.spans:
            self._in_view = canvas_for(before.scene, self.spans)
            self._controller.draw_on(self._in_view)
            self._draw_in_full()

    def _draw_in_full(self) -> None:
        assert self._store.frame is not None and self._in_view is not None
        fit = self._store.frame.fit
        self._redrawing.ask(fit, partial(self._in_view.draw, fit), self._show)

    def _show(self, drawing: Drawing) -> None:
        assert self._store.frame is not None
        before, self.drawing, scene = self.drawing, drawing, drawing.canvas.scene
        diverged = self._store.frame.fit.run.status is Status.DIVERGED
        self.rows.show_points(
            scene, drawing.points, before is not None and scene.has_axes_of(before.canvas.scene)
        )
        self.map.show_probabilities(drawing.probabilities, drawing.canvas.viewport)
        self.curves += [ModelCurve(self) for _ in drawing.lines[len(self.curves) :]]
        for index, curve in enumerate(self.curves):
            curve.show_line(drawing, index, theme.BAD if diverged else _colour(scene, index))
        self.trail.set(*drawing.trail)
        self._diagonal.set(*drawing.canvas.diagonal)
        model = [_DIVERGED] if diverged else _model_entries(drawing)
        self.set_entries(self, [*model, *self.rows.entries])
        self.drawn.emit(drawing)


def _colour(scene: Scene, index: int) -> str | QColor:
    if scene.kind is PlotKind.CLASS_MAP:
        return theme.ink()
    return theme.series(index) if scene.by_level else theme.MODEL


def _model_entries(drawing: Drawing) -> list[Entry]:
    scene, entries = drawing.canvas.scene, []
    if scene.kind is PlotKind.CLASS_MAP:
        entries.append(Entry(legend.SOLID, theme.ink(), "decision boundary"))
    elif len(drawing.canvas.diagonal[0]):
        entries.append(Entry(legend.SOLID, theme.MODEL, drawing.canvas.diagonal_name))
    elif scene.by_level:
        names = enumerate(scene.group_names)
        entries += [Entry(legend.SOLID, theme.series(index), name) for index, name in names]
    if drawing.ghosts:
        entries.append(Entry(legend.SOLID, theme.MUTED, "where descent is heading"))
    return entries
