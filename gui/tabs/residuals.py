"""Residuals, predicted against actual, and the normal quantile plot."""

from functools import partial

from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.residuals import Diagnostic, diagnostics
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.diagnostic_plot import DiagnosticPlot
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, plain_label, row, side_panel
from ridgelab.gui.widgets.view import View

_PLOTS = {"Residuals": "zero", "Predicted against actual": "perfect", "Normal quantiles": "normal"}


class ResidualsTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes

    def build(self) -> None:
        self.plots = [DiagnosticPlot(*named, self.store, self._lanes) for named in _PLOTS.items()]
        self.against = Chooser(
            "Residuals against", "The first plot's x axis", lambda _: self.redraw()
        )
        hint = plain_label("A pattern means a missing term. Shift-drag to select rows.", wrap=True)
        side = side_panel("Residuals against", self.against, hint, characters=17)
        self.setLayout(row(side, *self.plots, margin=4))

    def refresh(self, frame: Frame) -> None:
        scene = frame.scene
        self.against.offer([("fitted value", None), *scene.choice_names])
        index, target = self.against.currentIndex(), scene.y_axis.label
        axis = scene.choices[index - 1] if index > 0 else None
        work = partial(diagnostics, frame.fit, axis)
        self._lanes["residuals"].run(work, partial(self._show, axis, target))

    def _show(self, axis: Axis | None, target: str, results: list[Diagnostic]) -> None:
        residuals, agreement, quantiles = self.plots
        residuals.label_axes(
            axis.label if axis else "fitted value", "residual", axis.column if axis else None
        )
        agreement.label_axes(f"actual {target}", "predicted")
        quantiles.label_axes("normal quantile", "residual")
        for plot, result in zip(self.plots, results, strict=True):
            plot.show_diagnostic(result)
