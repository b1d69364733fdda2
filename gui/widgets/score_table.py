"""Training, validation and test scores."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.model.scores import Score
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import described


def score_texts(score: Score | None) -> tuple[str, str]:
    """MSE and R²."""
    if score is None:
        return "–", "–"
    if score.r2 is None:
        return short(score.mse), "–"
    return short(score.mse), f"{score.r2:z.4f}" if score.r2 > -1 else short(score.r2, 2, 1e4)


class ScoreTable(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        described(
            self,
            "Scores",
            "MSE is the mean squared error; R² is the share of the target's variation explained.\n"
            "A validation score that was used to choose λ or the terms is optimistic: it flatters "
            "the model. A test set does not",
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._store, self._tested = store, False
        store.assessment_changed.connect(self._show)

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        if not self._store.frame:
            return []
        fit, assessment = self._store.frame.fit, self._store.assessment
        label = "validation"
        if fit.caveat or (assessment and assessment.optimistic):
            label += " (minimum)" if fit.caveat else " (optimistic)"
        rows = [
            ("", "MSE", "R²"),
            ("training", *score_texts(fit.train)),
            (label, *(score_texts(assessment.score) if assessment else ("…", "…"))),
        ]
        if fit.test:
            rows.append(("test", *score_texts(fit.test)))
        return rows

    def _show(self) -> None:
        assert self._store.frame is not None
        if (tested := self._store.frame.fit.test is not None) != self._tested:
            self._tested = tested
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, (4 if self._tested else 3) * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        line, width, right = self.fontMetrics().height(), self.width(), Qt.AlignmentFlag.AlignRight
        with QPainter(self) as painter:
            for place, (name, mse, r2) in enumerate(self.rows):
                top = place * line
                if place:
                    colour = theme.DATA if place == 1 else theme.HELD_OUT
                    painter.fillRect(0, top + 3, 4, line - 5, theme.faded(colour, 1))
                painter.drawText(QRect(8, top, width, line), Qt.AlignmentFlag.AlignLeft, name)
                painter.drawText(QRect(0, top, width - 4 * line, line), right, mse)
                painter.drawText(QRect(0, top, width - 4, line), right, r2)
