"""What the model is and how well it fits."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from ridgelab.engine.solvers.descent import Status
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.equation import EquationPanel
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column, heading
from ridgelab.gui.widgets.cost_formula import CostFormula
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.score_table import ScoreTable
from ridgelab.gui.widgets.theta_bars import ThetaBars


class ModelPanel(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store = store
        self.verdict = Readout("Verdict", lines=3)
        self.scores = ScoreTable()
        self.cost = CostFormula()
        self.bars = ThetaBars()
        self.equation = EquationPanel(store, lanes)
        parts = self.verdict, self.scores, self.cost, self.bars, self.equation
        layout = column(heading("Model"), *parts, margin=4)
        layout.setStretchFactor(self.bars, 1)
        self.setLayout(layout)
        store.frame_changed.connect(self._show_fit)
        store.assessment_changed.connect(self._show_assessment)

    def minimumSizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0") * 38
        return super().minimumSizeHint().expandedTo(QSize(width, 0))

    def _show_fit(self) -> None:
        assert self._store.frame is not None
        self.cost.show_fit(self._store.frame.fit)
        self.bars.show_fit(self._store.frame.fit)

    def _show_assessment(self) -> None:
        assert self._store.frame is not None
        fit, assessment = self._store.frame.fit, self._store.assessment
        verdict = fit.caveat or (assessment.verdict if assessment else "Validating…")
        self.verdict.set_text(fit.run.message if fit.run.status is Status.DIVERGED else verdict)
        self.scores.show_scores(fit, assessment)
