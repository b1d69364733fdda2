"""A widget whose still part is painted once, so that a drag repaints only what moves."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget


class Backdrop(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._pixmap: QPixmap | None = None

    def paint_backdrop(self, painter: QPainter) -> None:
        raise NotImplementedError

    def repaint_backdrop(self) -> None:
        self._pixmap = None
        self.update()

    def show_backdrop(self, painter: QPainter) -> None:
        ratio = self.devicePixelRatioF()
        on_screen = painter.paintEngine().type() is QPaintEngine.Type.Raster
        if not on_screen or painter.deviceTransform().m11() != ratio:
            painter.save()  # An export deserves the real strokes.
            self.paint_backdrop(painter)
            painter.restore()
            return
        if self._pixmap is None or self._pixmap.devicePixelRatio() != ratio:
            self._pixmap = QPixmap(self.size() * ratio)
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixmap) as cached:
                cached.setFont(self.font())
                cached.setPen(self.palette().windowText().color())
                self.paint_backdrop(cached)
        painter.drawPixmap(0, 0, self._pixmap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pixmap = None

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        self.repaint_backdrop()
