"""Save and Save As, the window's title, and the questions that protect unsaved work."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from ridgelab.engine.document.documents import Document, Documents
from ridgelab.engine.document.experiment_file import (
    SUFFIX,
    is_experiment_file,
    read_experiment,
    write_experiment,
)
from ridgelab.engine.experiment import Experiment
from ridgelab.gui.actions.autosave import Autosave
from ridgelab.gui.actions.menus import add_action
from ridgelab.gui.actions.opening import Opening
from ridgelab.gui.actions.recent import Recent, remember
from ridgelab.gui.actions.recovery import RecoveryCopy, claim_orphan
from ridgelab.gui.actions.writing import (
    WRITING,
    ask_path,
    free_lane,
    own_work,
    protected_files,
    suggested_path,
)
from ridgelab.gui.dialogs.question import Answer, ask
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store

Role = QMessageBox.ButtonRole
Then = Callable[[], object]


class Saving(QObject):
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
        return self._document.unsaved(own_work(self._store))

    def save(self, then: Then = lambda: None) -> None:
        """`then` is called only once the file is safely written."""
        if path := self._document.path:
            self.save_to(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        suggested = self._document.path or suggested_path(own_work(self._store), SUFFIX)
        ask_path(self._window, "Save the experiment", suggested, partial(self.save_to, then=then))

    def save_to(self, path: Path, then: Then = lambda: None) -> None:
        work, document = own_work(self._store), self._document
        write = partial(write_experiment, work, path, protected=protected_files(self._store))

        def saved(_: None) -> None:
            document.safe, document.path = work, path.absolute()
            remember(path)
            self._show()
            self._store.announced.emit(f"Saved {path.name}.")
            then()

        # Saves go in turn: a second would cancel the first, or finish before it.
        self._when(lambda: not self._lane.busy_since, lambda: self._lane.run(write, saved))

    def guard(self, go_on: Then) -> None:
        """Calls `go_on` once the work is saved or given up; never, if the user cancels."""
        self._when(lambda: not self._lane.busy_since, partial(self._ask_first, go_on))

    def may_close(self) -> bool:
        """If not yet, this closes the window itself once it may."""
        if self._writing:
            self._store.announced.emit("Closing once the file is written.")
            self._when(lambda: not self._writing, self._window.close)
        elif self.unsaved and own_work(self._store) is not self._given_up:
            self._ask_first(self._close)
        else:
            self._timer.stop()
            self._autosave.close()
            return True
        return False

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

    def _save_shown(self, save_own_work: Then) -> None:
        """A lesson's model goes to a file of its own, never over the work that it set aside."""
        if self._store.shelved is None:
            save_own_work()
            return
        shown, store = self._store.experiment, self._store
        protected = [*protected_files(store), *filter(None, [self._document.path])]

        def write(path: Path) -> None:
            free_lane(self._lanes).run(
                partial(write_experiment, shown, path, protected=protected),
                lambda _: store.announced.emit(f"Saved the lesson's model as {path.name}."),
            )

        ask_path(self._window, "Save the lesson's model", suggested_path(shown, SUFFIX), write)

    @property
    def _document(self) -> Document:
        return self._documents.of(own_work(self._store))

    @property
    def _name(self) -> str:
        path = self._document.path
        return path.name if path else own_work(self._store).table.name

    @property
    def _writing(self) -> bool:
        return any(lane.name.startswith(WRITING) for lane in self._lanes.busy)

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
        self._given_up = own_work(self._store)
        self._window.close()

    def _opened(self, path: Path | None) -> None:
        saved = path.absolute() if path and is_experiment_file(path) else None
        self._documents.begin(Document(self._store.experiment, saved), self._store.timeline)
        if path:
            remember(path)
        self._show()

    def _recover(self, orphan: RecoveryCopy) -> None:
        def adopt(experiment: Experiment) -> None:
            self._store.replace("Recover", experiment)
            self._opening.opened.emit(None)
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

        self._lanes["loading"].run(partial(read_experiment, orphan.path), adopt)

    def _show(self) -> None:
        unsaved = self.unsaved
        # Qt puts the platform's own mark in place of [*], and reads a doubled one as text.
        self._window.setWindowTitle(f"{self._name.replace('[*]', '[*][*]')}[*] – Ridgelab")
        self._window.setWindowModified(unsaved)
        self._autosave.keep(own_work(self._store) if unsaved else None)
