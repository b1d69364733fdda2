"""A question with a few answers. It never waits: the answer comes by a call."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


class Answer(NamedTuple):
    text: str
    role: QMessageBox.ButtonRole
    then: Callable[[], object] = lambda: None


def ask(window: QWidget, text: str, answers: Sequence[Answer], modal: bool = True) -> None:
    """The first answer is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "Ridgelab", text, parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowModality(Qt.WindowModality.WindowModal if modal else Qt.WindowModality.NonModal)
    buttons = [box.addButton(answer.text, answer.role) for answer in answers]
    box.setDefaultButton(buttons[0])

    def answered() -> None:
        box.deleteLater()
        for button, answer in zip(buttons, answers, strict=True):
            if button is box.clickedButton():
                answer.then()

    box.finished.connect(answered)
    box.show()
