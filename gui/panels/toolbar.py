"""The top of the window: the table, the target, Play, and the ways to the views and lessons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from ridgelab.gui import keys, theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.panels.companions import Companions
from ridgelab.gui.panels.descent_controls import PlayButton
from ridgelab.gui.store import Store
from ridgelab.gui.tabs.catalogue import PURPOSES
from ridgelab.gui.widgets.column_picker import ExpressionChooser
from ridgelab.gui.widgets.controls import button, heading, holder, menu_button, row
from ridgelab.gui.widgets.readout import Readout

_LONGEST_TITLE = 44
_MOST_CLASSES = 10
"""Text with a few levels is offered as a target: a condition can leave two of them."""


class Title(Readout):
    """As wide as its text, where there is room."""

    def __init__(self) -> None:
        super().__init__("Table")
        self.setFont(heading("").font())
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.text[:_LONGEST_TITLE]) + theme.TIGHT
        return QSize(width, super().sizeHint().height())


class Toolbar(QWidget):
    def __init__(
        self,
        store: Store,
        controller: Controller,
        views: Companions,
        lessons: QMenu,
        choose_file: Callable[[], None],
    ) -> None:
        super().__init__()
        self._store, self._views = store, views
        self._shown: tuple[object, ...] = ()
        tip = keys.hinted("Open a table or an experiment, or drop one on the window", "Ctrl+O")
        self.open = button("Open…", tip, choose_file)
        self.title = Title()
        self.target = ExpressionChooser(
            "Target",
            "What to predict: a column, or an expression such as log(price)",
            "log(price)",
            self._set_target,
        )
        self.target.setMinimumContentsLength(10)
        self.target.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.target_part = holder(row("Predict", self.target))
        self.play = PlayButton(store, controller, "Watch descent")
        self.lessons = menu_button("Lessons", "Short guided lessons, in this window", lessons)
        self.groups = {
            group: button(
                group, keys.hinted(purpose, keys.group_key(index)), partial(views.toggle, group)
            )
            for index, (group, purpose) in enumerate(PURPOSES.items())
        }
        for control in self.groups.values():
            control.setCheckable(True)
            control.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.groups_part = holder(row(*self.groups.values(), gap=theme.TIGHT))
        layout = row(
            self.open,
            self.title,
            self.target_part,
            self.play,
            self.lessons,
            None,
            self.groups_part,
            gap=theme.MARGIN,
        )
        layout.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.GAP)
        self.setLayout(layout)
        views.changed.connect(self._show_group)
        store.experiment_changed.connect(self._show)
        self._show()

    def _set_target(self, text: str) -> None:
        """Classes belong to one target, so the next gets the loss that suits it."""
        store = self._store
        if text != store.experiment.target:
            had_classes = store.frame is not None and store.frame.fit.solver.loss.classes
            loss = None if had_classes else store.experiment.loss
            store.edit("Change target", target=text, loss=loss, positive=None)

    def _show_group(self) -> None:
        for group, control in self.groups.items():
            control.setChecked(group is self._views.group)

    def _show(self) -> None:
        table, target = self._store.experiment.table, self._store.experiment.target
        if self._shown == (table, target):
            return
        self._shown = (table, target)
        self.title.set_text(f"{table.name}, edited" if table.edited else table.name)
        self.title.updateGeometry()
        names = [column.name for column in table.columns if len(column.levels) <= _MOST_CLASSES]
        self.target.show_choice(names, target)
