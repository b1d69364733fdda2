"""The look: spacing, icons, and colours for light and dark.

Each hue means one thing in every plot. They are Okabe and Ito's, which colour-blind readers can
tell apart. Type has one size, the system's, and is plain, bold or muted.
"""

from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

TIGHT, GAP, MARGIN = 4, 8, 12
"""Pixels within a control, between controls, and around a panel."""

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
GOOD, CAUTION, BAD = "#009E73", "#E69F00", "#D9363E"

_ASSETS = Path(str(files("ridgelab.assets")))


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Shades(NamedTuple):
    paper: str
    panel: str
    hover: str
    line: str
    faint: str
    muted: str
    ink: str
    accent: str
    tint: str
    alert: str


# fmt: off
_LIGHT = Shades(
    paper="#FFFFFF", panel="#F6F7F9", hover="#EDEFF2", line="#D9DDE3", faint="#A3AAB4",
    muted="#646C78", ink="#1F2328", accent="#1F77B4", tint="#E3F0FA", alert="#FDECE0",
)
_DARK = Shades(
    paper="#181A1E", panel="#212429", hover="#2B2F36", line="#3A3F47", faint="#69717D",
    muted="#9DA5B1", ink="#E6E9ED", accent="#3B97D3", tint="#1E3447", alert="#47291A",
)
# fmt: on


def apply(appearance: Appearance) -> None:
    application = cast(QApplication, QApplication.instance())
    system_is_dark = application.styleHints().colorScheme() is Qt.ColorScheme.Dark
    dark = system_is_dark if appearance is Appearance.SYSTEM else appearance is Appearance.DARK
    shades = _DARK if dark else _LIGHT
    template = Template((_ASSETS / "window.css").read_text(encoding="utf-8"))
    sheet = template.substitute(shades._asdict(), icons=_ASSETS.as_posix())
    if sheet != application.styleSheet():
        # Or no widget under a style sheet would inherit presentation mode's large type.
        application.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setPalette(_palette(shades))
        application.setStyleSheet(sheet)


def _palette(shades: Shades) -> QPalette:
    palette, role = QPalette(QColor(shades.panel), QColor(shades.panel)), QPalette.ColorRole
    for text in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(text, QColor(shades.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(shades.faint))
    for part, shade in {
        role.Base: shades.paper,
        role.ToolTipBase: shades.paper,
        role.AlternateBase: shades.hover,
        role.Mid: shades.line,
        role.Midlight: shades.tint,
        role.PlaceholderText: shades.muted,
        role.Highlight: shades.accent,
        role.Accent: shades.accent,
        role.Link: shades.accent,
        role.HighlightedText: "#FFFFFF",
    }.items():
        palette.setColor(part, QColor(shade))
    return palette


def icon(name: str) -> QIcon:
    return QIcon(str(_ASSETS / f"icon-{name}.svg"))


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


def muted() -> QColor:
    """For text that explains, rather than states."""
    return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)


def line() -> QColor:
    """For borders, axes and grooves."""
    return QApplication.palette().color(QPalette.ColorRole.Mid)


def tint() -> QColor:
    """Behind a selected row."""
    return QApplication.palette().color(QPalette.ColorRole.Midlight)
