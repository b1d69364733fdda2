"""The Descent tab."""

from engine.views.scene import Frame
from gui.plots.cost_plot import CostPlot
from gui.store import Store
from gui.widgets.controls import column
from gui.widgets.readout import Readout
from gui.widgets.view import View


class DescentView(View):
    live = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.state = Readout("Descent's state")
        self.plot = CostPlot()
        self.setLayout(column(self.state, self.plot, margin=4))

    def refresh(self, frame: Frame) -> None:
        run = frame.fit.run
        self.state.set_text(run.message)
        self.plot.show_runs([("this run", run.history)], run.step, False, True)
