"""Shorthand for ordinary controls, so that each gets a tooltip and a name for screen readers."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Layout = TypeVar("Layout", bound=QBoxLayout)
Part = QWidget | QLayout | str | None
"""Text becomes a label, and None a stretch."""


def tooltip(text: str) -> str:
    """Wraps long text, and keeps users' text from being read as markup."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def described(widget: Widget, name: str, tip: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip or name))
    return widget


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    return label


def heading(text: str) -> QLabel:
    label = plain_label(text)
    font = QFont()
    font.setBold(True)
    label.setFont(font)
    return label


def button(text: str, tip: str, on_click: Callable[[], object], name: str = "") -> QToolButton:
    control = described(QToolButton(), name or text, tip)
    control.setText(text)
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    control.clicked.connect(lambda: on_click())
    return control


def check_box(text: str, tip: str, on_click: Callable[[bool], object]) -> QCheckBox:
    control = described(QCheckBox(text), text, tip)
    control.clicked.connect(lambda: on_click(control.isChecked()))
    return control


class Chooser(QComboBox):
    """Calls back with the chosen value when the user picks; never when the program does."""

    def __init__(self, name: str, tip: str, on_pick: Callable[[Any], object] | None = None) -> None:
        super().__init__()
        described(self, name, tip)
        self._choices: list[tuple[str, Any]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(20)
        if on_pick:
            self.activated.connect(lambda: on_pick(self.value))

    @property
    def value(self) -> Any:
        return self._choices[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, choices: Sequence[tuple[str, Any]]) -> "Chooser":
        """Set the (text, value) pairs, keeping the current value if it is still there."""
        if list(choices) != self._choices:
            value, self._choices = self.value, list(choices)
            self.clear()
            self.addItems([text for text, _ in choices])
            self.choose(value)
        return self

    def choose(self, value: Any) -> None:
        for index, (_, candidate) in enumerate(self._choices):
            if candidate == value:
                self.setCurrentIndex(index)
                return


def _filled(layout: Layout, parts: Sequence[Part], margin: int) -> Layout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(5)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(plain_label(part) if isinstance(part, str) else part)
    return layout


def row(*parts: Part, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def side_panel(*parts: Part, characters: int = 28) -> QWidget:
    """A column of controls beside a plot, about this many characters wide."""
    panel = holder(column(*parts, None))
    panel.setFixedWidth(panel.fontMetrics().horizontalAdvance("0") * characters)
    return panel
