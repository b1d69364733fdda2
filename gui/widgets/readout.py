"""Text that changes on every frame, and how text is made to fit."""

import bisect
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.wording import clipped
from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import tooltip

_LONGEST = 1000


def fitted(text: str, cut: Callable[[str, int], str], fits: Callable[[str], bool]) -> str:
    """The longest `cut(text, characters)` that fits."""
    if fits(text):
        return text
    lengths = range(1, min(len(text), _LONGEST))
    most = bisect.bisect(lengths, False, key=lambda length: not fits(cut(text, length)))
    return cut(text, max(most, 1))


class Readout(QWidget):
    """Plain text in a fixed number of lines. A QLabel would lay the window out again each time."""

    def __init__(self, name: str, lines: int = 1, muted: bool = False) -> None:
        super().__init__()
        self.text = ""
        self.alignment = Qt.AlignmentFlag.AlignVCenter
        self._lines, self._muted = lines, muted
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_text(self, text: str, tip: str = "") -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.setToolTip(tooltip(f"{text}\n{tip}".strip()))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, self._lines * self.fontMetrics().lineSpacing() + 2)

    def _fits(self, text: str) -> bool:
        metrics = self.fontMetrics()
        if self._lines == 1:
            return metrics.horizontalAdvance(text) <= self.width()
        needed = metrics.boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, text)
        return needed.height() <= self.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        wrap = Qt.TextFlag.TextWordWrap if self._lines > 1 else Qt.TextFlag.TextSingleLine
        with QPainter(self) as painter:
            painter.setPen(theme.muted() if self._muted else theme.ink())
            text = fitted(self.text, clipped, self._fits)
            painter.drawText(self.rect(), self.alignment | wrap, text)
