"""The feature builder: buttons for the mouse, a box for typing, and the list they fill."""

import re
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from ridgelab.engine.errors import FormulaError, InputError
from ridgelab.engine.experiment import features_from, typed_features
from ridgelab.engine.features import building
from ridgelab.engine.features.binding import Feature, bind_features
from ridgelab.engine.features.grammar import PLAIN_NAME, QUOTED_NAME, split_terms
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.limits import MAX_DEGREE
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.term_list import TermList
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import (
    Chooser,
    button,
    column,
    described,
    heading,
    plain_label,
    row,
)
from ridgelab.gui.widgets.term_input import TermInput

_OPERATIONS = {
    "column": ("a", "Add column a as it is"),
    "poly": ("poly", "Add powers 1 to n of a, with n set by the degree spinner"),
    "power": ("aⁿ", "Add the next power of a: a², then a³, and so on"),
    "root": ("√a", "Add the square root of a, which rises ever more slowly"),
    "log": ("log a", "Add the natural logarithm of a"),
    "product": ("a × b", "Add the product of a and b, as area is frontage × depth"),
    "ratio": ("a ÷ b", "Add the ratio of a to b"),
}


class Builder(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[object, ...] = ()
        self._last_typed = ""
        self.first = Chooser("Column a", "The column that the buttons work on")
        self.second = Chooser("Column b", "The second column of a product or a ratio")
        self.buttons = {
            operation: button(text, tip, partial(self._build, operation), tip)
            for operation, (text, tip) in _OPERATIONS.items()
        }
        for control in self.buttons.values():
            control.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.input = described(
            TermInput(), "Type a term", "Press Enter to add it. F1 lists the forms"
        )
        self.input.setObjectName("featureInput")
        self.input.setPlaceholderText("or type a term, such as sqrt(size)")
        self.input.returnPressed.connect(self._add_typed)
        self.error = plain_label(wrap=True)
        self.error.setStyleSheet(f"border-left: 3px solid {theme.MODEL}; padding-left: 4px")
        self.error.hide()
        self.input.textEdited.connect(self.error.hide)
        self.terms = TermList(store, lanes)
        self.terms.retyped.connect(self._retype)
        self.terms.currentItemChanged.connect(self._show_selection)
        self.degree = described(QSpinBox(), "Degree", "The highest power in the selected poly")
        self.degree.setObjectName("degreeSpin")
        self.degree.setRange(1, MAX_DEGREE)
        self.degree.setKeyboardTracking(False)
        self.degree.valueChanged.connect(self._set_degree)
        self.edit_button = button("Edit", "Retype the selected term (F2)", self.terms.edit_selected)
        self.remove_button = button(
            "Remove", "Remove the selected term (Delete)", self.terms.remove_selected
        )
        self.title_row = row(heading("Features"), None)
        self.setLayout(
            column(
                self.title_row,
                row("a", self.first, "b", self.second),
                row(*self.buttons.values()),
                self.input,
                self.error,
                self.terms,
                row("Degree", self.degree, None, self.edit_button, self.remove_button),
            )
        )
        store.experiment_changed.connect(self._show)
        store.frame_changed.connect(self._forget_typed)
        store.failed.connect(self._give_back_typed)
        self._show()

    def _build(self, operation: str) -> None:
        features, position = building.built(
            self._store.experiment.features, operation, self.first.value, self.second.value
        )
        if self._commit("Add term", features):
            self.terms.select(position)

    def _add_typed(self) -> None:
        text, experiment = self.input.text().strip(), self._store.experiment
        typed = typed_features(text, experiment.table)
        if typed and self._commit("Add term", (*experiment.features, *typed)):
            self._last_typed = text
            self.input.clear()
            self.terms.select(len(experiment.features) + len(typed) - 1)

    def _retype(self, position: int, text: str) -> None:
        features = self._store.experiment.features
        edited = (
            *features[:position],
            *features_from(*split_terms(text)),
            *features[position + 1 :],
        )
        self._commit("Edit term", edited)

    def _commit(self, label: str, features: tuple[Feature, ...]) -> bool:
        try:
            bind_features(features, self._store.experiment.table)
        except InputError as error:
            self._show_error(error)
            return False
        self.error.hide()
        self._store.edit(label, features=features)
        return True

    def _show_error(self, error: InputError) -> None:
        self.error.setText(str(error))
        self.error.show()
        if isinstance(error, FormulaError) and (start := self.input.text().find(error.text)) >= 0:
            self.input.setCursorPosition(start + error.position)
            self.input.cursorWordForward(True)

    def _forget_typed(self) -> None:
        if self._store.current:
            self._last_typed = ""

    def _give_back_typed(self) -> None:
        """Some faults show only on the rows, after the box has been emptied."""
        if self._last_typed and not self.input.text():
            self.input.setText(self._last_typed)

    @property
    def _poly(self) -> int | None:
        """The selected entry if it is a poly, else the first that is."""
        features, position = self._store.experiment.features, self.terms.position
        if position is not None and position < len(features):  # noqa: SIM102
            if building.degree_of(features[position]):
                return position
        return building.first_poly(features)

    def _set_degree(self, degree: int) -> None:
        features, position = self._store.experiment.features, self._poly
        if position is not None:
            poly = building.with_degree(features[position], degree)
            changed = building.changed(features, position, poly)
            self._store.edit("Change degree", merge=True, features=changed)

    def _show(self) -> None:
        experiment = self._store.experiment
        before, self._shown = (
            self._shown,
            (experiment.table.name, experiment.table, experiment.features),
        )
        if before == self._shown:
            return
        names = [*experiment.table.by_name, *building.term_names(experiment.features)]
        self.input.set_names(names)
        for chooser in (self.first, self.second):
            chooser.offer([(name, name) for name in names])
        if before[:1] != self._shown[:1]:
            self._preselect_columns()
        self._show_selection()

    def _preselect_columns(self) -> None:
        experiment = self._store.experiment
        typed = re.findall(
            f"{QUOTED_NAME}|{PLAIN_NAME}", " ".join(f.text for f in experiment.features)
        )
        inputs = [name for name in experiment.table.by_name if name != experiment.target]
        # Ids and dates tend to come first in a table, so start at the model's own input.
        start = next((at for at, name in enumerate(inputs) if quoted(name) in typed), 0)
        inputs = inputs[start:] + inputs[:start]
        for chooser, name in zip((self.first, self.second), inputs * 2, strict=False):
            chooser.choose(name)

    def _show_selection(self) -> None:
        position = self._poly
        self.degree.setEnabled(position is not None)
        if position is not None:
            with QSignalBlocker(self.degree):
                degree = building.degree_of(self._store.experiment.features[position])
                self.degree.setValue(degree or 1)
        for control in (self.edit_button, self.remove_button):
            control.setEnabled(self.terms.position is not None)
