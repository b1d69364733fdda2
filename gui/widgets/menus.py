"""Shorthand for filling menus."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu


def add_action(
    menu: QMenu,
    text: str,
    on_trigger: Callable[[], object],
    shortcut: QKeySequence.StandardKey | str | None = None,
) -> QAction:
    """A text `shortcut` may list several, as "Ctrl+R; F9"."""
    action = menu.addAction(text)
    action.triggered.connect(lambda: on_trigger())
    if isinstance(shortcut, str):
        action.setShortcuts(QKeySequence.listFromString(shortcut))
    elif shortcut is not None:
        action.setShortcuts(shortcut)
    return action


def add_switch(
    menu: QMenu, text: str, on_switch: Callable[[bool], object], shortcut: str | None = None
) -> QAction:
    action: QAction = add_action(menu, text, lambda: on_switch(action.isChecked()), shortcut)
    action.setCheckable(True)
    return action


def literal(text: str) -> str:
    """Users' text for a menu or a button, where & would mark a shortcut."""
    return text.replace("&", "&&")
