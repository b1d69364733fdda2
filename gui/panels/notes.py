"""The fit's notes, such as which rows were left out. They follow λ once it rests."""

from PySide6.QtCore import QTimer

from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import tooltip
from ridgelab.gui.widgets.readout import Readout


class Notes(Readout):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__("Notes", lines=3, muted=True)
        self._store, self._lane = store, lanes["notes"]
        self._noted: tuple[object, ...] = ()
        self.hide()
        self._lull = QTimer(self, singleShot=True, interval=60)
        self._lull.timeout.connect(self._ask)
        store.frame_changed.connect(self._frame_changed)

    def _frame_changed(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        if self._noted != (noted := (fit.solver, fit.lam, fit.experiment.lam)):
            self._noted = noted
            self._lull.start()

    def _ask(self) -> None:
        if frame := self._store.frame:
            self._lane.run(lambda _: frame.fit.notes, self._show)

    def _show(self, notes: list[str]) -> None:
        self.set_text(" ".join(notes))
        self.setToolTip(tooltip("\n".join(notes)))
        self.setVisible(bool(notes))
