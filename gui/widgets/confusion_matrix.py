"""How many rows of each class a model calls each class."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.selection.classification import Confusion
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import described

_CENTRE = Qt.AlignmentFlag.AlignCenter


class ConfusionMatrix(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Confusion matrix", "Green counts are right, and red ones wrong")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._classes = ("", "")
        self.counts = ((0.0, 0.0), (0.0, 0.0))
        """By actual class, then by the class that is called."""

    def show_counts(self, confusion: Confusion, classes: tuple[str, str]) -> None:
        self._classes = classes
        self.counts = (
            (confusion.true_negative, confusion.false_positive),
            (confusion.false_negative, confusion.true_positive),
        )
        self.setAccessibleDescription(
            ", ".join(
                f"{short(count)} {classes[actual]} called {classes[called]}"
                for actual, line in enumerate(self.counts)
                for called, count in enumerate(line)
            )
        )
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 6 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        head = 1.3 * self.fontMetrics().height()
        width, height = self.width() / 3, (self.height() - head) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for actual, name in enumerate(self._classes):
                top = head + actual * height
                self._label(painter, QRectF((1 + actual) * width, 0, width, head), f"called {name}")
                self._label(painter, QRectF(0, top, width, height), f"really {name}")
                for called, count in enumerate(self.counts[actual]):
                    cell = QRectF((1 + called) * width, top, width, height).adjusted(2, 2, -2, -2)
                    share = count / (sum(self.counts[actual]) or 1)
                    colour = theme.GOOD if called == actual else theme.BAD
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.faded(colour, 0.06 + 0.4 * share))
                    painter.drawRoundedRect(cell, 4, 4)
                    painter.setPen(theme.ink())
                    painter.drawText(cell, _CENTRE, short(count))

    def _label(self, painter: QPainter, area: QRectF, text: str) -> None:
        painter.setPen(theme.muted())
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        painter.drawText(area, _CENTRE, text)
