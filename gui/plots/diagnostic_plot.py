"""One diagnostic plot: rows as points, with the line that they should follow."""

from PySide6.QtCore import Qt

from ridgelab.engine.views.residuals import Diagnostic
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.cloud_layer import CloudLayer
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.plots.row_picker import RowPicker
from ridgelab.gui.store import Store


class DiagnosticPlot(Chart):
    def __init__(self, name: str, guide: str, store: Store, lanes: Lanes) -> None:
        super().__init__(name)
        self.points = CloudLayer(self, theme.DATA, lanes[name])
        self._held_out = CloudLayer(self, theme.HELD_OUT, symbol="d", hollow=True)
        self._guide = self.line(theme.MUTED, 1.5, Qt.PenStyle.DashLine)
        self._guide_name = guide
        self.picker = RowPicker(self, store, lanes)

    def show_diagnostic(self, diagnostic: Diagnostic) -> None:
        self.set_home(diagnostic.x_span, diagnostic.y_span)
        self.points.show_cloud(diagnostic.fitted)
        self._held_out.show_cloud(diagnostic.held_out)
        self._guide.set(*diagnostic.guide)
        self.picker.watch(diagnostic.fitted, diagnostic.held_out)
        held_out = [Entry(legend.DIAMOND, theme.HELD_OUT, "held out")] * bool(
            len(diagnostic.held_out.x)
        )
        guide = Entry(legend.DASHED, theme.MUTED, self._guide_name)
        self.set_legend([Entry(legend.DOT, theme.DATA, "data"), *held_out, guide])
