"""The main plot: the rows, and the curve at descent's θ."""

from PySide6.QtCore import Qt

from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.scene import Scene
from ridgelab.engine.views.section import describe_value
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.cloud_layer import CloudLayer
from ridgelab.gui.plots.curves import Line
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store


class Trace:
    """One line of the model: solid over the data, dashed beyond it, and its minimum's ghost."""

    def __init__(self, chart: Chart, colour: str) -> None:
        self.solid = chart.line(colour, 2.5)
        self.beyond = [chart.line(colour, 1.5, Qt.PenStyle.DashLine) for _ in range(2)]
        self.ghost = chart.line(theme.faded(colour, 0.3), 2.5, layer=9)

    @property
    def lines(self) -> list[Line]:
        return [self.solid, *self.beyond, self.ghost]

    def show_line(self, frame: Frame, index: int) -> None:
        x, inside, y = frame.scene.section.x, frame.scene.section.inside, frame.lines[index]
        self.solid.set(x[inside], y[inside])
        ends = slice(inside.start + 1), slice(inside.stop - 1, None)
        for line, part in zip(self.beyond, ends, strict=True):
            line.set(x[part], y[part])
        if frame.ghost is None:
            self.ghost.hide()
        else:
            self.ghost.set(x[inside], frame.ghost[index][inside])


class FitPlot(Chart):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__("Data and curve")
        self.setObjectName("fitPlot")
        self._store = store
        self._scene: Scene | None = None
        self.points = CloudLayer(self, theme.DATA, lanes["density"])
        self.held_out = CloudLayer(self, theme.HELD_OUT, symbol="d", hollow=True)
        self.excluded = CloudLayer(self, theme.MUTED, symbol="x")
        self.trace = Trace(self, theme.MODEL)
        self.level_traces: list[Trace] = []
        self._level_points: list[CloudLayer] = []
        self._entries: list[Entry] = []
        self._extra_entries: dict[object, list[Entry]] = {}
        store.frame_changed.connect(self._show_frame)

    def set_entries(self, layer: object, entries: list[Entry]) -> None:
        """The legend entries of something else that draws here."""
        if entries != self._extra_entries.get(layer, []):
            self._extra_entries[layer] = entries
            self._update_legend()

    def _update_legend(self) -> None:
        frame = self._store.frame
        if frame:
            ghost = Entry(legend.SOLID, theme.faded(theme.MODEL, 0.3), "minimum of J")
            extra = [entry for entries in self._extra_entries.values() for entry in entries]
            entries = [*self._entries, *[ghost] * (frame.ghost is not None), *extra]
            self.set_legend(entries, frame.scene.section.caption)

    def _show_frame(self) -> None:
        frame = self._store.frame
        assert frame is not None
        if frame.scene is not self._scene:
            self._show_scene(frame.scene)
        traces = self.level_traces if frame.scene.section.levels else [self.trace]
        for index, trace in enumerate(traces[: len(frame.lines)]):
            trace.show_line(frame, index)
        self._update_legend()

    def _show_scene(self, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        section = scene.section
        same_axes = before is not None and _same_axes(before, scene)
        self.label_axes(section.axis.label, scene.y_axis.label, section.axis.column)
        self.set_home(scene.x_span, scene.y_span, go=not same_axes)
        self.points.show_cloud(None if scene.by_level else scene.fitted, same_axes)
        self.held_out.show_cloud(scene.held_out)
        self.excluded.show_cloud(scene.excluded)
        for index in range(len(self.level_traces), len(section.levels)):
            self.level_traces.append(Trace(self, theme.series(index)))
            self._level_points.append(CloudLayer(self, theme.series(index)))
            self._level_points[-1].dots.setOpacity(0.55)  # Or they would hide their own curve.
        for index, layer in enumerate(self._level_points):
            layer.show_cloud(scene.by_level[index] if index < len(scene.by_level) else None)
        for trace in [self.trace, *self.level_traces]:
            for line in trace.lines:
                line.hide()
        self._entries = _legend_entries(scene)


def _same_axes(before: Scene, after: Scene) -> bool:
    """Whether the view should stay where the user has it."""
    old, new = before.design.table, after.design.table
    # A fresh draw of a sample keeps the axes, so that the curve's jump is what catches the eye.
    same_data = old is new or (
        old.name == new.name and (old.edited or new.edited or _redrawn(old, new))
    )
    same_x = before.section.axis.key == after.section.axis.key
    return same_data and same_x and before.y_axis.key == after.y_axis.key


def _redrawn(old: Table, new: Table) -> bool:
    first, second = old.origin, new.origin
    return isinstance(first, Sample) and isinstance(second, Sample) and first.seed != second.seed


def _legend_entries(scene: Scene) -> list[Entry]:
    section, entries = scene.section, []
    if scene.fitted.dense:
        entries.append(Entry(legend.AREA, theme.DATA, "density of rows"))
    elif not scene.by_level:
        entries.append(Entry(legend.DOT, theme.DATA, "data"))
    if name := section.split_by:
        entries += [
            Entry(
                legend.SOLID, theme.series(i), f"{name} = {describe_value(scene.design, name, v)}"
            )
            for i, v in enumerate(section.levels)
        ]
    else:
        entries.append(Entry(legend.SOLID, theme.MODEL, "model"))
    if section.inside.start:
        colour = theme.MUTED if section.split_by else theme.MODEL
        entries.append(Entry(legend.DASHED, colour, "beyond the data"))
    if len(scene.held_out.x):
        entries.append(Entry(legend.DIAMOND, theme.HELD_OUT, "held out"))
    if len(scene.excluded.x):
        entries.append(Entry(legend.CROSS, theme.MUTED, "excluded"))
    return entries
