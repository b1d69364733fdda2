"""The button that starts a search for features, and keeps its results in step with the work."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.search.suggesting import Findings, Suggestion, same_question, search
from ridgelab.gui import keys
from ridgelab.gui.dialogs.suggestions import SuggestionsDialog
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import described

_TIP = "Search the columns for the terms, shapes and smooths that predict new rows best"


class SuggestButton(QToolButton):
    def __init__(self, store: Store, lanes: Lanes, sidebar: QWidget) -> None:
        super().__init__()
        self._sidebar = sidebar
        self._store, self._lane = store, lanes["search"]
        self._asked: Experiment | None = None
        self._finished = False
        self._lane.on_cancel = self._stop
        self.dialog: SuggestionsDialog | None = None
        self.setText("Suggest…")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        described(self, "Suggest features", keys.hinted(_TIP, keys.SUGGEST))
        self.clicked.connect(self._search)
        store.experiment_changed.connect(self._follow)

    def _search(self) -> None:
        if self.dialog is None:
            self.dialog = SuggestionsDialog(self._apply, self._stop, self._sidebar)
        if not self._finished and self._lane.busy_since is None:
            self._asked = self._store.experiment
            self._lane.stream(partial(search, self._asked), self._show, self._fail)
            self.dialog.show_state("Searching…", searching=True)
        self.dialog.mark_applied(self._store.experiment)
        self.dialog.show()
        self.dialog.raise_()

    def _show(self, findings: Findings) -> None:
        assert self.dialog is not None
        self._finished = findings.final
        if self._store.frame:
            self.dialog.show_findings(findings, self._store.frame.fit.solver.loss)
        self.dialog.mark_applied(self._store.experiment)
        state = "Try each in turn" if findings.final else "Still searching…"
        self.dialog.show_state(state, searching=not findings.final)

    def _stop(self) -> None:
        self._lane.cancel()
        if self.dialog and self.dialog.buttons:
            self.dialog.show_state("The best so far", searching=False)
        else:
            self._forget()

    def _fail(self, message: str) -> None:
        self._stop()
        self._store.failed.emit(message)

    def _apply(self, suggestion: Suggestion) -> None:
        self._store.edit("Apply suggestion", features=suggestion.features, lam=LambdaRule.AUTO)

    def _follow(self) -> None:
        if self._asked is None or self.dialog is None:
            return
        if same_question(self._asked, self._store.experiment):
            self.dialog.mark_applied(self._store.experiment)
            return
        # Scores found for other data or settings would mislead.
        if self._lane.busy_since is not None or self.dialog.isVisible():
            self._store.announced.emit("The data or settings changed: suggest features again.")
        self._forget()

    def _forget(self) -> None:
        self._lane.cancel()
        if self.dialog:
            self.dialog.close()
            self.dialog.deleteLater()
        self._asked = self.dialog = None
        self._finished = False
