"""The menu of recently opened and saved files, shared by all windows."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QMenu

from ridgelab.gui.widgets.menus import add_action, literal

_KEY = "files/recent"
_MOST = 10


def _names() -> list[str]:
    stored = QSettings().value(_KEY, [], list)
    return [*map(str, stored)] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    QSettings().setValue(_KEY, [*dict.fromkeys([os.path.abspath(path), *_names()])][:_MOST])


class Recent(QObject):
    def __init__(self, menu: QMenu, open_path: Callable[[Path], None]) -> None:
        super().__init__(menu)
        self.menu, self._open_path = menu.addMenu("Open &recent"), open_path
        self.menu.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.menu.clear()
        paths = [*map(Path, _names())]
        for path in paths:
            text = literal(f"{path.name}  ({path.parent})")
            add_action(self.menu, text, partial(self._open_path, path))
        self.menu.addSeparator()
        clear = add_action(self.menu, "&Clear this list", lambda: QSettings().remove(_KEY))
        clear.setEnabled(bool(paths))
