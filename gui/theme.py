"""Colours. Each means one thing in every plot, and reads on light and on dark.

The hues are Okabe and Ito's, which colour-blind readers can tell apart.
"""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

DATA = "#2F8FCC"
"""Fitted rows, and training error."""
MODEL = "#D55E00"
"""The current model: its curve, its θ and its λ."""
HELD_OUT = "#009E73"
"""Rows and errors that the fit did not see."""
SELECTED = "#E6B800"
PINNED = "#CC79A7"
MUTED = "#8A8F98"
SERIES = ("#2F8FCC", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8A8F98")
"""For telling levels or terms apart."""


def series(index: int) -> str:
    return SERIES[index % len(SERIES)]


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def ink() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Text)


def paper() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Base)
