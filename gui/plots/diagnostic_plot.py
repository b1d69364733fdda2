"""One diagnostic plot: rows as points, with the line that they should follow."""

from ridgelab.engine.views.residuals import Diagnostic
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.cloud_layer import CloudLayer
from ridgelab.gui.plots.dots import Symbol
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.plots.row_picker import RowPicker
from ridgelab.gui.store import Store


class DiagnosticPlot(Chart):
    def __init__(self, name: str, advice: str, store: Store, lanes: Lanes) -> None:
        super().__init__(name)
        self.points = CloudLayer(self, theme.DATA, lanes[name])
        self._held_out = CloudLayer(self, theme.HELD_OUT, None, Symbol.DIAMOND, True, layer=0.5)
        self._guide = self.line(theme.MODEL, 1.5)
        self._advice = advice
        self.picker = RowPicker(self, store, lanes)

    def show_diagnostic(self, diagnostic: Diagnostic) -> None:
        self.set_home(diagnostic.x_span, diagnostic.y_span)
        self.points.show_cloud(diagnostic.fitted)
        self._held_out.show_cloud(diagnostic.held_out, len(diagnostic.fitted.x))
        self._guide.set(*diagnostic.guide)
        self.picker.watch(diagnostic.fitted, diagnostic.held_out)
        held_out = Entry(legend.DIAMOND, theme.HELD_OUT, "held out")
        self.set_legend([held_out] if len(diagnostic.held_out.x) else [], self._advice)
