"""How good the fit is: a coloured badge and one sentence."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ridgelab.engine.solvers.descent import Status
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.readout import Readout

_BADGES = {
    "About right": ("✓ Good fit", theme.GOOD),
    "More data": ("✓ Good fit", theme.GOOD),
    "Overfit": ("Overfit", theme.CAUTION),
    "Underfit": ("Underfit", theme.CAUTION),
    "": ("Can’t tell", theme.MUTED),
}
_CHARACTERS_FOR_ONE_ROW = 76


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
            self.text, self.colour = text, colour
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        """The same for every verdict, so that a drag never lays the window out again."""
        metrics = self.fontMetrics()
        return QSize(
            metrics.horizontalAdvance("Descending") + 2 * theme.MARGIN, 2 * metrics.height()
        )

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
    def __init__(self, store: Store, tools: QWidget) -> None:
        """`tools` stand at its right end."""
        super().__init__()
        self._store = store
        self.badge = Badge()
        self.sentence = Readout("Verdict", lines=2)
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, theme.TIGHT, 0, 0)
        grid.setHorizontalSpacing(theme.MARGIN)
        grid.setVerticalSpacing(theme.TIGHT)
        grid.addWidget(self.badge, 0, 0)
        grid.addWidget(self.sentence, 0, 1)
        grid.addWidget(tools, 0, 2)
        grid.setColumnStretch(1, 1)
        self._narrow = False
        store.assessment_changed.connect(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside a companion view the sentence needs a row of its own."""
        narrow = self.width() < _CHARACTERS_FOR_ONE_ROW * self.fontMetrics().horizontalAdvance("0")
        if narrow != self._narrow:
            self._narrow = narrow
            self._grid.removeWidget(self.sentence)
            self._grid.addWidget(self.sentence, *((1, 0, 1, 3) if narrow else (0, 1, 1, 1)))

    def _show(self) -> None:
        assert self._store.frame is not None
        fit, assessment = self._store.frame.fit, self._store.assessment
        if fit.run.status is Status.DIVERGED:
            badge, sentence = ("Diverged", theme.BAD), fit.run.message
        elif fit.caveat:
            running = fit.run.status is Status.RUNNING
            badge, sentence = ("Descending" if running else "Unfinished", theme.MUTED), fit.caveat
        elif assessment is None:
            badge, sentence = (
                ("Checking…", theme.MUTED),
                "Trying the model on rows it has not seen.",
            )
        else:
            sentence = assessment.verdict
            badge = next(badge for start, badge in _BADGES.items() if sentence.startswith(start))
        self.badge.set_state(*badge)
        self.sentence.set_text(sentence)
