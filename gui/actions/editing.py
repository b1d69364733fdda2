"""Undo, Redo, and edits to the selected rows."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ridgelab.engine.arrays import Indices
from ridgelab.engine.tables.edits import with_rows_toggled, without_rows
from ridgelab.engine.tables.table import Table
from ridgelab.gui import keys
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.menus import add_action, literal


class Editing(QObject):
    def __init__(self, store: Store, menu: QMenu) -> None:
        super().__init__(menu)
        self._store = store
        self.undo = add_action(menu, "&Undo", store.undo, QKeySequence.StandardKey.Undo)
        self.redo = add_action(menu, "&Redo", store.redo, QKeySequence.StandardKey.Redo)
        menu.addSeparator()
        self._on_selection = [
            add_action(menu, "E&xclude or restore selected rows", self._toggle, keys.EXCLUDE_ROWS),
            add_action(menu, "&Delete selected rows", self._delete, keys.DELETE_ROWS),
        ]
        self._restore = add_action(menu, "Restore &all excluded rows", self._restore_all)
        store.selection_changed.connect(self._show)
        store.experiment_changed.connect(self._show)
        self._show()

    def _toggle(self) -> None:
        self._edit_selection("Exclude or restore rows", with_rows_toggled)

    def _delete(self) -> None:
        self._edit_selection("Delete rows", without_rows)

    def _edit_selection(self, label: str, change: Callable[[Table, Indices], Table]) -> None:
        store = self._store
        if store.current:  # Otherwise the selection may be of another table's rows.
            store.edit(label, table=change(store.experiment.table, store.selection))

    def _restore_all(self) -> None:
        self._store.edit("Restore rows", table=replace(self._store.experiment.table, excluded=None))

    def _show(self) -> None:
        for action in self._on_selection:
            action.setEnabled(len(self._store.selection) > 0)
        self._restore.setEnabled(self._store.experiment.table.excluded is not None)
        timeline = self._store.timeline
        for action, verb, steps in (
            (self.undo, "&Undo", timeline.past),
            (self.redo, "&Redo", timeline.future),
        ):
            action.setEnabled(bool(steps))
            action.setText(f"{verb} {literal(steps[-1].label)}" if steps else verb)
