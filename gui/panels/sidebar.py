"""The left of the window: the features, and the settings folded beneath them."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea

from ridgelab.gui import theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.builder import Builder
from ridgelab.gui.panels.cost_fold import CostFold
from ridgelab.gui.panels.descent_fold import DescentFold
from ridgelab.gui.panels.notes import Notes
from ridgelab.gui.panels.validation_fold import ValidationFold
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column, holder
from ridgelab.gui.widgets.fold import Fold

_LEAST_CHARACTERS = 35


class Sidebar(QScrollArea):
    """It scrolls only when an open fold would otherwise push the window off a small screen."""

    def __init__(self, store: Store, lanes: Lanes, controller: Controller) -> None:
        super().__init__(widgetResizable=True)
        self.builder = Builder(store, lanes, self)
        controller.refit()  # After the builder, or both threads would build the parser.
        controller.sketched.connect(lambda sketch: self.builder.terms.sketch_theta(sketch.theta))
        self.notes = Notes(store, lanes)
        self.cost = CostFold(store)
        self.descent = DescentFold(store, controller)
        self.validation = ValidationFold(store)
        self.folds = (self.cost, self.descent, self.validation)
        for fold in self.folds:
            fold.header.toggled.connect(partial(self._fold_others, fold))
        features = column(self.builder, self.notes, margin=theme.MARGIN)
        features.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, theme.MARGIN)
        layout = column(features, *self.folds, gap=0)
        layout.setStretchFactor(features, 1)
        self.setWidget(holder(layout))
        self.setMinimumWidth(_LEAST_CHARACTERS * self.fontMetrics().horizontalAdvance("0"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def _fold_others(self, opened: Fold, is_open: bool) -> None:
        for fold in self.folds:
            if is_open and fold is not opened:
                fold.header.setChecked(False)
        if is_open:
            QTimer.singleShot(30, self, partial(self.ensureWidgetVisible, opened, 0, 0))
