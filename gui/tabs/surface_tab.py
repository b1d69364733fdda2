"""The prediction over two inputs, with the rows on top."""

from functools import partial

from ridgelab.engine.features.expression import Variable
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.scene import target_axis
from ridgelab.engine.views.surface import Surface, numeric_inputs, surface
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.cloud_layer import CloudLayer
from ridgelab.gui.plots.heat_map import HeatMap
from ridgelab.gui.plots.row_picker import RowPicker
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, column, row
from ridgelab.gui.widgets.view import View


class SurfaceTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes

    def build(self) -> None:
        self.chart = HeatMap("Prediction over two inputs")
        self.points = CloudLayer(self.chart, "#FFFFFF")
        self.picker = RowPicker(self.chart, self.store, self._lanes)
        self.across = Chooser("Across", "The input on the x axis", lambda _: self.redraw())
        self.up = Chooser("Up", "The input on the y axis", lambda _: self.redraw())
        controls = row("Across", self.across, "Up", self.up)
        controls.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        layout = column(controls, self.chart, gap=theme.TIGHT)
        layout.setStretchFactor(self.chart, 1)
        self.setLayout(layout)

    def refresh(self, frame: Frame) -> None:
        names, lane = numeric_inputs(frame.fit), self._lanes["surface"]
        for chooser in (self.across, self.up):
            chooser.offer([(name, name) for name in names])
        if len(names) < 2:
            lane.cancel()
            self.chart.clear()
            self.points.show_cloud(None)
            self.picker.watch()
            self.chart.set_legend([], "A surface needs a model with two numeric inputs.")
            return
        if self.across.value == self.up.value:
            self.up.setCurrentIndex((self.across.currentIndex() + 1) % len(names))
        pair = self.across.value, self.up.value
        lane.run(partial(surface, frame.fit, *pair), partial(self._show, frame, *pair))

    def _show(self, frame: Frame, across: str, up: str, result: Surface) -> None:
        design = frame.fit.design
        self.chart.label_axes(*(Axis.of(Variable(name), design.table) for name in (across, up)))
        self.chart.show_values(result.values, result.x_span, result.y_span, result.levels)
        self.chart.fade(result.outside)
        self.points.show_cloud(result.points)
        self.picker.watch(result.points)
        colour = f"Colour is the predicted {target_axis(design, log=False).label}"
        self.chart.set_legend([], f"{colour}, faded beyond the rows (white). {result.caption}")
