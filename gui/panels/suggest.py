"""The button that starts a search for features, and keeps its results in step with the work."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.search.suggesting import Findings, Suggestion, same_question, suggest
from ridgelab.gui.actions import keys
from ridgelab.gui.dialogs.suggestions import SuggestionsDialog
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import described

_TIP = "Search powers, roots, logs, products and ratios of the columns, by validation error"


class SuggestButton(QToolButton):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store, self._lane = store, lanes["search"]
        self._asked: Experiment | None = None
        self._findings: Findings | None = None
        self.dialog: SuggestionsDialog | None = None
        self.setText("Suggest…")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        described(self, "Suggest features", keys.hinted(_TIP, keys.SUGGEST))
        self.clicked.connect(self._search)
        store.experiment_changed.connect(self._follow)

    def _search(self) -> None:
        if self._findings:
            self._show(self._findings)
        elif self._lane.busy_since is None:
            self._asked = self._store.experiment
            self._lane.run(partial(suggest, self._asked), self._show)

    def _show(self, findings: Findings) -> None:
        if self.dialog is None:
            self.dialog = SuggestionsDialog(self.window(), findings, self._apply)
        self._findings = findings
        self.dialog.mark_applied(self._store.experiment)
        self.dialog.show()
        self.dialog.raise_()

    def _apply(self, suggestion: Suggestion) -> None:
        self._store.edit("Apply suggestion", features=suggestion.features, lam=suggestion.lam)

    def _follow(self) -> None:
        if self._asked is None:
            return
        if not same_question(self._asked, self._store.experiment):
            self._forget()
        elif self.dialog and self.dialog.isVisible():
            self.dialog.mark_applied(self._store.experiment)

    def _forget(self) -> None:
        """Scores found for other data or settings would mislead."""
        if self._lane.busy_since is not None or (self.dialog and self.dialog.isVisible()):
            self._store.announced.emit("The data or settings changed: suggest features again.")
        self._lane.cancel()
        if self.dialog:
            self.dialog.close()
            self.dialog.deleteLater()
        self._asked = self._findings = self.dialog = None
