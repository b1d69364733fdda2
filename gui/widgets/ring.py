"""A bright outline that points out a part of the window."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from ridgelab.gui import theme

_WIDTH, _CORNER = 3, 5
_MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide)


class Ring(QWidget):
    """It stands just outside the part, so that it hides none of it."""

    def __init__(self, part: QWidget) -> None:
        super().__init__(part.window())
        self.part = part
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        holder: QWidget | None = part
        while holder:
            holder.installEventFilter(self)
            holder = holder.parentWidget()
        self._follow()

    def remove(self) -> None:
        self.setParent(None)
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES and self.parentWidget():
            self._follow()
        return False

    def _follow(self) -> None:
        window = self.window()
        place = QRect(self.part.mapTo(window, QPoint()), self.part.size())
        around = place.adjusted(-theme.TIGHT, -theme.TIGHT, theme.TIGHT, theme.TIGHT)
        self.setGeometry(around.intersected(window.rect()))
        # Hollow, so that a curve moving inside it does not repaint it.
        inside = self.rect().adjusted(theme.TIGHT, theme.TIGHT, -theme.TIGHT, -theme.TIGHT)
        self.setMask(QRegion(self.rect()).subtracted(QRegion(inside)))
        self.setVisible(self.part.isVisibleTo(window))
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        half = _WIDTH / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.SELECTED), _WIDTH))
            outline = QRectF(self.rect()).adjusted(half, half, -half, -half)
            painter.drawRoundedRect(outline, _CORNER, _CORNER)
