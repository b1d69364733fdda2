"""Runs a lesson in the real window, and brings the user's own work back afterwards."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from ridgelab.engine.document.timeline import Timeline
from ridgelab.engine.lessons import Lesson
from ridgelab.gui import theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.store import Overlay, Store
from ridgelab.gui.widgets.controls import button, column, heading, plain_label, row


class LessonBar(QFrame):
    step_shown = Signal(dict)
    """The step's settings, of which the window handles `tab` and `race`."""
    running_changed = Signal(bool)

    def __init__(self, store: Store, controller: Controller) -> None:
        super().__init__()
        self._store, self._controller = store, controller
        self._lesson: Lesson | None = None
        self._index = 0
        self._own_overlays = store.overlays
        self._title, self.text = heading(""), plain_label(wrap=True)
        self.back = button("Back", "The previous step", lambda: self._go(self._index - 1))
        self.next = button("Next", "The next step", lambda: self._go(self._index + 1))
        self.close_button = button("Leave lesson", "Go back to your own work", self.leave)
        self.setStyleSheet(f"LessonBar {{ border: 2px solid {theme.DATA}; border-radius: 4px }}")
        controls = row(self._title, None, self.back, self.next, self.close_button)
        self.setLayout(column(controls, self.text, margin=5))
        self.hide()

    def start(self, lesson: Lesson) -> None:
        if self._store.shelved is None:
            self._store.shelved, self._own_overlays = self._store.timeline, self._store.overlays
        self._lesson = lesson
        self._go(0, keep_pins=False)
        self.show()
        self.running_changed.emit(True)

    def leave(self) -> None:
        if own := self._store.shelved:
            self._end(own)

    def give_way(self) -> None:
        """Something was opened during the lesson: it takes over, and Undo leads to the old work."""
        if own := self._store.shelved:
            self._end(own.edited("Open", self._store.experiment))

    def _end(self, timeline: Timeline) -> None:
        self._store.shelved = None
        self._controller.stop_playing()
        self._store.switch_to(timeline)
        self._store.set_overlays(self._own_overlays)
        self.hide()
        self.running_changed.emit(False)

    def _go(self, index: int, keep_pins: bool = True) -> None:
        assert self._lesson is not None
        self._index, steps = index, self._lesson.steps
        step = steps[index]
        self._title.setText(f"{self._lesson.title}: {index + 1} of {len(steps)}")
        self.text.setText(step.text)
        self.back.setEnabled(index > 0)
        self.next.setEnabled(index < len(steps) - 1)
        self._controller.stop_playing()
        self._store.set_overlays(frozenset(map(Overlay, step.settings.get("show", ()))))
        pins = self._store.experiment.pins if keep_pins else ()
        self._store.switch_to(Timeline(replace(step.experiment(), pins=pins)))
        self.step_shown.emit(step.settings)
