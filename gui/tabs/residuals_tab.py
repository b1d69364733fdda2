"""Residuals, and the normal quantile plot."""

from dataclasses import replace
from functools import partial

from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.residuals import Diagnostics, diagnostics
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.axis_chooser import ChartWithChooser
from ridgelab.gui.plots.diagnostic_plot import DiagnosticPlot
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, column
from ridgelab.gui.widgets.view import View

_PLOTS = {
    "Residuals": "A bend or a funnel here is something that the model has missed.",
    "Normal quantiles": "Bell-shaped noise lies along the line. Outliers leave it at the ends.",
}


class ResidualsTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes

    def build(self) -> None:
        self.plots = [DiagnosticPlot(*named, self.store, self._lanes) for named in _PLOTS.items()]
        self.against = Chooser(
            "Residuals against", "What to plot the residuals along", lambda _: self.redraw()
        )
        layout = column(ChartWithChooser(self.plots[0], self.against), self.plots[1])
        layout.setStretch(0, 4)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def refresh(self, frame: Frame) -> None:
        scene = frame.scene
        self.against.offer([("predicted", None), *scene.choice_names[-len(scene.choices) :]])
        index = self.against.currentIndex()
        axis = scene.choices[index - 1] if index > 0 else None
        if axis and scene.sweep and axis.key == scene.key:
            axis = replace(axis, log=scene.x_axis.log)
        self._lanes["residuals"].run(
            partial(diagnostics, frame.fit, axis), partial(self._show, axis)
        )

    def _show(self, axis: Axis | None, results: Diagnostics) -> None:
        residuals, quantiles = self.plots
        residuals.label_axes(axis or "predicted", "actual − predicted")
        quantiles.label_axes("expected of normal noise, in σ", "actual − predicted")
        for plot, result in zip(self.plots, results, strict=True):
            plot.show_diagnostic(result)
