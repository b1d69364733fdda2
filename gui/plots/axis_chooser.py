"""A chooser that stands in for a chart's x title."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.widgets.controls import Chooser, holder, on_paper, row, styled

_LIST_WIDTH = 240


class ChartWithChooser(QWidget):
    """The chooser covers the title, which a saved picture of the chart still has."""

    def __init__(self, chart: Chart, chooser: Chooser) -> None:
        super().__init__()
        self._chart, self._chooser = chart, styled(chooser, "flat")
        chooser.setStyleSheet("QComboBox { padding-top: 0; padding-bottom: 0; }")
        chooser.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        chooser.view().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._strip = on_paper(holder(row(None, chooser, None)))
        # Or a long title would keep the chart from shrinking.
        self._strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(chart, 0, 0)
        grid.addWidget(self._strip, 0, 0, Qt.AlignmentFlag.AlignBottom)
        chooser.currentTextChanged.connect(self._fit)
        chart.restyled.connect(self._fit)
        chart.box.sigResized.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        chart, chooser = self._chart, self._chooser
        self._strip.setFont(chart.font())
        self._strip.setFixedHeight(chart.title_height)
        self._strip.setContentsMargins(3 * chart.fontMetrics().height(), 0, 0, 0)
        text = chart.fontMetrics().horizontalAdvance(chooser.currentText())
        chooser.setFixedWidth(min(text + 40, max(round(chart.box.width()), 80)))
        chooser.view().setMinimumWidth(_LIST_WIDTH)
