"""How the terms are scaled, and whether there is an intercept."""

from PySide6.QtWidgets import QWidget

from ridgelab.engine.design.scaling import Scaling
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, check_box, column, row

_SCALINGS = {
    Scaling.STANDARD: "standard: (term − mean) / standard deviation",
    Scaling.SAMPLE: "sample: the same, with m − 1 in the standard deviation",
    Scaling.RANGE: "range: (term − mean) / (max − min)",
    Scaling.NONE: "none: each term as it is",
}


class SettingsPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.scaling = Chooser(
            "Scaling",
            "\n".join(["Puts the terms on one scale, for descent and for λ.", *_SCALINGS.values()]),
            lambda scaling: store.edit("Change scaling", scaling=scaling),
        ).offer([(str(scaling), scaling) for scaling in _SCALINGS])
        self.intercept = check_box(
            "Intercept θ₀",
            "A constant that λ never shrinks. Without it the curve passes through the origin",
            lambda wanted: store.edit("Switch intercept", intercept=wanted),
        )
        self.setLayout(column(row("Scaling", self.scaling, self.intercept)))
        store.experiment_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.scaling.choose(self._store.experiment.scaling)
        self.intercept.setChecked(self._store.experiment.intercept)
