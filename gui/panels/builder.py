"""The feature builder: a box for typing, buttons for the mouse, and the list they fill."""

import re

from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import FormulaError, InputError
from ridgelab.engine.experiment import typed_features
from ridgelab.engine.features import building
from ridgelab.engine.features.binding import Feature, bind_features
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.views.survivors import dropped, surviving_features
from ridgelab.engine.views.unused_columns import unused_sigma
from ridgelab.engine.wording import clipped
from ridgelab.gui import keys
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.constants import ConstantsPanel
from ridgelab.gui.panels.suggest import SuggestButton
from ridgelab.gui.panels.term_buttons import TermButtons
from ridgelab.gui.panels.term_list import TermList
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import (
    button,
    column,
    described,
    heading,
    holder,
    plain_label,
    row,
    styled,
)
from ridgelab.gui.widgets.menus import literal
from ridgelab.gui.widgets.term_input import TermInput

_FILL_TIP = "Keep the rows where this column is missing, by giving them its median"
_WEIGH_TIP = "Take it as each row's σ: precise rows count for more, and error bars are drawn"


class Builder(QWidget):
    def __init__(self, store: Store, lanes: Lanes, sidebar: QWidget) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[object, ...] = ()
        self._design: Design | None = None
        self._last_typed = ""
        self.suggest = SuggestButton(store, lanes, sidebar)
        tip = keys.hinted("Press Enter to add it. Help lists the forms", keys.HELP)
        self.input = described(TermInput(), "Type a term", tip)
        self.input.setObjectName("featureInput")
        self.input.returnPressed.connect(self._add_typed)
        self.error = styled(plain_label(wrap=True), "alert")
        self.error.hide()
        self.input.textEdited.connect(self.error.hide)
        self.makers = TermButtons(store)
        self.makers.built.connect(self._add)
        self.buttons = self.makers.buttons
        self.terms = TermList(store, lanes)
        self.terms.retyped.connect(self._retype)
        self.degree = self.terms.degree
        self.makers.menu.addActions(self.terms.menu.actions())
        self.survivors = button(
            "Keep only the survivors", "Switch off every term whose θ is 0", self._keep_survivors
        )
        self.fill = button("Fill in", _FILL_TIP, self._fill_missing)
        self.weigh = button("Use σ", _WEIGH_TIP, self._weigh_by_sigma)
        for offer in (self.survivors, self.fill, self.weigh):
            offer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            offer.hide()
        title = row(heading("Features"), None, self.suggest)
        self.controls = holder(column(title, self.input, self.makers))
        self.constants = ConstantsPanel(store, lanes)
        below = self.constants, self.survivors, self.fill, self.weigh
        layout = column(self.controls, self.error, self.terms, *below, None)
        layout.setStretchFactor(self.terms, 1)
        layout.setStretchFactor(self.constants, 1)
        self.setLayout(layout)
        store.experiment_changed.connect(self._show_names)
        store.frame_changed.connect(self._show_fit)
        store.failed.connect(self._give_back_typed)
        self._show_names()

    def _add(self, features: tuple[Feature, ...], position: int) -> bool:
        if added := self._commit("Add term", features):
            self.terms.select(position)
        return added

    def _add_typed(self) -> None:
        text, experiment = self.input.text().strip(), self._store.experiment
        features = (*experiment.features, *typed_features(text, experiment.table))
        if features != experiment.features and self._add(features, len(features) - 1):
            self._last_typed = text
            self.input.clear()

    def _retype(self, position: int, text: str) -> None:
        features, table = self._store.experiment.features, self._store.experiment.table
        typed = typed_features(text, table)
        self._commit("Edit term", (*features[:position], *typed, *features[position + 1 :]))

    def _keep_survivors(self) -> None:
        if self._store.frame and self._store.current:
            self._commit("Keep only the survivors", surviving_features(self._store.frame.fit))

    def _fill_missing(self) -> None:
        experiment = self._store.experiment
        if self._design and self._design.usable.fillable and self._store.current:
            name = self._design.usable.fillable[0]
            filled = building.with_filled(experiment.features, name, experiment.table)
            self._commit("Fill in missing cells", filled)

    def _weigh_by_sigma(self) -> None:
        if self._design and self._store.current and (name := unused_sigma(self._design)):
            self._store.edit("Change row weights", weights=name, weighting=Weighting.SIGMA)

    def _commit(self, label: str, features: tuple[Feature, ...]) -> bool:
        try:
            bind_features(features, self._store.experiment.table)
        except InputError as error:
            self._show_error(error)
            return False
        self.error.hide()
        self._store.edit(label, features=features, held=self._still_held())
        return True

    def _still_held(self) -> tuple[tuple[str, float], ...]:
        """A new term must not inherit the hold on a removed one's constant of the same name."""
        experiment = self._store.experiment
        listed = re.findall(r"\?([\w.]+)", " ".join(each.text for each in experiment.features))
        return tuple((name, value) for name, value in experiment.held if name in listed)

    def _show_error(self, error: InputError) -> None:
        self.error.setText(clipped(str(error), 240))
        self.error.show()
        if isinstance(error, FormulaError) and (start := self.input.text().find(error.text)) >= 0:
            self.input.setCursorPosition(start + error.position)
            self.input.cursorWordForward(True)

    def _give_back_typed(self) -> None:
        """Some faults show only on the rows, after the box has been emptied."""
        if self._last_typed and not self.input.text():
            self.input.setText(self._last_typed)

    def _show_names(self) -> None:
        table, features = self._store.experiment.table, self._store.experiment.features
        if self._shown != (table, features):
            self._shown = (table, features)
            self.error.hide()
            self.input.set_names([*table.by_name, *building.term_names(features)])

    def _show_fit(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        if self._store.current:
            self._last_typed = ""
        # It stays in place while λ moves, so that the list does not jump.
        self.survivors.setVisible(fit.experiment.l1 > 0)
        gone = dropped(fit)
        self.survivors.setEnabled(bool(gone.any()))
        tally = f" ({(~gone).sum():,})" if gone.any() else ""
        self.survivors.setText(f"Keep only the survivors{tally}")
        if fit.design is self._design:
            return
        self._design, gappy = fit.design, fit.design.usable.fillable
        self.fill.setVisible(bool(gappy))
        if gappy:
            self.fill.setText(f"Fill the gaps in {literal(clipped(gappy[0], 20))}")
        sigma = unused_sigma(fit.design)
        self.weigh.setVisible(bool(sigma))
        if sigma:
            self.weigh.setText(f"Weigh the rows by “{literal(clipped(sigma, 12))}”")
        example = next(iter(self.makers.inputs(with_text=False)), "x")
        self.input.setPlaceholderText(f"Type a term, such as sqrt({example})")
