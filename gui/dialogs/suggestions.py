"""Suggested models, as the search finds them. It stays open, so that each can be tried in turn."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QScrollArea, QToolButton, QWidget

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.search.suggesting import Findings, Suggestion
from ridgelab.engine.wording import clipped, counted, listed
from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import (
    button,
    column,
    heading,
    holder,
    muted_label,
    plain_label,
    row,
    rule,
    styled,
    tooltip,
)
from ridgelab.gui.widgets.score_table import figure_text

_FEATURES_SHOWN = 5
_OPTIMISTIC = "Validation chose these models, so its scores are optimistic."
_WITH_TEST = "The test rows took no part."
_WITHOUT_TEST = "For a fair score, keep back a test set under Validation."
_APPLY_TIP = "Replace the features with these, and set λ to Auto. Undo brings yours back"


class SuggestionsDialog(QDialog):
    def __init__(
        self, apply: Callable[[Suggestion], None], stop: Callable[[], None], cover: QWidget
    ) -> None:
        """It opens over `cover`, and so leaves in sight the plot that Apply changes."""
        super().__init__(cover.window())
        self.setWindowTitle("Suggested features")
        self._apply = apply
        self.buttons: dict[Suggestion, QToolButton] = {}
        self._listing = QScrollArea(widgetResizable=True)
        self._listing.setFrameShape(QFrame.Shape.NoFrame)
        self._listing.setAccessibleName("Suggested models")
        self._listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.state, self._notes = heading(""), muted_label(wrap=True)
        self.state.setWordWrap(True)
        self.stop = button("Stop", "Stop searching, and keep what has been found", stop)
        close = button("Close", "Close this list", self.close)
        top = row(self.state, self.stop, close, gap=theme.TIGHT)
        top.setStretch(0, 1)
        self.setLayout(column(top, self._listing, self._notes, margin=theme.GAP))
        self.setGeometry(
            QRect(cover.mapToGlobal(QPoint()), cover.size().expandedTo(cover.minimumSize()))
        )

    def show_state(self, text: str, searching: bool) -> None:
        self.state.setText(text)
        self.stop.setVisible(searching)

    def show_findings(self, findings: Findings, loss: Loss) -> None:
        suggestions = findings.suggestions
        self.buttons = {
            suggestion: self._apply_button(suggestion, rank)
            for rank, suggestion in enumerate(suggestions, 1)
        }
        leading = [suggestion for suggestion in suggestions if suggestion.title] or suggestions[:1]
        layout = column(*(self._card(suggestion, loss) for suggestion in leading))
        for suggestion in suggestions:
            if suggestion not in leading:
                entry = self._entry(suggestion, loss)
                entry.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
                layout.addLayout(entry)
                layout.addWidget(rule())
        layout.addStretch()
        self._listing.setWidget(holder(layout))
        tested = any(suggestion.test for suggestion in suggestions)
        caution = f"{_OPTIMISTIC} {_WITH_TEST if tested else _WITHOUT_TEST}"
        self._notes.setText(" ".join([*findings.notes, caution]))

    def mark_applied(self, experiment: Experiment) -> None:
        for suggestion, use in self.buttons.items():
            use.setChecked(suggestion.features == experiment.features)

    def _apply_button(self, suggestion: Suggestion, rank: int) -> QToolButton:
        use = button("Apply", _APPLY_TIP, partial(self._apply, suggestion), f"Apply model {rank}")
        use.setCheckable(True)
        use.clicked.connect(partial(use.setChecked, True))
        return use

    def _entry(self, suggestion: Suggestion, loss: Loss) -> QLayout:
        foot = row(_figures(suggestion, loss), self.buttons[suggestion])
        foot.setStretch(0, 1)
        return column(_features(suggestion), foot, gap=theme.TIGHT)

    def _card(self, suggestion: Suggestion, loss: Loss) -> QWidget:
        title = heading(suggestion.title or "Preferred")
        title.setWordWrap(True)
        layout = column(title, self._entry(suggestion, loss), margin=theme.GAP, gap=theme.TIGHT)
        card = styled(QFrame(), "note")
        card.setLayout(layout)
        return card


def _features(suggestion: Suggestion) -> QWidget:
    texts = [feature.text.replace("`", "") for feature in suggestion.features]
    brief = [clipped(text, 90) for text in texts]
    shown = listed(brief, _FEATURES_SHOWN) if len(brief) > _FEATURES_SHOWN else ", ".join(brief)
    label = plain_label(shown or "No features: the constant model", wrap=True)
    label.setMinimumWidth(1)  # Or one long name would push the buttons out of sight.
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setToolTip(tooltip(", ".join(texts)))
    return label


def _figures(suggestion: Suggestion, loss: Loss) -> QWidget:
    key, name = next(iter(loss.score_names)), loss.chief_score
    figures = [f"{name} {figure_text(suggestion.validation, key)} in validation"]
    if suggestion.test:
        figures.append(f"{figure_text(suggestion.test, key)} on the test rows")
    figures.append(counted(len(suggestion.features), "feature"))
    return muted_label("\n".join(figures), wrap=True)
