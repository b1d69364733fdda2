"""Undo and Redo."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from gui.actions.menus import add_action, literal
from gui.store import Store


class Editing(QObject):
    def __init__(self, store: Store, menu: QMenu) -> None:
        super().__init__(menu)
        self._store = store
        self.undo = add_action(menu, "&Undo", store.undo, QKeySequence.StandardKey.Undo)
        self.redo = add_action(menu, "&Redo", store.redo, QKeySequence.StandardKey.Redo)
        store.experiment_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        timeline = self._store.timeline
        for action, verb, steps in (
            (self.undo, "&Undo", timeline.past),
            (self.redo, "&Redo", timeline.future),
        ):
            action.setEnabled(bool(steps))
            action.setText(f"{verb} {literal(steps[-1].label)}" if steps else verb)
