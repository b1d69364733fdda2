"""Keeps the term list's rows in step with the store: the intercept, each entry, and its terms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.fit import Fit
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.views.term_bars import row_name, term_ranges
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.term_tree import (
    LABEL,
    PENALTY,
    RANGE,
    RIGHT,
    SCALED,
    TERM,
    THETA,
    THETA_INDEX,
    THETA_NUMBERS,
    TermTree,
)
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.chores import Chores
from ridgelab.gui.widgets.controls import tooltip
from ridgelab.gui.widgets.number_box import number_text

_MOST_TERMS_OPEN = 30
_INTERCEPT_TIP = "A constant that λ never shrinks. Without it the curve passes through the origin"
_FREEDOM_TIP = "Effective degrees of freedom: about how many ordinary terms this curve is worth"


class TermRows(TermTree):
    entries_listed = Signal()
    details_changed = Signal()

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self.store, self._ranges_lane, self._freedom_lane = store, lanes["ranges"], lanes["freedom"]
        self.detailed = self.weighted = False
        self._features: tuple[Feature, ...] | None = None
        self._solver: Solver | None = None
        self._term_items: dict[int, QTreeWidgetItem] = {}
        self._smooths: list[QTreeWidgetItem] = []
        self._opened: dict[str, bool] = {}
        self.itemExpanded.connect(self._remember_fold)
        self.itemCollapsed.connect(self._remember_fold)
        self.intercept = QTreeWidgetItem(self, ["intercept"])
        self.intercept.setToolTip(TERM, tooltip(_INTERCEPT_TIP))
        # The curve is drawn first; the terms follow.
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._show_terms)
        self._recount = QTimer(self, singleShot=True, interval=100)
        self._recount.timeout.connect(self._count_freedom)
        self._chores = Chores(self)
        store.experiment_changed.connect(self._show_features)
        store.frame_changed.connect(self._frame_changed)
        self._show_columns()
        self._show_features()

    def entry(self, position: int) -> QTreeWidgetItem | None:
        return self.topLevelItem(position + 1)

    def position_of(self, item: QTreeWidgetItem) -> int:
        return self.indexOfTopLevelItem(item.parent() or item) - 1

    def keys_of(self, item: QTreeWidgetItem) -> list[str]:
        """What the penalty weights of a row's terms are filed under."""
        if not self._solver:
            return []
        numbers = item.data(TERM, THETA_NUMBERS) or ()
        return [self._solver.design.terms[number - 1].key for number in numbers]

    def show_details(self, detailed: bool) -> None:
        """Unfold each term's range, scaled range and penalty weight."""
        if detailed != self.detailed:
            self.detailed, self._solver = detailed, None
            self._show_columns()
            self._show_terms()
            self.details_changed.emit()

    def restore(self) -> None:
        """Show the experiment again, in case an edit made in a row is refused."""
        self._features = None
        self._show_features()
        self._frame_changed()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.detailed:
            self._show_columns()

    def _show_columns(self) -> None:
        """Where the details leave no room for the names, unit weights go first, and then θ."""
        weighted = self.weighted
        characters = self.width() / self.fontMetrics().horizontalAdvance("0")
        shown = {
            THETA: not self.detailed or weighted or characters > 50,
            RANGE: self.detailed and (characters > 60 or not weighted),
            SCALED: self.detailed and (characters > 60 or not weighted),
            PENALTY: weighted or (self.detailed and characters > 60),
        }
        for cell, wanted in shown.items():
            self.setColumnHidden(cell, not wanted)
            if wanted and cell != THETA:
                self.resizeColumnToContents(cell)
                self.setColumnWidth(cell, self.columnWidth(cell) + theme.GAP)

    def _show_features(self) -> None:
        experiment = self.store.experiment
        with QSignalBlocker(self):
            self.intercept.setCheckState(TERM, _tick(experiment.intercept))
            self.intercept.setData(TERM, THETA_INDEX, 0 if experiment.intercept else None)
        if bool(experiment.penalties) != self.weighted:
            self.weighted = not self.weighted
            self._show_columns()
            self.details_changed.emit()
        if experiment.features == self._features:
            return
        self._features, self._solver = experiment.features, None
        self._forget_terms()
        self._chores.drop()
        self._chores.add(self._list_features(experiment.features))
        self.entries_listed.emit()

    def _forget_terms(self) -> None:
        self._term_items, self._smooths = {}, []
        self._ranges_lane.cancel()
        self._freedom_lane.cancel()

    def _list_features(self, features: tuple[Feature, ...]) -> Iterator[None]:
        if (extra := self.topLevelItemCount() - 1 - len(features)) > 0:
            self.model().removeRows(len(features) + 1, extra)
        for position, feature in enumerate(features):
            item = self.entry(position) or _item(self)
            item.setCheckState(TERM, _tick(feature.enabled))
            if item.text(TERM) != feature.text:
                item.setText(TERM, feature.text)
                item.setData(TERM, LABEL, None)
                item.setToolTip(TERM, tooltip(feature.text))
            yield

    def _frame_changed(self) -> None:
        frame = self.store.frame
        if frame and frame.fit.solver is self._solver:
            self.show_fit(frame.fit)
            if self._smooths and not self._recount.isActive():
                self._recount.start()
        elif frame and not self._later.isActive():
            self._later.start()

    def _show_terms(self) -> None:
        frame = self.store.frame
        if frame and frame.fit.experiment.features == self._features:
            self._solver = solver = frame.fit.solver
            self._forget_terms()
            self.show_fit(frame.fit)
            self._chores.add(self._list_terms(solver))
            if self.detailed:
                self._ranges_lane.run(partial(term_ranges, solver), self._show_ranges)

    def _list_terms(self, solver: Solver) -> Iterator[None]:
        terms, numbers_of = solver.design.terms, defaultdict(list)
        for number, term in enumerate(terms, 1):
            numbers_of[term.feature].append(number)
        self._term_items, self._smooths = {}, []
        for position in range(self.topLevelItemCount() - 1):
            entry, numbers = self.entry(position), numbers_of[position]
            assert entry is not None
            entry.takeChildren()
            for cell in (THETA, RANGE, SCALED, PENALTY):
                entry.setText(cell, "")
            entry.setData(TERM, THETA_INDEX, None)
            entry.setData(TERM, THETA_NUMBERS, numbers)
            smooth = not all(terms[number - 1].standardised for number in numbers)
            one_row = smooth or (len(numbers) == 1 and bool(terms[numbers[0] - 1].typed))
            if entry.isFirstColumnSpanned() == one_row:
                entry.setFirstColumnSpanned(not one_row)
            if smooth:
                self._smooths.append(entry)
                entry.setText(PENALTY, number_text(solver.penalty.weights[numbers[0]]))
                continue
            for number in numbers:
                term = terms[number - 1]
                item = entry
                if not one_row:
                    item = _item(entry, row_name(term, entry.text(TERM), self.detailed), term.label)
                elif not re.search("[=?]", term.typed):  # A name or a constant reads best as typed.
                    item.setData(TERM, LABEL, term.label)
                item.setData(TERM, THETA_INDEX, number)
                item.setData(TERM, THETA_NUMBERS, [number])
                item.setText(PENALTY, number_text(solver.penalty.weights[number]))
                self._term_items[number] = item
                yield
            if not one_row:
                entry.setExpanded(self._is_open(entry))
        self._show_columns()
        if self._smooths:
            self._count_freedom()

    def _is_open(self, entry: QTreeWidgetItem) -> bool:
        """As the user left it; or else open, unless that would push other entries out of sight."""
        count = self.topLevelItemCount()
        last = self.indexOfTopLevelItem(entry) == count - 1
        small = (count - 1) * entry.childCount() <= _MOST_TERMS_OPEN
        return self._opened.get(entry.text(TERM), last or small)

    def _remember_fold(self, entry: QTreeWidgetItem) -> None:
        self._opened[entry.text(TERM)] = entry.isExpanded()

    def _show_ranges(self, ranges: list[tuple[str, str]]) -> None:
        self._chores.add(self._list_ranges(ranges))

    def _list_ranges(self, ranges: list[tuple[str, str]]) -> Iterator[None]:
        for number, item in self._term_items.items():
            item.setText(RANGE, ranges[number - 1][0])
            item.setText(SCALED, ranges[number - 1][1])
            yield
        self._show_columns()

    def _count_freedom(self) -> None:
        if (fit := self.fit) and fit.solver is self._solver:
            self._freedom_lane.run(partial(_freedoms, fit), self._show_freedom)

    def _show_freedom(self, freedoms: Floats | None) -> None:
        if freedoms is None:
            return
        with QSignalBlocker(self):
            for entry in self._smooths:
                numbers = entry.data(TERM, THETA_NUMBERS)
                entry.setText(THETA, f"{sum(freedoms[number - 1] for number in numbers):.1f} df")
                entry.setToolTip(THETA, tooltip(_FREEDOM_TIP))
                entry.setForeground(THETA, theme.faded(theme.MUTED, 1))
                entry.setTextAlignment(THETA, RIGHT)


def _freedoms(fit: Fit, _: Task) -> Floats | None:
    return fit.solver.term_freedoms(fit.run.minimum, fit.lam)


def _tick(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


def _item(parent: QTreeWidget | QTreeWidgetItem, text: str = "", tip: str = "") -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setTextAlignment(PENALTY, RIGHT)
    item.setToolTip(TERM, tooltip(tip))
    return item
