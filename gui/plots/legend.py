"""A legend above its plot, where it hides no data."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import tooltip

DOT, TRIANGLE, DIAMOND, CROSS, PLUS, RING = "●", "▲", "◇", "✕", "✚", "○"
SOLID, DASHED, DOTTED, AREA, BAR = "━", "╍╍", "•••", "■", "│"
_LEFT, _TOP, _BETWEEN = 8, 2, 14


class Entry(NamedTuple):
    mark: str
    colour: str | QColor
    text: str
    alarming: bool = False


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
        """The caption word by word, so that it wraps."""
        return [*self.entries, *(Entry("", theme.MUTED, word) for word in self.caption.split())]

    def heightForWidth(self, width: int) -> int:
        placed = _placed(self._with_caption, self.fontMetrics(), width)
        baseline = placed[-1][0].y() if placed else self.fontMetrics().ascent() + _TOP
        return baseline + self.fontMetrics().descent() + 1

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.paper())
            metrics = painter.fontMetrics()
            for place, entry in _placed(self._with_caption, metrics, self.width()):
                painter.setPen(QColor(entry.colour))
                painter.drawText(place, entry.mark)
                painter.setPen(QColor(theme.BAD) if entry.alarming else theme.muted())
                painter.drawText(place + QPoint(_indent(entry, metrics), 0), entry.text)


def _indent(entry: Entry, metrics: QFontMetrics) -> int:
    return metrics.horizontalAdvance(f"{entry.mark} ") if entry.mark else 0


def _placed(entries: list[Entry], metrics: QFontMetrics, width: int) -> list[tuple[QPoint, Entry]]:
    """Entries flow like words."""
    placed: list[tuple[QPoint, Entry]] = []
    x, y = _LEFT, metrics.ascent() + _TOP
    caption = " ".join(entry.text for entry in entries if not entry.mark)
    for entry in entries:
        opens_caption = bool(placed and placed[-1][1].mark and not entry.mark)
        text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideMiddle, width - 32)
        length = _indent(entry, metrics) + metrics.horizontalAdvance(text)
        needed = metrics.horizontalAdvance(caption) if opens_caption else length
        if placed and x + needed > width - 4:
            x, y = _LEFT, y + metrics.lineSpacing()
        placed.append((QPoint(x, y), entry._replace(text=text)))
        x += length + (_BETWEEN if entry.mark else metrics.horizontalAdvance(" "))
    return placed
