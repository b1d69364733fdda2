"""Keeps the store's assessment in step with its fit, without ever delaying the curve."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from ridgelab.engine.model.scores import Score
from ridgelab.engine.selection.assessment import assessment_at, judge_for
from ridgelab.engine.selection.verdict import Judge
from ridgelab.engine.solvers.solver import Solver
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store


class Assessor(QObject):
    def __init__(self, store: Store, lanes: Lanes, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._lane = store, lanes["validation"]
        self._setup: Solver | None = None
        self._judge: Judge | None = None
        self._exact: dict[float, Score | None] = {}
        self._lull = QTimer(self, singleShot=True, interval=40)
        self._lull.timeout.connect(self._work)
        self._beat = QTimer(self, singleShot=True, interval=50)
        self._beat.timeout.connect(self._publish)
        store.frame_changed.connect(self._frame_changed)

    def _frame_changed(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        if fit.solver is not self._setup:
            self._setup, self._judge, self._exact = fit.solver, None, {}
            self._lane.cancel()
            self._lull.start()
        elif self._judge and fit.lam not in self._exact:
            self._lull.start()
        if not (self._judge and self._store.dragging):
            self._publish()
        elif not self._beat.isActive():  # Nobody can read a verdict that changes on every frame.
            self._beat.start()

    def _work(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        if not self._judge:
            self._lane.run(partial(judge_for, fit), self._judged)
        elif validation := self._judge.validation:
            lam = fit.lam
            self._lane.run(partial(validation.score, lam), partial(self._scored, lam))

    def _judged(self, judge: Judge) -> None:
        self._judge = judge
        self._publish()
        self._work()

    def _scored(self, lam: float, score: Score | None) -> None:
        self._exact = {lam: score}
        self._publish()

    def _publish(self) -> None:
        """While λ moves, the score is read off the curve; the exact one follows at the lull."""
        assert self._store.frame is not None
        fit, judge = self._store.frame.fit, self._judge
        score, lam = None, fit.lam
        if judge and judge.validation:
            score = self._exact[lam] if lam in self._exact else judge.validation.estimate(lam)
        self._store.assess(assessment_at(fit, judge, score) if judge else None)
