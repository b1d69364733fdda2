"""A yes-or-no model's confusion matrix at any threshold, its ROC curve and its calibration."""

from functools import partial

import numpy as np

from ridgelab.engine.selection.classification import Confusion
from ridgelab.engine.views.classes import ClassFigures, class_figures, row_sets
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.ranges import NO_LINE, strokes
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.confusion_matrix import ConfusionMatrix
from ridgelab.gui.widgets.controls import Chooser, column, described, row
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.slider import Slider
from ridgelab.gui.widgets.view import View

_SHARES = (-0.03, 1.03)
_POSITIONS = 100


def _unit_square(name: str) -> Chart:
    chart = Chart(name)
    chart.set_home(_SHARES, _SHARES)
    chart.line(theme.MUTED, 1, layer=2).set(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
    return chart


def _in_words(confusion: Confusion, positive: str) -> str:
    found, sure = confusion.sensitivity, confusion.precision
    sentences = [f"Right on {confusion.accuracy or 0:.0%} of the rows."]
    if found is not None:
        sentences.append(f"It finds {found:.0%} of those that really are {positive}.")
    if sure is not None:
        sentences.append(f"When it says {positive}, it is right {sure:.0%} of the time.")
    return " ".join(sentences)


class ClassesTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lane = lanes["classes"]
        self._figures: ClassFigures | None = None
        self._classes = ("", "")
        self._picked = False

    def build(self) -> None:
        self.rows = Chooser("Rows", "New rows are scored by fits that did not see them", self._pick)
        self.shown = Chooser("Plot", "Which plot to show below", lambda _: self._show_plot())
        self.matrix = ConfusionMatrix()
        tip = "A row is called positive where its probability is at least this"
        self.threshold = described(Slider(_POSITIONS), "Threshold", tip)
        self.threshold.setValue(_POSITIONS // 2)
        self.threshold.valueChanged.connect(self._show_threshold)
        self._value = Readout("Threshold's value")
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000"))
        self.summary = Readout("At this threshold", lines=3)
        self.roc, self.calibration = _unit_square("ROC curve"), _unit_square("Calibration")
        self.roc_line, self.here = (
            self.roc.line(theme.MODEL),
            self.roc.dots(theme.DATA, layer=11, size=10),
        )
        self.bins = self.calibration.dots(theme.MODEL)
        self._bin_ranges = self.calibration.line(theme.MODEL, 1.2)
        self.shown.offer([("ROC curve", self.roc), ("Calibration", self.calibration)])
        layout = column(
            row(self.rows, self.shown),
            self.matrix,
            row("Threshold", self.threshold, self._value),
            self.summary,
            self.roc,
            self.calibration,
            margin=theme.GAP,
        )
        for chart in (self.roc, self.calibration):
            layout.setStretchFactor(chart, 1)
        self.setLayout(layout)
        self._show_plot()

    def _pick(self, _: object) -> None:
        self._picked = True
        self.redraw()

    def _show_plot(self) -> None:
        for chart in (self.roc, self.calibration):
            chart.setVisible(chart is self.shown.value)

    def refresh(self, frame: Frame) -> None:
        fit = frame.fit
        if not (classes := fit.design.loss.classes):
            self._lane.cancel()
            return
        self.rows.offer([(str(rows), rows) for rows in row_sets(fit)])
        if not self._picked:
            self.rows.setCurrentIndex(0)
        work = partial(class_figures, fit, self.rows.value)
        self._lane.run(work, partial(self._show, classes))

    def _show(self, classes: tuple[str, str], figures: ClassFigures) -> None:
        self._figures, self._classes = figures, classes
        roc, bins, (no, yes) = figures.roc, figures.calibration, classes
        self.roc_line.set(
            *((roc.false_positive_rates, roc.true_positive_rates) if roc else NO_LINE)
        )
        self.roc.label_axes(f"share of {no} wrongly called {yes}", f"share of {yes} found")
        area = "" if figures.auc is None else f"area under it (AUC) {figures.auc:.3f}"
        self.roc.set_legend(
            [
                Entry(legend.SOLID, theme.MODEL, area or "these rows are all of one class"),
                Entry(legend.DOT, theme.DATA, "this threshold"),
                Entry(legend.SOLID, theme.MUTED, "guessing"),
            ]
        )
        self.bins.set(bins.predicted, bins.observed)
        ranges = np.column_stack([bins.low, bins.high])
        self._bin_ranges.set(*strokes(np.column_stack([bins.predicted] * 2), ranges))
        self.calibration.label_axes("predicted probability", f"share that really are {yes}")
        self.calibration.set_legend(
            [], "Honest probabilities lie on the line. Bars are 95% intervals."
        )
        self._show_threshold()

    def _show_threshold(self) -> None:
        threshold = self.threshold.value() / _POSITIONS
        self._value.set_text(f"{threshold:.2f}")
        if self._figures:
            confusion = self._figures.rows.confusion(threshold)
            self.matrix.show_counts(confusion, self._classes)
            self.summary.set_text(_in_words(confusion, self._classes[1]))
            found, spared = confusion.sensitivity, confusion.specificity
            if found is None or spared is None:
                self.here.hide()
            else:
                self.here.set(np.array([1 - spared]), np.array([found]))
