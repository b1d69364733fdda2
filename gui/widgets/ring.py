"""A bright outline that points out a part of the window."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from ridgelab.gui import theme

_WIDTH, _CORNER = 3, 5


class Ring(QWidget):
    def __init__(self, part: QWidget) -> None:
        super().__init__(part)
        self._part = part
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        part.installEventFilter(self)
        self._follow()
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._follow()
        return False

    def _follow(self) -> None:
        self.setGeometry(self._part.rect())
        # Hollow, so that a curve moving inside it does not repaint it.
        inside = self.rect().adjusted(_CORNER, _CORNER, -_CORNER, -_CORNER)
        self.setMask(QRegion(self.rect()).subtracted(QRegion(inside)))
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        half = _WIDTH / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.SELECTED), _WIDTH))
            outline = QRectF(self.rect()).adjusted(half, half, -half, -half)
            painter.drawRoundedRect(outline, _CORNER, _CORNER)
