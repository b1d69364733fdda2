"""Training, validation and test scores."""

from itertools import accumulate

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.model.scores import Score
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import described

_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_OPTIMISTIC = " (optimistic)"
_TIP = (
    "RMSE is the typical error, in the target's units. R² is the share of the target's variation "
    "that the model explains. Log-loss is lower, and AUC nearer 1, for better probabilities.\n"
    "A validation score that was used to choose λ or the terms is optimistic: it flatters the "
    "model. A test set does not"
)


def figure_text(score: Score | None, key: str) -> str:
    value = score.figures.get(key) if score else None
    if value is None:
        return "–"
    return f"{value:z.3f}" if key == "r2" and value > -1 else short(value, 3, 1e7)


class ScoreTable(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        described(self, "Scores", _TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._store, self._tested = store, False
        store.assessment_changed.connect(self._show)

    @property
    def rows(self) -> list[list[str]]:
        """The headings, then a name and its figures for each set of rows."""
        if not self._store.frame:
            return []
        fit, assessment = self._store.frame.fit, self._store.assessment
        names = fit.solver.loss.score_names
        flattering = _OPTIMISTIC if assessment and assessment.optimistic else ""
        scores = {
            "training": fit.train,
            f"validation{flattering}": assessment.score if assessment else None,
        }
        if fit.test:
            scores["test"] = fit.test
        rows = (
            [name, *(figure_text(score, key) for key in names)] for name, score in scores.items()
        )
        return [["", *names.values()], *rows]

    @property
    def footnote(self) -> str:
        frame, assessment = self._store.frame, self._store.assessment
        if frame and frame.fit.caveat:
            return "Validation scores the minimum of J."
        return "* Optimistic: it chose this model." if assessment and assessment.optimistic else ""

    def _show(self) -> None:
        assert self._store.frame is not None
        if (tested := self._store.frame.fit.test is not None) != self._tested:
            self._tested = tested
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, (5 if self._tested else 4) * (self.fontMetrics().height() + 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, rows = self.fontMetrics(), self.rows
        if not rows:
            return
        line, names = metrics.height() + 2, metrics.horizontalAdvance("validation*") + theme.GAP
        # Each column ends where its share of the headings does.
        ends = list(accumulate(max(len(heading), 5) + 1 for heading in rows[0][1:]))
        rights = [names + (self.width() - names) * end // ends[-1] for end in ends]
        with QPainter(self) as painter:
            for place, (name, *figures) in enumerate(rows):
                top = place * line
                painter.setPen(theme.ink() if place else theme.muted())
                if place:
                    colour = theme.DATA if place == 1 else theme.HELD_OUT
                    painter.fillRect(0, top + 2, 3, line - 6, theme.faded(colour, 1))
                painter.drawText(theme.GAP, top, names, line, _LEFT, name.replace(_OPTIMISTIC, "*"))
                for right, figure in zip(rights, figures, strict=True):
                    painter.drawText(QRect(0, top, right, line), _RIGHT, figure)
            painter.setPen(theme.muted())
            painter.drawText(QRect(0, len(rows) * line, self.width(), line), _LEFT, self.footnote)
