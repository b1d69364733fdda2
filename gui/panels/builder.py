"""The feature builder: a box for typing, buttons for the mouse, and the list they fill."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import FormulaError, InputError
from ridgelab.engine.experiment import features_from, typed_features
from ridgelab.engine.features import building
from ridgelab.engine.features.binding import Feature, bind_features
from ridgelab.engine.features.grammar import split_terms
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.views.survivors import dropped, surviving_features
from ridgelab.gui import theme
from ridgelab.gui.actions import keys
from ridgelab.gui.actions.menus import add_action
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.suggest import SuggestButton
from ridgelab.gui.panels.term_list import TermList
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.column_picker import ColumnPicker
from ridgelab.gui.widgets.controls import (
    button,
    column,
    described,
    heading,
    holder,
    menu_button,
    plain_label,
    row,
    styled,
)
from ridgelab.gui.widgets.term_input import TermInput

_BUTTONS = {
    "column": ("+ x", "Add columns as they are"),
    "poly": ("xⁿ", "Add a polynomial: the powers of a column, from 1 up to a degree"),
    "root": ("√x", "Add a square root, which rises ever more slowly"),
    "product": ("a × b", "Add a product, as area is frontage × depth"),
}
_MORE = {
    "power": "The next &power: x², then x³",
    "log": "&Logarithm",
    "ratio": "&Ratio, a ÷ b",
}
_SIGNS = {"product": "×", "ratio": "÷"}
_QUESTIONS = {"column": "Which columns?"}
_TAKE_TEXT = ("column", "product")


class Builder(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[object, ...] = ()
        self._design: Design | None = None
        self._last_typed = ""
        self.suggest = SuggestButton(store, lanes)
        tip = keys.hinted("Press Enter to add it. Help lists the forms", keys.HELP)
        self.input = described(TermInput(), "Type a term", tip)
        self.input.setObjectName("featureInput")
        self.input.returnPressed.connect(self._add_typed)
        self.error = styled(plain_label(wrap=True), "alert")
        self.error.hide()
        self.input.textEdited.connect(self.error.hide)
        self.terms = TermList(store, lanes)
        self.terms.retyped.connect(self._retype)
        self.degree = self.terms.degree
        self.buttons = {
            operation: button(text, tip, partial(self.ask, operation), tip)
            for operation, (text, tip) in _BUTTONS.items()
        }
        self.more = menu_button("More", "More kinds of term, and edits to the list", self._menu())
        buttons = [*self.buttons.values(), self.more]
        for control in buttons:
            control.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        title = row(heading("Features"), None, self.suggest)
        self.controls = holder(column(title, self.input, row(*buttons, gap=theme.TIGHT)))
        self.survivors = button(
            "Keep only the survivors", "Switch off every term whose θ is 0", self._keep_survivors
        )
        self.survivors.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.survivors.hide()
        layout = column(self.controls, self.error, self.terms, self.survivors, None)
        layout.setStretchFactor(self.terms, 1)
        self.setLayout(layout)
        store.experiment_changed.connect(self._show)
        store.frame_changed.connect(self._forget_typed)
        store.frame_changed.connect(self._offer_survivors)
        store.frame_changed.connect(self._show_example)
        store.failed.connect(self._give_back_typed)
        self._show()

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        add_action(menu, "Every usable &column", partial(self._add_text, "all"))
        for operation, text in _MORE.items():
            add_action(menu, text, partial(self.ask, operation))
        menu.addSeparator()
        menu.addActions(self.terms.menu.actions())
        return menu

    def ask(self, operation: str, first: str | None = None) -> None:
        """Ask which columns the operation is for, unless there is only one."""
        names = self._inputs(with_text=operation in _TAKE_TEXT)
        if first is not None:
            title, then = (
                f"{first} {_SIGNS[operation]} …",
                partial(self._add_pair, operation, first),
            )
        elif operation in _SIGNS:
            title, then = f"… {_SIGNS[operation]} b", partial(self._ask_second, operation)
        else:
            title, then = (
                _QUESTIONS.get(operation, "Which column?"),
                partial(self._add_each, operation),
            )
        if not names:
            self._show_error(InputError("The table has no column of numbers besides the target."))
        elif len(names) == 1:
            then(names)
        else:
            anchor = self.buttons.get(operation, self.more)
            ColumnPicker(anchor, title, names, then, ticked=() if operation == "column" else None)

    def _inputs(self, with_text: bool) -> list[str]:
        """Those that the model already uses come first."""
        experiment, frame = self._store.experiment, self._store.frame
        columns = [
            column.name
            for column in experiment.table.columns
            if column.name not in (experiment.target, *experiment.ignore)
            and (with_text or column.kind is not Kind.TEXT)
        ]
        used = set(frame.fit.design.inputs) if frame else set()
        columns.sort(key=lambda name: name not in used)
        return [*columns, *building.term_names(experiment.features)]

    def _ask_second(self, operation: str, names: list[str]) -> None:
        self.ask(operation, names[0])

    def _add_pair(self, operation: str, first: str, names: list[str]) -> None:
        self._add(*building.built(self._store.experiment.features, operation, first, names[0]))

    def _add_each(self, operation: str, names: list[str]) -> None:
        features, position = self._store.experiment.features, 0
        for name in names:
            features, position = building.built(features, operation, name, name)
        if names:
            self._add(features, position)

    def _add(self, features: tuple[Feature, ...], position: int) -> None:
        if self._commit("Add term", features):
            self.terms.select(position)

    def _add_text(self, text: str) -> None:
        features = self._store.experiment.features
        self._add((*features, Feature(text)), len(features))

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

    def _offer_survivors(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        self.survivors.setVisible(fit.experiment.l1 > 0)
        self.survivors.setEnabled(bool(dropped(fit).any()))

    def _keep_survivors(self) -> None:
        if self._store.frame and self._store.current:
            self._commit("Keep only the survivors", surviving_features(self._store.frame.fit))

    def _forget_typed(self) -> None:
        if self._store.current:
            self._last_typed = ""

    def _give_back_typed(self) -> None:
        """Some faults show only on the rows, after the box has been emptied."""
        if self._last_typed and not self.input.text():
            self.input.setText(self._last_typed)

    def _show(self) -> None:
        experiment = self._store.experiment
        if self._shown == (shown := (experiment.table, experiment.target, experiment.features)):
            return
        self._shown = shown
        self.input.set_names([*experiment.table.by_name, *building.term_names(experiment.features)])

    def _show_example(self) -> None:
        assert self._store.frame is not None
        if (design := self._store.frame.fit.design) is not self._design:
            self._design = design
            name = next(iter(self._inputs(with_text=False)), "x")
            self.input.setPlaceholderText(f"Type a term, such as sqrt({name})")
