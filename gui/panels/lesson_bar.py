"""Steps through a lesson in the real window, and brings the user's own work back afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from ridgelab.engine.document.timeline import Timeline
from ridgelab.engine.lesson import Lesson, LessonStep, hypothesis
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.views.pins import MOST_PINS
from ridgelab.gui import keys, theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import button, column, heading, plain_label, row, styled
from ridgelab.gui.widgets.menus import literal
from ridgelab.gui.widgets.readout import Readout

_BACK, _NEXT = "PgUp", "PgDown"  # The keys that a presenter's clicker sends.


class LessonBar(QFrame):
    started = Signal()
    """The user's own work is about to be set aside."""
    step_shown = Signal()
    ended = Signal()

    def __init__(self, store: Store, controller: Controller) -> None:
        super().__init__()
        self._store, self._controller = store, controller
        self._lessons: Sequence[Lesson] = ()
        self._index = 0
        self._solver: Solver | None = None
        self.title, self.text = heading(""), plain_label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.title.setMinimumWidth(1)
        self.hypothesis = Readout("The hypothesis")
        self.everything = styled(
            button("All controls", "Show what this step has hidden", lambda: None), "flat"
        )
        self.everything.setCheckable(True)
        self.close_button = styled(button("Leave", "Go back to your own work", self.leave), "flat")
        self.back = button("Back", keys.hinted("The previous step", _BACK), self._go_back)
        self.next = styled(button("Next", keys.hinted("Go on", _NEXT), self._go_on), "inviting")
        for key, control in ((_BACK, self.back), (_NEXT, self.next)):
            QShortcut(QKeySequence(key), self).activated.connect(control.click)
        top = row(self.title, None, self.everything, self.close_button, self.back, self.next)
        layout = column(top, self.text, self.hypothesis, gap=theme.TIGHT)
        layout.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.GAP)
        styled(self, "note").setLayout(layout)
        self.hide()
        store.frame_changed.connect(self._show_hypothesis)

    @property
    def step(self) -> LessonStep | None:
        return self._lessons[0].steps[self._index] if self._lessons else None

    def start(self, *lessons: Lesson) -> None:
        """Each leads on to the next."""
        if self._store.shelved is None:
            self.started.emit()
            self._store.shelved = self._store.timeline
        self._lessons = lessons
        self._go(0, keep_pins=False)
        self.show()

    def leave(self) -> None:
        if own := self._store.shelved:
            self._end(own)

    def give_way(self) -> None:
        """Something was opened during the lesson: it takes over, and Undo leads to the old work."""
        if own := self._store.shelved:
            self._end(own.edited("Open", self._store.experiment))

    def _end(self, timeline: Timeline) -> None:
        self._store.shelved, self._lessons = None, ()
        self._controller.stop_playing()
        self._store.switch_to(timeline)
        self.hide()
        self.ended.emit()

    def _go_back(self) -> None:
        self._go(self._index - 1)

    def _go_on(self) -> None:
        lesson, *later = self._lessons
        if self._index + 1 < len(lesson.steps):
            self._go(self._index + 1)
        elif later:
            self.start(*later)
        else:
            self.leave()

    def _go(self, index: int, keep_pins: bool = True) -> None:
        lesson, *later = self._lessons
        self._index, step = index, lesson.steps[index]
        self.title.setText(f"{lesson.title}: {index + 1} of {len(lesson.steps)}")
        self.text.setText(step.staging.text)
        self.hypothesis.setVisible(step.staging.hypothesis)
        self.back.setEnabled(index > 0)
        if index + 1 < len(lesson.steps):
            self.next.setText("Next")
        else:
            self.next.setText(f"Next lesson: {literal(later[0].title)}" if later else "Finish")
        self.next.setAccessibleName(self.next.text())
        pins = step.experiment.pins
        if keep_pins:
            given = {each.staging.compare for each in lesson.steps}
            own = (pin for pin in self._store.experiment.pins if pin.name not in given)
            pins = (*own, *pins)[:MOST_PINS]
        self._controller.stop_playing()
        self._store.switch_to(Timeline(replace(step.experiment, pins=pins)))
        self.step_shown.emit()

    def _show_hypothesis(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        if not self._lessons:
            self._solver = None
        elif fit.solver is not self._solver:
            self._solver = fit.solver
            self.hypothesis.set_text(hypothesis(fit.design, fit.experiment.scaling))
