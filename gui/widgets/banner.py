"""A message above the plot that stays until it is closed or the next edit is made."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ridgelab.engine.wording import clipped
from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import icon_button, plain_label, row, styled


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        styled(self, "alert")
        close = icon_button("close", "Hide this message", self.hide)
        layout = row(self.label, close, margin=theme.GAP)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str) -> None:
        self.label.setText(clipped(message, 600))
        self.show()
