"""A slider that jumps to where it is clicked, and can say where a share of its travel lies."""

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider

from ridgelab.gui import theme


class Slider(QSlider):
    def __init__(self, positions: int, leading: bool = False) -> None:
        """The `leading` slider is larger, and has the model's colour."""
        super().__init__(Qt.Orientation.Horizontal)
        self._leading = leading
        self._follow_font()
        self._painted_handle = QRect()
        self.setRange(0, positions)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.FontChange:
            self._follow_font()

    def _follow_font(self) -> None:
        self._handle_size = (
            round(self.fontMetrics().height() * (0.85 if self._leading else 0.6)) * 2
        )
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(84, self._handle_size + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(2 * self._handle_size, self._handle_size + 2)

    def handle_rect(self) -> QRect:
        size = self._handle_size
        left = round(self.value() / max(self.maximum(), 1) * (self.width() - size))
        return QRect(left, (self.height() - size) // 2, size, size)

    def travel(self) -> tuple[float, float]:
        """The x of the handle's centre at the left end, and how far it can move."""
        return self._handle_size // 2, max(self.width() - self._handle_size, 1)

    def position_at(self, x: float) -> int:
        start, length = self.travel()
        return round((x - start) / length * self.maximum())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if not self.handle_rect().contains(event.position().toPoint()):
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(self.position_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def sliderChange(self, change: QSlider.SliderChange) -> None:
        """A move repaints only the stretch that the handle has crossed."""
        if change is QSlider.SliderChange.SliderValueChange:
            self.update(self._painted_handle.united(self.handle_rect()).adjusted(-1, -1, 1, 1))
        else:
            super().sliderChange(change)

    def paint_groove(self, painter: QPainter, first: float, last: float, colour: QColor) -> None:
        """From one share of the travel to another."""
        (start, length), thickness = self.travel(), self._handle_size * 0.28
        top = (self.height() - thickness) / 2
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        groove = QRectF(start + first * length, top, (last - first) * length, thickness)
        painter.drawRoundedRect(groove, thickness / 2, thickness / 2)

    def paint_track(self, painter: QPainter) -> None:
        self.paint_groove(painter, 0, 1, theme.line())
        if self._leading:
            self.paint_groove(painter, 0, self.value() / self.maximum(), QColor(theme.MODEL))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted_handle = self.handle_rect()
        centre = QRectF(self._painted_handle).center()
        radius = self._handle_size / 2 - 2
        rim = QColor(theme.MODEL) if self._leading else theme.ink()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_track(painter)
            painter.setPen(QPen(rim if self.isEnabled() else theme.line(), self._handle_size / 8))
            painter.setBrush(theme.paper())
            painter.drawEllipse(centre, radius, radius)
            if self.hasFocus():
                painter.drawEllipse(centre, 1, 1)
