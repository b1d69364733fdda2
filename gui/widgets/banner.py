"""A message above the plot that stays until it is closed or the next edit is made."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import button, plain_label, row


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setStyleSheet(f"Banner {{ border: 2px solid {theme.MODEL}; border-radius: 4px }}")
        layout = row(self.label, button("Close", "Hide this message", self.hide), margin=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str) -> None:
        self.label.setText(message if len(message) < 600 else message[:600] + "…")
        self.show()
