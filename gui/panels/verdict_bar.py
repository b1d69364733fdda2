"""How good the fit is: a coloured badge and one sentence."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ridgelab.engine.design.design import Design
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.selection.verdict import VerdictKind
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.tables.table import Table
from ridgelab.engine.views.unused_columns import has_untried_columns
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import button, styled
from ridgelab.gui.widgets.menus import literal
from ridgelab.gui.widgets.readout import Readout

_COLOURS = {VerdictKind.GOOD: theme.GOOD, VerdictKind.UNKNOWN: theme.MUTED}
_REMEDY_TIP = "The likeliest way to a better model. Undo takes any change back"
_CHARACTERS_FOR_ONE_ROW = 80
_FLATTERED = "Optimistic, since these rows chose the terms."


def _chosen_from_many(experiment: Experiment) -> bool:
    """One chosen entry, as in a table's first model, flatters the score very little."""
    return experiment.searched_count > 1


class Badge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.colour = "", theme.MUTED
        bold = QFont()
        bold.setBold(True)
        self.setFont(bold)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_state(self, text: str, colour: str) -> None:
        if (text, colour) != (self.text, self.colour):
            size, self.text, self.colour = self.sizeHint(), text, colour
            self.setAccessibleName(text)
            if self.sizeHint() != size:
                self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        """The same for the usual verdicts, so that the sentence stays put during a drag."""
        metrics = self.fontMetrics()
        width = max(map(metrics.horizontalAdvance, ("Descending", self.text)))
        return QSize(width + 2 * theme.GAP, 2 * metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, dark = QColor(self.colour), theme.paper().lightness() < 128
        alarming = self.colour == theme.BAD
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour if alarming else theme.faded(colour, 0.18))
            painter.drawRoundedRect(QRectF(self.rect()), 6, 6)
            readable = colour.lighter(130) if dark else colour.darker(165)
            painter.setPen(QColor("white") if alarming else readable)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text)


class VerdictBar(QWidget):
    suggestions_wanted = Signal()

    def __init__(self, store: Store, tools: QWidget) -> None:
        """`tools` stand at its right end."""
        super().__init__()
        self._store = store
        self.badge = Badge()
        self.sentence = Readout("Verdict", lines=2)
        self.remedy = styled(button("", _REMEDY_TIP, self._cure, "Remedy"), "inviting")
        self.remedy.setMinimumWidth(4 * theme.MARGIN)
        self.remedy.hide()
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, theme.TIGHT, 0, 0)
        grid.setHorizontalSpacing(theme.GAP)
        grid.setVerticalSpacing(theme.TIGHT)
        grid.addWidget(self.badge, 0, 0)
        grid.addWidget(self.sentence, 0, 1)
        grid.addWidget(self.remedy, 0, 2)
        grid.addWidget(tools, 0, 3)
        grid.setColumnStretch(1, 1)
        self._narrow = self._untried = False
        self._design: Design | None = None
        self._searched: Table | None = None
        store.assessment_changed.connect(self._show)

    def note_search(self) -> None:
        """This table's other columns have had their chance."""
        self._searched = self._store.experiment.table
        if self._store.frame:
            self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside a companion view the sentence needs a row of its own."""
        narrow = self.width() < _CHARACTERS_FOR_ONE_ROW * self.fontMetrics().horizontalAdvance("0")
        if narrow != self._narrow:
            self._narrow = narrow
            self._grid.removeWidget(self.sentence)
            self._grid.addWidget(self.sentence, *((1, 0, 1, 4) if narrow else (0, 1, 1, 1)))

    def _show(self) -> None:
        assert self._store.frame is not None
        fit, assessment = self._store.frame.fit, self._store.assessment
        colour, offer = theme.MUTED, ""
        if fit.run.status is Status.DIVERGED:
            title, sentence, colour = "Diverged", fit.run.message, theme.BAD
        elif fit.caveat and not fit.run.obstacle:
            title = "Descending" if fit.run.status is Status.RUNNING else "Unfinished"
            sentence = fit.caveat
        elif assessment is None:
            title, sentence = "Checking…", "Trying the model on rows that it has not seen."
        else:
            verdict = assessment.judgement
            title, sentence = verdict.title, verdict.sentence
            if verdict.kind is VerdictKind.GOOD and _chosen_from_many(fit.experiment):
                sentence = f"{sentence.rstrip('.')}. {_FLATTERED}"
            colour = _COLOURS.get(verdict.kind, theme.CAUTION)
            if verdict.remedy:
                offer = verdict.remedy.label
            elif verdict.kind is VerdictKind.UNDERFIT:
                offer = "Suggest features…"
            elif self._has_more_to_try(fit.design):
                offer = "Try more columns…"
        self.badge.set_state(f"✓ {title}" if colour == theme.GOOD else title, colour)
        self.sentence.set_text(sentence.replace("R² ", "R²\N{NO-BREAK SPACE}"))
        if literal(offer) != self.remedy.text():
            self.remedy.setText(literal(offer))
            self.remedy.setVisible(bool(offer))

    def _has_more_to_try(self, design: Design) -> bool:
        """The verdict speaks only of the model's own inputs. A lesson has chosen its own."""
        if design is not self._design:
            self._design, self._untried = design, has_untried_columns(design)
        return self._untried and design.table is not self._searched and not self._store.shelved

    def _cure(self) -> None:
        store = self._store
        if not (store.assessment and store.current):
            return
        if remedy := store.assessment.judgement.remedy:
            cured = remedy.experiment
            store.edit(remedy.label, features=cured.features, lam=cured.lam, loss=cured.loss)
        else:
            self.suggestions_wanted.emit()
