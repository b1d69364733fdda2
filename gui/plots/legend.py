"""A legend above its plot, where it hides no data."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import tooltip

DOT, DIAMOND, CROSS, RING, SOLID, DASHED, DOTTED, AREA = "●", "◇", "✕", "○", "━", "╍", "┅", "■"


class Entry(NamedTuple):
    mark: str
    colour: str | QColor
    text: str


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.caption = ""
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def set_entries(self, entries: Sequence[Entry], caption: str) -> None:
        if (list(entries), caption) != (self.entries, self.caption):
            self.entries, self.caption = list(entries), caption
            self.setToolTip(tooltip(caption))
            self.setAccessibleDescription(", ".join([*(entry.text for entry in entries), caption]))
            self.updateGeometry()
            self.update()

    @property
    def _with_caption(self) -> list[Entry]:
        return [*self.entries, *[Entry("", theme.MUTED, self.caption)] * bool(self.caption)]

    def heightForWidth(self, width: int) -> int:
        placed = _placed(self._with_caption, self.fontMetrics(), width)
        return placed[-1][0].y() + self.fontMetrics().descent() + 1 if placed else 0

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.paper())
            paint_entries(painter, self._with_caption, self.width())


def _placed(entries: list[Entry], metrics: QFontMetrics, width: int) -> list[tuple[QPoint, Entry]]:
    """Entries flow like words."""
    placed: list[tuple[QPoint, Entry]] = []
    x, y = 8, metrics.ascent() + 3
    for entry in entries:
        text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, width - 32)
        length = metrics.horizontalAdvance(f"{entry.mark} {text}")
        if placed and x + length > width - 4:
            x, y = 8, y + metrics.lineSpacing()
        placed.append((QPoint(x, y), entry._replace(text=text)))
        x += length + 10
    return placed


def paint_entries(painter: QPainter, entries: list[Entry], width: int) -> None:
    metrics = painter.fontMetrics()
    for place, entry in _placed(entries, metrics, width):
        painter.setPen(QColor(entry.colour))
        painter.drawText(place, entry.mark)
        painter.setPen(theme.ink())
        indent = metrics.horizontalAdvance(f"{entry.mark} ") * bool(entry.mark)
        painter.drawText(place + QPoint(indent, 0), entry.text)
