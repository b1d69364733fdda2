"""The choice of light, dark or the system's colours, which is remembered."""

from functools import partial

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu

from ridgelab.gui import theme
from ridgelab.gui.theme import Appearance
from ridgelab.gui.widgets.menus import add_action

_CHOICES = {
    Appearance.SYSTEM: ("As the &system", Qt.ColorScheme.Unknown),
    Appearance.LIGHT: ("&Light", Qt.ColorScheme.Light),
    Appearance.DARK: ("&Dark", Qt.ColorScheme.Dark),
}


class Appearances(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        saved = QSettings().value("appearance")
        self.chosen = next((each for each in Appearance if each == saved), Appearance.SYSTEM)
        self._apply()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def fill(self, menu: QMenu) -> None:
        group = QActionGroup(self)
        for appearance, (text, _) in _CHOICES.items():
            action = group.addAction(add_action(menu, text, partial(self.choose, appearance)))
            action.setCheckable(True)
            action.setChecked(appearance is self.chosen)

    def choose(self, appearance: Appearance) -> None:
        self.chosen = appearance
        QSettings().setValue("appearance", str(appearance))
        self._apply()

    def _apply(self) -> None:
        QGuiApplication.styleHints().setColorScheme(_CHOICES[self.chosen][1])  # The title bar.
        theme.apply(self.chosen)
