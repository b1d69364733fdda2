"""The slider that leads the window: a large handle, and an invitation until it first moves."""

from PySide6.QtCore import QMargins, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from ridgelab.gui import theme
from ridgelab.gui.widgets.slider import Slider

_HANDLE, _GROOVE = 24, 6


class LeadSlider(Slider):
    def __init__(self, positions: int, invitation: str) -> None:
        super().__init__(positions)
        self._invitation = invitation
        self.setMinimumHeight(_HANDLE + 2)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def handle_rect(self) -> QRect:
        left = round(self.value() / self.maximum() * (self.width() - _HANDLE))
        return QRect(left, (self.height() - _HANDLE) // 2, _HANDLE, _HANDLE)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.value():
            self._invitation = ""
        handle, (start, length) = self.handle_rect(), self.travel()
        groove = QRectF(start, (self.height() - _GROOVE) / 2, length, _GROOVE)
        with QPainter(self) as painter:
            painter.fillRect(groove, theme.faded(theme.MUTED, 0.4))
            groove.setRight(handle.center().x())
            painter.fillRect(groove, theme.faded(theme.MODEL, 0.6))
            if self._invitation:
                width = self.fontMetrics().horizontalAdvance(self._invitation) + 12
                place = QRect(handle.right(), 0, width, self.height())
                painter.fillRect(place, self.palette().window())
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, self._invitation)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.ink() if self.hasFocus() else theme.paper(), 1.5))
            painter.setBrush(theme.faded(theme.MODEL, 1))
            painter.drawEllipse(handle.marginsRemoved(QMargins(2, 2, 2, 2)))
