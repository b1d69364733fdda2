"""J against step, and a scrubber through the run."""

from PySide6.QtCore import QSignalBlocker

from ridgelab.engine.views.costs import least_cost, run_name
from ridgelab.engine.views.live_fit import Frame
from ridgelab.gui import theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.plots.cost_plot import CostPlot
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import check_box, column, described, row
from ridgelab.gui.widgets.number_box import NumberBox
from ridgelab.gui.widgets.slider import Slider
from ridgelab.gui.widgets.view import View


class DescentTab(View):
    live = True

    def __init__(self, store: Store, controller: Controller) -> None:
        super().__init__(store)
        self._controller = controller

    def build(self) -> None:
        store = self.store
        self.plot = CostPlot("J against step")
        self.scrubber = described(Slider(0), "Rewind", "Drag back through the run")
        self.scrubber.valueChanged.connect(self._controller.rewind)
        self.log_cost = check_box("log J", "Show J on a log axis", lambda _: self.redraw())
        self.log_cost.setChecked(True)
        self.log_steps = check_box("log step", "Show steps on a log axis", lambda _: self.redraw())
        self.most_steps = NumberBox(
            "Most steps",
            "Descent stops after this many steps",
            lambda steps: store.edit("Set steps", steps=int(steps) if 0 <= steps < 1e18 else -1),
            store.failed.emit,
        )
        settings = row(self.log_cost, self.log_steps, None, "Stop at", self.most_steps)
        rewind = row("Rewind", self.scrubber)
        for controls in (settings, rewind):
            controls.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        layout = column(settings, self.plot, rewind, gap=theme.TIGHT)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)

    def refresh(self, frame: Frame) -> None:
        run = frame.fit.run
        runs = [(run_name(frame.fit), run.history), *self._controller.earlier_runs.runs]
        least = least_cost(frame.fit)
        self.plot.show_runs(
            runs, run.step, least, self.log_steps.isChecked(), self.log_cost.isChecked()
        )
        self.most_steps.show_value(frame.fit.experiment.steps)
        if not self.scrubber.isSliderDown():
            with QSignalBlocker(self.scrubber):
                self.scrubber.setMaximum(len(run.history.steps) - 1)
                self.scrubber.setValue(len(run.history.until(run.step).steps) - 1)
