"""What the model is and how well it fits."""

from PySide6.QtWidgets import QWidget

from engine.wording import short
from gui.store import Store
from gui.widgets.controls import column, heading, plain_label
from gui.widgets.readout import Readout
from gui.widgets.theta_bars import ThetaBars


class ModelPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.scores = Readout("Scores")
        self.bars = ThetaBars()
        self.notes = plain_label(wrap=True)
        self.setLayout(column(heading("Model"), self.scores, self.bars, self.notes, margin=4))
        store.frame_changed.connect(self._show)

    def _show(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        r2 = "none" if fit.train.r2 is None else short(fit.train.r2)
        self.scores.set_text(f"Training MSE {short(fit.train.mse)}, R² {r2}")
        self.bars.show_fit(fit)
        self.notes.setText(" ".join(fit.notes))
