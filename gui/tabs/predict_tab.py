"""Type inputs and read the prediction, or type a value and find the inputs that give it."""

import html
from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QTextEdit

from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.task import Task
from ridgelab.engine.views.answers import Prediction, goal_names, predict_at, solve_for
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.views.section import typical_values
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, button, column, described, heading, row
from ridgelab.gui.widgets.input_form import InputForm
from ridgelab.gui.widgets.number_box import read_number
from ridgelab.gui.widgets.view import View

# With more than these, answering during a drag would slow it.
_MOST_COLUMNS_LIVE = 24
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
        return cls(design, design.schema.ranges, typical_values(design), goal_names(fit))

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
        solving = column(
            row(heading("Solve for"), self.unknown),
            row("where", self.goal_name, "=", self.goal),
            self.solutions,
        )
        self.whole_file = button("A file…", "Predict every row of a table", self.file_wanted.emit)
        predicting = column(row(heading("Prediction"), None, self.whole_file), self.prediction)
        layout = column(self.form, predicting, solving, margin=theme.GAP)
        for index, share in enumerate((4, 3, 3)):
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
        self.unknown.offer(
            [(given.name, given.name) for given in subject.inputs if not given.levels]
        )
        self.goal_name.offer([(name, name) for name in subject.goal_names])
        self.redraw()

    def _show(self, prediction: Prediction) -> None:
        lines = [f"⚠ {html.escape(caution)}" for caution in prediction.cautions]
        first, *others = (list(map(html.escape, one.lines)) for one in prediction.estimates)
        lines = [f"<b>{first[0]}</b>", *lines, *first[1:]]
        for value, *intervals in others:
            lines += [f"<b>{value}</b>", *intervals]
        self.prediction.setHtml("<br>".join(lines))

    def _solve(self, fit: Fit, subject: _Subject, typed: Mapping[str, str]) -> None:
        unknown = next(
            (given for given in subject.inputs if given.name == self.unknown.value), None
        )
        text, original = self.goal.text(), self.goal_name.value != subject.goal_names[-1]
        self.goal.setEnabled(unknown is not None)
        if unknown is None or not text.strip():
            self._lanes["solve"].cancel()
            self.solutions.clear()
            nothing = "No number or date to solve for."
            self.solutions.setPlaceholderText(_SOLVING_HINT if unknown else nothing)
            return

        def work(task: Task) -> str:
            if (goal := read_number(text)) is None:
                raise InputError(f"The value to reach must be a number, not “{text}”.")
            values = subject.values(typed, but=unknown)
            return solve_for(fit, unknown, goal, original, values, task).sentence

        self._lanes["solve"].run(work, self.solutions.setPlainText, self.solutions.setPlainText)
