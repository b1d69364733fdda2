"""Text that changes on every frame."""

import bisect
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.gui.widgets.controls import tooltip

_MORE = " … (hover for the rest)"


class Readout(QWidget):
    """Plain text in a fixed number of lines. A QLabel would lay the window out again each time."""

    def __init__(self, name: str, lines: int = 1) -> None:
        super().__init__()
        self.text = ""
        self._lines = lines
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.setToolTip(tooltip(text))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, self._lines * self.fontMetrics().lineSpacing() + 2)

    def _what_fits(self) -> str:
        def too_tall(text: str) -> bool:
            area = self.fontMetrics().boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, text)
            return area.height() > self.height()

        if not too_tall(self.text):
            return self.text
        ends = [gap.start() for gap in re.finditer(" ", self.text[:1000])]
        count = bisect.bisect(ends, False, key=lambda end: too_tall(self.text[:end] + _MORE))
        return self.text[: ends[count - 1]] + _MORE if count else self.text

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._lines > 1:
                painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap, self._what_fits())
            else:
                text = self.fontMetrics().elidedText(
                    self.text, Qt.TextElideMode.ElideRight, self.width()
                )
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)
