"""Shorthand for ordinary controls, so that each gets a tooltip and a name for screen readers."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ridgelab.gui import theme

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


def styled(widget: Widget, look: str) -> Widget:
    """The looks are in window.css: flat, lit, inviting, muted, alert, note and popup."""
    widget.setProperty("look", look)
    return widget


def muted_label(text: str = "", wrap: bool = False) -> QLabel:
    return styled(plain_label(text, wrap), "muted")


def on_paper(widget: Widget) -> Widget:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)
    return widget


def rule() -> QWidget:
    line = QWidget()
    line.setFixedHeight(1)
    line.setBackgroundRole(QPalette.ColorRole.Mid)
    line.setAutoFillBackground(True)
    return line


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


def icon_button(icon: str, tip: str, on_click: Callable[[], object]) -> QToolButton:
    control = styled(button("", tip, on_click, tip), "flat")
    control.setIcon(theme.icon(icon))
    return control


def menu_button(text: str, tip: str, menu: QMenu) -> QToolButton:
    control = described(QToolButton(), text, tip)
    control.setText(text)
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    control.setMenu(menu)
    control.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return control


class Spinner(QSpinBox):
    """Calls back when the user has finished changing it; never when the program shows a value."""

    def __init__(
        self, name: str, tip: str, least: int, most: int, on_change: Callable[[int], object]
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self.setRange(least, most)
        self.setKeyboardTracking(False)
        self.valueChanged.connect(on_change)

    def show_value(self, value: int) -> None:
        with QSignalBlocker(self):
            self.setValue(min(value, self.maximum()))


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

    def showPopup(self) -> None:
        """The list is as wide as its longest choice, however narrow the box."""
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 3 * theme.GAP, 600))
        super().showPopup()

    def choose(self, value: Any) -> None:
        for index, (_, candidate) in enumerate(self._choices):
            if candidate == value:
                self.setCurrentIndex(index)
                return


def _filled(layout: Layout, parts: Sequence[Part], margin: int, gap: int) -> Layout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(muted_label(part) if isinstance(part, str) else part)
    return layout


def row(*parts: Part, margin: int = 0, gap: int = theme.GAP) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, gap)


def column(*parts: Part, margin: int = 0, gap: int = theme.GAP) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap)


def form(*controls: QWidget) -> QFormLayout:
    """Each control beside its accessible name."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(theme.GAP)
    layout.setVerticalSpacing(theme.TIGHT)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for control in controls:
        label = muted_label(control.accessibleName())
        label.setMinimumHeight(label.fontMetrics().height() + theme.MARGIN)  # Level with its box.
        layout.addRow(label, control)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget
