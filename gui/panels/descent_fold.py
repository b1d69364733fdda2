"""How descent is set up: feature scaling and the method."""

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.solvers.methods import Method
from ridgelab.gui.controller import Controller
from ridgelab.gui.panels.descent_controls import METHODS, MethodChooser
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, button, column, form, row
from ridgelab.gui.widgets.fold import Fold
from ridgelab.gui.widgets.readout import Readout

_SCALINGS = {
    Scaling.STANDARD: "standard: (term − mean) / standard deviation",
    Scaling.SAMPLE: "sample: the same, with m − 1 in the standard deviation",
    Scaling.RANGE: "range: (term − mean) / (max − min)",
    Scaling.NONE: "none: each term as it is",
}


class DescentFold(Fold):
    def __init__(self, store: Store, controller: Controller) -> None:
        super().__init__("Descent", "How gradient descent finds the θ with the lowest cost")
        self._store, self._controller = store, controller
        self.scaling = Chooser(
            "Scaling",
            "\n".join(["Puts the terms on one scale, for descent and for λ.", *_SCALINGS.values()]),
            lambda scaling: store.edit("Change scaling", scaling=scaling),
        ).offer([(str(scaling), scaling) for scaling in _SCALINGS])
        self.method = MethodChooser(store)
        self.sentence = Readout("About this method", lines=2, muted=True)
        self.watch = button(
            "Watch plain descent", "Switch to the course's update and play it", self._watch_plain
        )
        self.fill(column(form(self.scaling, self.method), self.sentence, row(self.watch, None)))
        store.experiment_changed.connect(self._show_settings)
        store.frame_changed.connect(self._show_run)
        self._show_settings()

    def _watch_plain(self) -> None:
        self.method.set_method(Method.PLAIN)
        self._controller.replay()

    def _show_settings(self) -> None:
        self.scaling.choose(self._store.experiment.scaling)
        self.sentence.set_text(METHODS[self._store.experiment.method])

    def _show_run(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        scaled = "unscaled" if fit.experiment.scaling is Scaling.NONE else "scaled"
        self.header.set_summary(f"{scaled}; {fit.run.status}")
