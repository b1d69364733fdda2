"""The pinned fits and their scores."""

from collections.abc import Callable

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from ridgelab.engine.wording import listed, short
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.widgets.controls import button, plain_label, row, side_panel, tooltip
from ridgelab.gui.widgets.score_table import score_texts

_HEADINGS = ["Pin", "Model", "λ", "Training MSE", "Validation MSE", "Validation R²", "Test MSE"]


class PinsTab(QWidget):
    def __init__(self, pinboard: Pinboard) -> None:
        super().__init__()
        self._pinboard = pinboard
        self.table = QTreeWidget()
        self.table.setAccessibleName("Pinned fits")
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(_HEADINGS)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.restore = button("Restore", "Go back to this fit", lambda: self._act(pinboard.restore))
        self.remove = button("Remove", "Unpin this fit", lambda: self._act(pinboard.remove))
        self.table.itemActivated.connect(self.restore.click)
        hint = plain_label("Pin, above the plot, keeps a fit to compare with the next.", wrap=True)
        side = side_panel(row(self.restore, self.remove, None), hint, characters=18)
        self.setLayout(row(self.table, side, margin=4))
        pinboard.changed.connect(self._show)
        self._show()

    def _act(self, action: Callable[[int], None]) -> None:
        if (index := self.table.currentIndex().row()) >= 0:
            action(index)

    def _show(self) -> None:
        pins, selected = self._pinboard.pins, self.table.currentIndex().row()
        self.table.clear()
        for number, pin in enumerate(pins, 1):
            fit, experiment = pin.fit, pin.fit.experiment
            terms = listed([feature.text for feature in experiment.features if feature.enabled])
            model = f"{experiment.target} from {terms or 'a constant'}"
            model += f", at step {fit.run.step:,}" if fit.caveat else ""
            scores = (
                score_texts(fit.train)[0],
                *score_texts(pin.validation),
                score_texts(fit.test)[0],
            )
            item = QTreeWidgetItem(self.table, [str(number), model, short(fit.lam), *scores])
            item.setToolTip(
                1, tooltip(f"{model}\n{experiment.table.name}, {experiment.scaling} scaling")
            )
            if number in (1, selected + 1):
                self.table.setCurrentItem(item)
        for control in (self.restore, self.remove):
            control.setEnabled(bool(pins))
