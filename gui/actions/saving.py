"""Save and Save As, the window's title, and the questions that protect unsaved work."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from ridgelab.engine.document.documents import Document, Documents
from ridgelab.engine.document.experiment_file import (
    SUFFIX,
    FileVersion,
    is_experiment_file,
    read_experiment,
    write_experiment,
)
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.task import Task
from ridgelab.gui.actions.autosave import Autosave
from ridgelab.gui.actions.opening import Opening
from ridgelab.gui.actions.recent import Recent, remember
from ridgelab.gui.actions.recovery import RecoveryCopy, claim_orphan
from ridgelab.gui.actions.writing import (
    WRITING,
    ask_path,
    free_lane,
    protected_files,
    suggested_path,
)
from ridgelab.gui.dialogs.question import Answer, ask
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.menus import add_action

Role = QMessageBox.ButtonRole
Then = Callable[[], object]


class Saving(QObject):
    closed = Signal()

    def __init__(
        self, window: QMainWindow, store: Store, lanes: Lanes, opening: Opening, menu: QMenu
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._lanes = window, store, lanes
        self._opening = opening
        self._lane = lanes[f"{WRITING}-experiment"]
        self._documents = Documents(store.experiment)
        self._autosave = Autosave(self, store, lanes)
        self._given_up: Experiment | None = None
        self._saves_waiting = 0
        self._interrupted = False
        self.asks_on_closing = True
        self.recent = Recent(menu, opening.open_path)
        menu.addSeparator()
        add_action(
            menu, "&Save", partial(self._save_shown, self.save), QKeySequence.StandardKey.Save
        )
        add_action(menu, "Save &as…", partial(self._save_shown, self.save_as), "Ctrl+Shift+S")
        opening.guard = self.guard
        opening.opened.connect(self._opened)
        # Deferred, so that an Open or a lesson's start is complete by the time it is judged.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._show)
        store.experiment_changed.connect(self._timer.start)
        self._timer.start()

    @property
    def unsaved(self) -> bool:
        return self._document.unsaved(self._store.own_work)

    def save(self, then: Then = lambda: None) -> None:
        """`then` is called only once the file is safely written."""
        if path := self._document.path:
            self.save_to(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        suggested = self._document.path or suggested_path(self._store.own_work, SUFFIX)
        ask_path(self._window, "Save the experiment", suggested, partial(self.save_to, then=then))

    def save_to(self, path: Path, then: Then = lambda: None) -> None:
        """Waits for an edit to be fitted or taken back, so that the file always opens."""

        def ready() -> bool:
            # Saves go in turn: a second would cancel the first, or finish before it.
            return not (self._fitting or self._lane.busy_since)

        def start() -> None:
            self._saves_waiting -= 1
            version = self._document.version
            if version and version.replaced_at(path):
                self._ask_about_replaced(path, then)
            else:
                self._write(path, then)

        self._saves_waiting += 1
        self._when(ready, start)

    def guard(self, go_on: Then) -> None:
        """Calls `go_on` once the work is saved or given up; never, if the user cancels."""
        self._when(lambda: not self._saving, partial(self._ask_first, go_on))

    def may_close(self) -> bool:
        """If not yet, this closes the window itself once it may."""
        unsaved = self.unsaved and self._store.own_work is not self._given_up
        if self._interrupted:
            self._autosave.leave_behind(self._store.proven if unsaved else None)
        elif self._writing:
            self._store.announced.emit("Closing once the file is written.")
            self._when(lambda: not self._writing, self._window.close)
            return False
        elif unsaved and self.asks_on_closing:
            self._ask_first(self._close)
            return False
        else:
            self._autosave.leave_behind(None)
        self._timer.stop()
        self.closed.emit()
        return True

    def close_unasked(self) -> None:
        """For Ctrl+C. The next window offers any unsaved work, as after a crash."""
        self._interrupted = True
        self._window.close()

    def offer_recovery(self) -> None:
        if not (orphan := claim_orphan()):
            return

        def discard() -> None:
            orphan.discard()
            self.offer_recovery()

        when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(orphan.path.stat().st_mtime))
        answers = [
            Answer("&Recover", Role.AcceptRole, lambda: self.guard(partial(self._recover, orphan))),
            Answer("&Discard", Role.DestructiveRole, discard),
            Answer("&Later", Role.RejectRole, orphan.release),
        ]
        text = f"Ridgelab stopped with unsaved work, last changed on {when}. Recover it?"
        ask(self._window, text, answers, modal=False)

    def _write(self, path: Path, then: Then) -> None:
        work, document = self._store.proven, self._document
        protected = protected_files(self._store)

        def write(task: Task) -> FileVersion:
            write_experiment(work, path, task, protected)
            return FileVersion.of(path)

        def saved(version: FileVersion) -> None:
            document.safe, document.version = work, version
            remember(path)
            self._show()
            self._store.announced.emit(f"Saved {path.name}.")
            then()

        self._lane.run(write, saved)

    def _ask_about_replaced(self, path: Path, then: Then) -> None:
        answers = [
            Answer("Save &as…", Role.AcceptRole, partial(self.save_as, then)),
            Answer("&Overwrite", Role.DestructiveRole, partial(self._write, path, then)),
            Answer("Cancel", Role.RejectRole),
        ]
        text = (
            f"{path.name} has changed on the disk since this window opened or saved it, "
            "perhaps in another window. Overwriting it loses those changes."
        )
        ask(self._window, text, answers)

    def _save_shown(self, save_own_work: Then) -> None:
        """A lesson's model goes to a file of its own, never over the work that it set aside."""
        if self._store.shelved is None:
            save_own_work()
            return
        store = self._store
        protected = [*protected_files(store), *filter(None, [self._document.path])]

        def write(path: Path) -> None:
            free_lane(self._lanes).run(
                partial(write_experiment, store.experiment, path, protected=protected),
                lambda _: store.announced.emit(f"Saved the lesson's model as {path.name}."),
            )

        def write_once_fitted(path: Path) -> None:
            self._when(lambda: not self._fitting, partial(write, path))

        suggested = suggested_path(store.experiment, SUFFIX)
        ask_path(self._window, "Save the lesson's model", suggested, write_once_fitted)

    @property
    def _document(self) -> Document:
        return self._documents.of(self._store.own_work)

    @property
    def _name(self) -> str:
        path = self._document.path
        return path.name if path else self._store.own_work.table.name

    @property
    def _writing(self) -> bool:
        return self._saving or any(lane.name.startswith(WRITING) for lane in self._lanes.busy)

    @property
    def _fitting(self) -> bool:
        return not self._store.current and bool(self._lanes["descent"].busy_since)

    @property
    def _saving(self) -> bool:
        return bool(self._saves_waiting or self._lane.busy_since)

    def _when(self, ready: Callable[[], bool], then: Then) -> None:
        if ready():
            then()
        else:
            QTimer.singleShot(20, self, lambda: self._when(ready, then))

    def _ask_first(self, go_on: Then) -> None:
        if not self.unsaved:
            go_on()
            return
        answers = [
            # Asked again after the save, in case of an edit made while it ran.
            Answer("&Save", Role.AcceptRole, lambda: self.save(partial(self._ask_first, go_on))),
            Answer("&Don't save", Role.DestructiveRole, go_on),
            Answer("Cancel", Role.RejectRole),
        ]
        ask(self._window, f"Save your work on {self._name}?", answers)

    def _close(self) -> None:
        self._given_up = self._store.own_work
        self._window.close()

    def _opened(self, version: FileVersion | None) -> None:
        saved = version if version and is_experiment_file(version.path) else None
        self._documents.begin(Document(self._store.experiment, saved), self._store.timeline)
        if version:
            remember(version.path)
        self._show()

    def _recover(self, orphan: RecoveryCopy) -> None:
        def adopt(experiment: Experiment) -> None:
            self._opening.adopt("Recover", experiment)
            self._document.safe = None
            self._show()
            self._when(lambda: self._store.current, partial(fitted, self._document))

        def fitted(document: Document) -> None:
            # If the fit failed or was cancelled, the copy is still all there is of that work.
            if self._document is document:
                self._autosave.take_over(orphan)
                self._show()
            else:
                orphan.release()

        agreed = self._store.own_work
        self._lanes["loading"].run(
            partial(read_experiment, orphan.path),
            lambda experiment: self._opening.guard_since(agreed, partial(adopt, experiment)),
        )

    def _show(self) -> None:
        unsaved = self.unsaved
        # Qt puts the platform's own mark in place of [*], and reads a doubled one as text.
        self._window.setWindowTitle(f"{self._name.replace('[*]', '[*][*]')}[*] – Ridgelab")
        self._window.setWindowModified(unsaved)
        self._autosave.keep(self._store.own_work if unsaved else None)
