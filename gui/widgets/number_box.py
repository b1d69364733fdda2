"""A box for one number, typed with the user's own decimal mark."""

import contextlib
from collections.abc import Callable

from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from ridgelab.engine.wording import exact
from ridgelab.gui.widgets.controls import described


def read_number(text: str) -> float | None:
    """A lone point is the decimal mark in any locale. Then the system's notation; then a comma."""
    text, locale = text.strip().replace("−", "-"), QLocale()
    with contextlib.suppress(ValueError):
        return float(text)
    value, understood = locale.toDouble(text)
    if understood and not text.lstrip("-").startswith("0" + locale.groupSeparator()):
        return float(value)
    with contextlib.suppress(ValueError):
        return float(text.replace(",", "."))
    return None


def number_text(value: float) -> str:
    return exact(value).replace(".", QLocale().decimalPoint())


class NumberBox(QLineEdit):
    """Calls `on_enter` with the number typed, or `on_blank` if the box was emptied."""

    def __init__(
        self,
        name: str,
        tip: str,
        on_enter: Callable[[float], object],
        on_error: Callable[[str], object],
        on_blank: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self._on_enter, self._on_error, self._on_blank = on_enter, on_error, on_blank
        self._value: float | None = None
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * 10, super().sizeHint().height())

    def show_value(self, value: float | None) -> None:
        """Leaves half-typed text alone unless the value itself has changed."""
        if value != self._value or not self.isModified():
            self._value = value
            self.setText("" if value is None else number_text(value))
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        self.setModified(False)
        self.show_value(self._value)
        if not text and self._on_blank:
            self._on_blank()
        elif (value := read_number(text)) is None:
            self._on_error(f"{self.accessibleName()} must be a number, not “{text}”.")
        else:
            self._on_enter(value)
