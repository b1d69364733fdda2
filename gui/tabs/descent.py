"""J against step, a scrubber through the run, and the scaling race."""

from functools import partial

from PySide6.QtCore import QSignalBlocker

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.fit import Fit
from ridgelab.engine.solvers.history import History
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.race import Race, race
from ridgelab.engine.wording import short
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.cost_plot import MOST_EARLIER_RUNS, CostPlot
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import button, check_box, described, plain_label, row, side_panel
from ridgelab.gui.widgets.number_box import NumberBox
from ridgelab.gui.widgets.slider import Slider
from ridgelab.gui.widgets.view import View


def _run_name(fit: Fit) -> str:
    run = fit.run
    scaling = "no" if run.scaling is Scaling.NONE else run.scaling
    return f"{run.method}, {scaling} scaling, α {short(run.alpha, 2)}"


class DescentTab(View):
    live = True

    def __init__(self, store: Store, lanes: Lanes, controller: Controller) -> None:
        super().__init__(store)
        self._controller, self._lane = controller, lanes["race"]
        self._last: Fit | None = None
        self.earlier: list[tuple[str, History]] = []
        self.race: Race | None = None
        self._raced: Experiment | None = None
        store.frame_changed.connect(self._remember)
        controller.mode_changed.connect(self._end_race)

    def build(self) -> None:
        store = self.store
        self.plot = CostPlot()
        self.scrubber = described(Slider(0), "Scrubber", "Drag back through the run")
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
        self.race_button = button(
            "Race scaling off and on",
            "Run plain descent on this model twice, without and with feature scaling",
            self.start_race,
        )
        self.result = plain_label(wrap=True)
        side = side_panel(
            row(self.log_cost, self.log_steps, None, self.race_button),
            row("Scrub", self.scrubber, "Most steps", self.most_steps),
            self.result,
            characters=46,
        )
        self.most_steps.setFixedWidth(90)
        self.setLayout(row(self.plot, side, margin=4))

    def start_race(self) -> None:
        self._raced, self.race = self.store.experiment, None
        self._lane.run(partial(race, self._raced), self._show_race)

    def _show_race(self, result: Race) -> None:
        self.catch_up()
        self.race = result
        self.log_steps.setChecked(True)
        self.redraw()

    def _end_race(self) -> None:
        self.race = None

    def _remember(self) -> None:
        """Keeps a run once descent starts again with other settings."""
        assert self.store.frame is not None
        last, fit = self._last, self.store.frame.fit
        self._last = fit
        if not last or last.experiment is fit.experiment:
            return
        if fit.experiment is not self._raced:
            self.race = None
            self._lane.cancel()
        before, now = last.experiment, fit.experiment
        if before.specification != now.specification:
            self.earlier = []
        elif (before.method, before.scaling, before.alpha) != (now.method, now.scaling, now.alpha):
            carried_on = last.solver is fit.solver and before.method is now.method and last.caveat
            if not self.store.dragging and not (carried_on and fit.run.step > last.run.step):
                others = [run for run in self.earlier if run[0] != _run_name(last)]
                self.earlier = [(_run_name(last), last.run.history), *others][:MOST_EARLIER_RUNS]

    def refresh(self, frame: Frame) -> None:
        run, step = frame.fit.run, frame.fit.run.step
        runs = [(_run_name(frame.fit), run.history), *self.earlier]
        if self.race:
            runs = [
                ("plain, scaling on", self.race.scaled.history),
                ("plain, scaling off", self.race.unscaled.history),
            ]
            step = self.race.scaled.step
        self.plot.show_runs(runs, step, self.log_steps.isChecked(), self.log_cost.isChecked())
        self.result.setText(self.race.result if self.race else "")
        self.most_steps.show_value(frame.fit.experiment.steps)
        if not self.scrubber.isSliderDown():
            with QSignalBlocker(self.scrubber):
                self.scrubber.setMaximum(len(run.history.steps) - 1)
                self.scrubber.setValue(len(run.history.until(run.step).steps) - 1)
