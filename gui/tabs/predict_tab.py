"""Type inputs and read the prediction, or type a value and find the inputs that give it."""

import html
from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QTextEdit

from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import Variable
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.task import Task
from ridgelab.engine.views.answers import (
    Prediction,
    Solved,
    goal_names,
    modelled_name,
    predict_at,
    solve_for,
)
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.section import typical_values
from ridgelab.engine.views.survivors import leading_inputs
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, Spinner, button, column, described, heading, row
from ridgelab.gui.widgets.input_form import InputForm
from ridgelab.gui.widgets.number_box import read_number
from ridgelab.gui.widgets.view import View

# With more than these, answering during a drag would slow it.
_MOST_COLUMNS_LIVE = 24
_MOST_READINGS = 1_000_000
_SOLVING_HINT = "Type the value to reach."


@dataclass(frozen=True)
class _Subject:
    """What there is to ask about a design."""

    design: Design
    inputs: tuple[Input, ...]
    typical: dict[str, float]
    goal_names: list[str]

    @classmethod
    def of(cls, fit: Fit, task: Task) -> "_Subject":
        design = fit.design
        names = [*goal_names(fit)[:-1], modelled_name(design)]
        by_name = {given.name: given for given in design.schema.ranges}
        inputs = tuple(by_name[name] for name in leading_inputs(fit))
        return cls(design, inputs, typical_values(design), names)

    def values(self, typed: Mapping[str, str], but: Input | None = None) -> dict[str, float]:
        return self.typical | {
            given.name: given.read(typed[given.name], read_number)
            for given in self.inputs
            if typed.get(given.name, "").strip() and given is not but
        }


def _output(name: str) -> QTextEdit:
    box = QTextEdit(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
    box.setAccessibleName(name)
    box.setFrameShape(QFrame.Shape.NoFrame)
    box.setMinimumHeight(2 * box.fontMetrics().lineSpacing())
    return box


class PredictTab(View):
    file_wanted = Signal()
    readings_wanted = Signal(Input, object, int)
    """The input to find, the others' values, and how many readings each row is the mean of."""

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes
        self._subject: _Subject | None = None
        self.form = InputForm()
        self.form.edited.connect(self.redraw)
        self.prediction = described(
            _output(""),
            "Prediction",
            "One new row should fall in the first interval. The second holds the curve itself: "
            "the average of many such rows.",
        )
        self.unknown = Chooser("Solve for", "The input to find.", lambda _: self.redraw())
        self.goal_name = Chooser("Units", "What the value is of.", lambda _: self.redraw())
        self.goal = described(
            QLineEdit(),
            "Value to reach",
            "The value to reach, with the other inputs as above.",
        )
        self.goal.textEdited.connect(self.redraw)
        self.solutions = _output("Solutions")
        tip = "If the value is the mean of several readings, the interval is narrower"
        self.readings = Spinner("Readings", tip, 1, _MOST_READINGS, lambda _: self.redraw())
        self.plot_it = button("Plot it", "Run the plot along this input", self._plot_unknown)
        self.readings_file = button(
            "A file…",
            "Solve for every reading in a table",
            self._ask_for_readings,
            "A file of readings",
        )
        solving = column(
            row(heading("Solve for"), self.unknown, self.readings_file),
            row("where", self.goal_name, "=", self.goal),
            row("Readings averaged", self.readings, None, self.plot_it),
            self.solutions,
        )
        self.whole_file = button("A file…", "Predict every row of a table", self.file_wanted.emit)
        predicting = column(row(heading("Prediction"), None, self.whole_file), self.prediction)
        layout = column(self.form, predicting, solving, margin=theme.GAP)
        for index, share in enumerate((5, 3, 5)):
            layout.setStretch(index, share)
        self.setLayout(layout)

    def invalidate(self) -> None:
        frame = self.store.frame
        self.live = frame is not None and frame.fit.design.basis.size <= _MOST_COLUMNS_LIVE
        if not self.live:
            self._lanes["solve"].cancel()
        super().invalidate()

    def refresh(self, frame: Frame) -> None:
        fit, subject = frame.fit, self._subject
        if subject is None or subject.design is not fit.design:
            self._lanes["solve"].cancel()
            self.store.show_reading(None)
            self._lanes["predict"].run(lambda task: _Subject.of(fit, task), self._take_up)
            return
        typed = dict(self.form.typed)
        self._lanes["predict"].run(
            lambda task: predict_at(fit, subject.values(typed), task),
            self._show,
            self.prediction.setPlainText,
        )
        self._solve(fit, subject, typed)

    def _take_up(self, subject: _Subject) -> None:
        self._subject = subject
        self.form.offer(subject.inputs, subject.typical)
        rows = self.form.verticalHeader().defaultSectionSize() * max(len(subject.inputs), 1)
        self.form.setMaximumHeight(rows + self.form.horizontalHeader().sizeHint().height() + 6)
        names = [given.name for given in subject.inputs if not given.levels]
        chosen, plotted = self.unknown.value, self._plotted
        self.unknown.offer([(name, name) for name in names])
        if chosen not in names and plotted in names:
            self.unknown.choose(plotted)
        self.goal_name.offer([(name, name) for name in subject.goal_names])
        self.redraw()

    def _show(self, prediction: Prediction) -> None:
        lines = [f"⚠ {html.escape(caution)}" for caution in prediction.cautions]
        first, *others = (list(map(html.escape, one.lines)) for one in prediction.estimates)
        lines = [f"<b>{first[0]}</b>", *lines, *first[1:]]
        for value, *intervals in others:
            lines += [f"<b>{value}</b>", *intervals]
        self.prediction.setHtml("<br>".join(lines))

    @property
    def _unknown(self) -> Input | None:
        inputs = self._subject.inputs if self._subject else ()
        return next((given for given in inputs if given.name == self.unknown.value), None)

    @property
    def _plotted(self) -> str | None:
        across = self.store.frame.scene.x_axis.column if self.store.frame else None
        return across.name if across else None

    def _solve(self, fit: Fit, subject: _Subject, typed: Mapping[str, str]) -> None:
        unknown, readings = self._unknown, self.readings.value()
        text, original = self.goal.text(), self.goal_name.value != subject.goal_names[-1]
        self.goal.setEnabled(unknown is not None)
        for control in (self.readings, self.readings_file):
            control.setEnabled(unknown is not None and not fit.design.loss.classes)
        self.plot_it.setEnabled(unknown is not None and unknown.name != self._plotted)
        if unknown is None or not text.strip():
            self._lanes["solve"].cancel()
            self._show_failure("")
            nothing = "No number or date to solve for."
            self.solutions.setPlaceholderText(_SOLVING_HINT if unknown else nothing)
            return

        def work(task: Task) -> Solved:
            if (goal := read_number(text)) is None:
                raise InputError(f"The value to reach must be a number, not “{text}”.")
            values = subject.values(typed, but=unknown)
            return solve_for(fit, unknown, goal, original, values, task, readings)

        self._lanes["solve"].run(work, self._show_solved, self._show_failure)

    def _show_solved(self, solved: Solved) -> None:
        self.solutions.setPlainText(solved.sentence)
        self.store.show_reading(solved)

    def _show_failure(self, message: str) -> None:
        self.solutions.setPlainText(message)
        self.store.show_reading(None)

    def _plot_unknown(self) -> None:
        self.store.edit("Change x axis", x_axis=Axis(Variable(self.unknown.value)).key)

    def _ask_for_readings(self) -> None:
        if self._subject and (unknown := self._unknown):
            try:
                held = self._subject.values(self.form.typed, but=unknown)
            except InputError as error:
                self._show_failure(str(error))
            else:
                self.readings_wanted.emit(unknown, held, self.readings.value())

    def hideEvent(self, event: QHideEvent) -> None:
        """The answer follows the model only while this view is open."""
        self._lanes["solve"].cancel()
        self.store.show_reading(None)
        self.invalidate()
