"""The middle of the window: the verdict, the plot, the λ slider and the equation."""

from PySide6.QtWidgets import QWidget

from ridgelab.gui import keys, theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.equation import EquationPanel
from ridgelab.gui.panels.lambda_bar import LambdaBar
from ridgelab.gui.panels.lesson_bar import LessonBar
from ridgelab.gui.panels.verdict_bar import VerdictBar
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.plots.main_plot import MainPlot
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.banner import Banner
from ridgelab.gui.widgets.controls import button, column, holder, menu_button, on_paper, row, rule

_LEAST_WIDTH = 340


class Stage(QWidget):
    def __init__(
        self, store: Store, lanes: Lanes, controller: Controller, pinboard: Pinboard
    ) -> None:
        super().__init__()
        self._store, self._experiment = store, store.experiment
        self.banner = Banner()
        self.lesson_bar = LessonBar(store, controller)
        self.main = MainPlot(store, lanes, controller, pinboard)
        self.plot = self.main.plot
        self.plot_button = menu_button(
            "Plot", "What the plot shows, and what the mouse does on it", self.main.menu
        )
        tip = keys.hinted("Keep this fit to compare with the next", keys.PIN)
        self.pin = button("Pin", tip, pinboard.pin_current)
        self.tools = holder(row(self.plot_button, self.pin, gap=theme.TIGHT))
        self.verdict = VerdictBar(store, self.tools)
        self.lambda_bar = LambdaBar(store)
        self.equation = EquationPanel(store, lanes)

        middle = column(self.banner, self.verdict, self.main, self.lambda_bar, gap=theme.TIGHT)
        middle.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.TIGHT)
        middle.setStretchFactor(self.main, 1)
        line = column(self.equation)
        line.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.TIGHT)
        self.equation_line = holder(column(rule(), line, gap=0))
        layout = column(middle, self.equation_line, gap=0)
        layout.setStretchFactor(middle, 1)
        on_paper(self).setLayout(layout)
        self.setMinimumWidth(_LEAST_WIDTH)
        store.failed.connect(self.banner.say)
        store.experiment_changed.connect(self._clear_banner)

    def _clear_banner(self) -> None:
        if self._store.experiment is not self._experiment:
            self._experiment = self._store.experiment
            self.banner.hide()
