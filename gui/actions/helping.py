"""The Help menu."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from ridgelab.gui import keys
from ridgelab.gui.dialogs.manual import Manual
from ridgelab.gui.widgets.menus import add_action

_PAGES = [
    ("A first &walk-through", "walkthrough", None),
    ("The &feature language", "features", keys.HELP),
    ("The &mathematics", "mathematics", None),
    ("The window and its &keys", "window", None),
]


class Helping(QObject):
    def __init__(self, window: QWidget, menu: QMenu) -> None:
        super().__init__(window)
        self._window = window
        self.manual: Manual | None = None
        for text, page, shortcut in _PAGES:
            add_action(menu, text, partial(self.open_page, page), shortcut)

    def open_page(self, page: str) -> None:
        self.manual = self.manual or Manual(self._window)
        self.manual.open_page(page)
