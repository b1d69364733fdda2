"""The prediction over two inputs, with the rows on top."""

from functools import partial

from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.surface import Surface, numeric_inputs, surface
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.cloud_layer import CloudLayer
from ridgelab.gui.plots.heat_map import HeatMap
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.plots.row_picker import RowPicker
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, plain_label, row, side_panel
from ridgelab.gui.widgets.view import View


class SurfaceTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes

    def build(self) -> None:
        self.chart = HeatMap("Prediction over two inputs")
        self.points = CloudLayer(self.chart, theme.DATA)
        self.points.dots.setPen("w", width=0.6)
        self.picker = RowPicker(self.chart, self.store, self._lanes)
        self.across = Chooser("Across", "The input on the x axis", lambda _: self.redraw())
        self.up = Chooser("Up", "The input on the y axis", lambda _: self.redraw())
        self._caption = plain_label(wrap=True)
        side = side_panel(row("Across", self.across), row("Up", self.up), self._caption)
        self.setLayout(row(self.chart, side, margin=4))

    def refresh(self, frame: Frame) -> None:
        names, lane = numeric_inputs(frame.fit), self._lanes["surface"]
        for chooser in (self.across, self.up):
            chooser.offer([(name, name) for name in names])
        self.chart.plot.setVisible(len(names) > 1)
        if len(names) < 2:
            lane.cancel()
            self.chart.clear()
            self.points.show_cloud(None)
            self.picker.watch()
            self._caption.clear()
            self.chart.set_legend([], "A surface needs a model with two numeric inputs.")
            return
        if self.across.value == self.up.value:
            self.up.setCurrentIndex((self.across.currentIndex() + 1) % len(names))
        pair = self.across.value, self.up.value
        lane.run(partial(surface, frame.fit, *pair), partial(self._show, frame, *pair))

    def _show(self, frame: Frame, across: str, up: str, result: Surface) -> None:
        self.chart.label_axes(across, up, frame.fit.design.table.column(across))
        self.chart.show_values(result.values, result.x_span, result.y_span, result.levels)
        self.chart.fade(result.outside)
        self.points.show_cloud(result.points)
        self.picker.watch(result.points)
        self._caption.setText(result.caption)
        self.chart.set_legend(
            [Entry(legend.DOT, theme.DATA, "data")],
            f"Colour is predicted {frame.scene.y_axis.label}; faded means extrapolated.",
        )
