"""The ranked list of suggested models. It stays open, so that each can be tried in turn."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QScrollArea, QToolButton, QWidget

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.search.suggesting import Findings, Suggestion
from ridgelab.engine.wording import counted, listed, short
from ridgelab.gui.widgets.controls import (
    button,
    column,
    heading,
    holder,
    plain_label,
    row,
    tooltip,
)

_WIDTH, _MOST_HEIGHT = 860, 350
_FEATURES_SHOWN = 5
_ORDER = "First, the simplest model within one standard error of the best; then the rest, by error."
_OPTIMISTIC = "Validation error chose these models, so it is optimistic."
_WITH_TEST = "The test rows took no part."
_WITHOUT_TEST = "For a fair score, keep back a test set."
_TOP_RIGHT = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight


class SuggestionsDialog(QDialog):
    def __init__(
        self, parent: QWidget, findings: Findings, apply: Callable[[Suggestion], None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Suggested features")
        self._suggestions = findings.suggestions
        self.buttons: list[QToolButton] = []
        tested = any(suggestion.test for suggestion in self._suggestions)

        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(0, 1)
        grid.addWidget(heading("Features"), 0, 0, Qt.AlignmentFlag.AlignTop)
        titles = ["Terms", "λ", "Validation error\n(optimistic)", *["Test error"] * tested]
        for place, title in enumerate(titles, 1):
            label = heading(title)
            label.setAlignment(_TOP_RIGHT)
            grid.addWidget(label, 0, place)
        for rank, suggestion in enumerate(self._suggestions, 1):
            grid.addWidget(_rule(), 2 * rank - 1, 0, 1, -1)
            grid.addWidget(_description(suggestion, rank == 1), 2 * rank, 0)
            for place, figure in enumerate(_figures(suggestion), 1):
                grid.addWidget(plain_label(figure), 2 * rank, place, _TOP_RIGHT)
            tip = "Replace the features and λ with these. Undo brings yours back"
            use = button("Apply", tip, partial(apply, suggestion), f"Apply suggestion {rank}")
            use.setCheckable(True)
            use.clicked.connect(partial(use.setChecked, True))
            grid.addWidget(use, 2 * rank, len(titles) + 1, _TOP_RIGHT)
            self.buttons.append(use)
        grid.setRowStretch(grid.rowCount(), 1)

        listing = holder(grid)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("Suggested models")
        scroller.setWidget(listing)
        caution = f"{_OPTIMISTIC} {_WITH_TEST if tested else _WITHOUT_TEST}"
        notes = plain_label("\n".join([caution, *findings.notes]), wrap=True)
        close = button("Close", "Close this list (Esc)", self.close)
        self.setLayout(
            column(plain_label(_ORDER, wrap=True), scroller, row(notes, close), margin=10)
        )
        needed = listing.heightForWidth(_WIDTH - 50) + notes.heightForWidth(_WIDTH - 90) + 70
        self.resize(_WIDTH, min(needed, _MOST_HEIGHT))
        # Low and to the right, where it hides least of the plot that Apply changes.
        self.move(parent.geometry().bottomRight() - self.rect().bottomRight() - QPoint(10, 30))

    def mark_applied(self, experiment: Experiment) -> None:
        for use, suggestion in zip(self.buttons, self._suggestions, strict=True):
            use.setChecked(
                (suggestion.features, suggestion.lam) == (experiment.features, experiment.lam)
            )


def _description(suggestion: Suggestion, preferred: bool) -> QWidget:
    texts = [feature.text for feature in suggestion.features]
    long = len(texts) > _FEATURES_SHOWN
    shown = listed(texts, _FEATURES_SHOWN) if long else ", ".join(texts)
    lines = [shown or "No features: the constant model"]
    if suggestion.rows_lost:
        lines.append(
            f"Leaves out {counted(suggestion.rows_lost, 'fitted row')} with missing cells."
        )
    label = plain_label("\n".join(lines), wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setToolTip(tooltip(", ".join(texts)) if long else "")
    return holder(column(*[heading("Preferred")] * preferred, label, None))


def _rule() -> QFrame:
    return QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken)


def _figures(suggestion: Suggestion) -> list[str]:
    scores = filter(None, [suggestion.validation, suggestion.test])
    return [str(suggestion.terms), short(suggestion.lam), *(short(score.mse) for score in scores)]
