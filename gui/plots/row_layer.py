"""The rows on a plot of the model: fitted, held out and excluded, with their error bars."""

from ridgelab.engine.views.cloud import MOST_POINTS
from ridgelab.engine.views.plotted_rows import Points
from ridgelab.engine.views.scene import Scene
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.cloud_layer import CloudLayer
from ridgelab.gui.plots.dots import Symbol
from ridgelab.gui.plots.legend import Entry

CLASS_COLOURS = (theme.DATA, theme.CAUTION)
_CLASS_SYMBOLS = ((Symbol.DISC, legend.DOT), (Symbol.TRIANGLE, legend.TRIANGLE))


class RowLayer:
    def __init__(self, chart: Chart, lanes: Lanes) -> None:
        self._chart, self._lanes, name = chart, lanes, chart.accessibleName()
        self.fitted = CloudLayer(chart, theme.DATA, lanes[f"density-{name}"])
        # Beneath the fitted rows, which they would otherwise bury.
        self.held_out = CloudLayer(chart, theme.HELD_OUT, None, Symbol.DIAMOND, True, layer=0.5)
        self.excluded = CloudLayer(chart, theme.MUTED, symbol=Symbol.CROSS)
        self.error_bars = chart.line(theme.faded(theme.DATA, 0.8), 1.2, layer=4)
        self.levels: list[CloudLayer] = []
        self.classes: list[CloudLayer] = []
        self.entries: list[Entry] = []
        self._points: Points | None = None

    def show_points(self, scene: Scene, points: Points, same_axes: bool = False) -> None:
        if points is self._points:
            return
        self._points, chart = points, self._chart
        levels, classes = (points.groups, ()) if scene.by_level else ((), points.groups)
        for index in range(len(self.levels), len(levels)):
            self.levels.append(CloudLayer(chart, theme.series(index)))
            self.levels[-1].dots.setOpacity(0.65)  # Or they would hide their own curve.
        for index in range(len(self.classes), len(classes)):
            lane = self._lanes[f"density-{chart.accessibleName()}-{index}"]
            self.classes.append(
                CloudLayer(chart, CLASS_COLOURS[index], lane, _CLASS_SYMBOLS[index][0])
            )
        for layer in (self.fitted, *self.levels, *self.classes):
            layer.still = not scene.rows.moves
        crowd = len(points.fitted.x) + len(points.held_out.x)
        self.fitted.show_cloud(None if points.groups else points.fitted, crowd, same_axes)
        for layers, clouds in ((self.levels, levels), (self.classes, classes)):
            for index, layer in enumerate(layers):
                layer.show_cloud(clouds[index] if index < len(clouds) else None, crowd, same_axes)
        self.held_out.show_cloud(points.held_out, crowd)
        self.excluded.show_cloud(points.excluded)
        self.error_bars.set(*points.error_bars)
        self.entries = _entries(scene, points)


def _entries(scene: Scene, points: Points) -> list[Entry]:
    entries = []
    if points.groups and not scene.by_level:
        looks = zip(_CLASS_SYMBOLS, CLASS_COLOURS, scene.group_names, strict=True)
        entries += [Entry(mark, colour, name) for (_, mark), colour, name in looks]
    elif scene.design.partition.count > MOST_POINTS:
        entries.append(Entry(legend.AREA, theme.DATA, "rows, stronger where they crowd"))
    elif len(points.held_out.x) and not points.groups:
        entries.append(Entry(legend.DOT, theme.DATA, "fitted rows"))
    if len(points.error_bars[0]):
        entries.append(Entry(legend.BAR, theme.DATA, "± σ"))
    if len(points.held_out.x):
        name = "held-out rows" if len(scene.design.partition.validation) else "test rows"
        entries.append(Entry(legend.DIAMOND, theme.HELD_OUT, name))
    if len(points.excluded.x):
        entries.append(Entry(legend.CROSS, theme.MUTED, "excluded"))
    return entries
