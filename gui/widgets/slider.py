"""A slider that jumps to where it is clicked, and can say where a share of its travel lies."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider


class Slider(QSlider):
    def __init__(self, positions: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, positions)

    def handle_rect(self) -> QRect:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        return self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )

    def travel(self) -> tuple[float, float]:
        """The x of the handle's centre at the left end, and how far it can move."""
        handle = self.handle_rect().width()
        return (handle + 1) // 2, max(self.width() - handle, 1)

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
