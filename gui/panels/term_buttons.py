"""The buttons and menus that write terms, for whichever columns the user then picks."""

from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features import building
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.named_shapes import SHAPES
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.views.making_way import without_curves_along
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.column_picker import ColumnPicker
from ridgelab.gui.widgets.controls import button, menu_button, row, tooltip
from ridgelab.gui.widgets.menus import add_action

_BUTTONS = {
    "column": ("+ x", "Add columns as they are"),
    "poly": ("xⁿ", "Add a polynomial: the powers of a column, from 1 up to a degree"),
    "root": ("√x", "Add a square root, which rises ever more slowly"),
    "product": ("a × b", "Add a product, as area is frontage × depth"),
}
_CURVES = {
    "smooth": ("S&mooth curve", "A free-form curve along each column; λ sets how wiggly"),
    "surface": ("Smooth s&urface", "One free-form surface over several columns together"),
    "season": ("Seas&on", "A pattern that repeats: yearly for a date, or with a period you edit"),
}
_OTHERS = {
    "power": ("The next &power", "x², then x³, and so on"),
    "log": ("&Logarithm", "The natural logarithm"),
    "ratio": ("&Ratio", "a ÷ b"),
}
_SIGNS = {"product": "×", "ratio": "÷"}
_TAKE_TEXT = ("column", "product")
_TAKE_SEVERAL = ("column", "smooth", "surface")
_PICTURE_SIZE = 96


def _picture(heights: Floats) -> QIcon:
    """Drawn large, so that it is crisp at whatever size a menu shows it."""
    pixmap, edge = QPixmap(_PICTURE_SIZE, _PICTURE_SIZE), _PICTURE_SIZE / 12
    pixmap.fill(Qt.GlobalColor.transparent)
    side = _PICTURE_SIZE - 2 * edge
    step = side / (len(heights) - 1)
    points = [QPointF(edge + i * step, edge + (1 - up) * side) for i, up in enumerate(heights)]
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.MODEL), edge, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(points)
    return QIcon(pixmap)


class TermButtons(QWidget):
    built = Signal(object, int)
    """The feature list that the user asks for, and the position of its new entry."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.buttons = {
            operation: button(text, tip, partial(self.ask, operation), tip)
            for operation, (text, tip) in _BUTTONS.items()
        }
        self.menu = menu = QMenu(self, toolTipsVisible=True)
        self._offer(_CURVES)
        self.shapes = menu.addMenu("&Shapes")
        self.shapes.setStyleSheet("QMenu { icon-size: 24px }")
        for key, shape in SHAPES.items():
            add_action(self.shapes, shape.title, partial(self.ask, key)).setIconVisibleInMenu(True)
        self.shapes.aboutToShow.connect(self._draw_shapes)
        menu.addSeparator()
        self._offer(_OTHERS)
        add_action(menu, "Every usable &column", self._add_all)
        menu.addSeparator()
        self.more = menu_button("More", "More kinds of term, and edits to the list", menu)
        controls = [*self.buttons.values(), self.more]
        for control in controls:
            control.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setLayout(row(*controls, gap=theme.TIGHT))

    def ask(self, operation: str, first: str | None = None) -> None:
        """Ask which columns the operation is for, unless there is only one."""
        names = self.inputs(with_text=operation in _TAKE_TEXT)
        several = operation in _TAKE_SEVERAL
        if first is not None:
            title, then = f"{first} {_SIGNS[operation]} …", partial(self._add, operation, [first])
        elif operation in _SIGNS:
            title, then = "The first column", partial(self._ask_second, operation)
        else:
            title = "Which columns?" if several else "Which column?"
            then = partial(self._add, operation, [])
        if not names:
            self._store.failed.emit("The table has no column of numbers besides the target.")
        elif len(names) == 1:
            then(names)
        else:
            anchor = self.buttons.get(operation, self.more)
            ColumnPicker(anchor, title, names, then, ticked=() if several else None)

    def inputs(self, with_text: bool) -> list[str]:
        """Those that the model already uses come first."""
        experiment, frame = self._store.experiment, self._store.frame
        unwanted = {experiment.target, *experiment.ignore}
        columns = [
            column.name
            for column in experiment.table.columns
            if column.name not in unwanted and (with_text or column.kind is not Kind.TEXT)
        ]
        used = set(frame.fit.design.inputs) if frame else set()
        columns.sort(key=lambda name: name not in used)
        return [*columns, *building.term_names(experiment.features)]

    def _offer(self, operations: dict[str, tuple[str, str]]) -> None:
        for operation, (text, tip) in operations.items():
            add_action(self.menu, text, partial(self.ask, operation)).setToolTip(tooltip(tip))

    def _draw_shapes(self) -> None:
        for action, shape in zip(self.shapes.actions(), SHAPES.values(), strict=True):
            action.setIcon(_picture(shape.picture()))

    def _ask_second(self, operation: str, names: list[str]) -> None:
        self.ask(operation, names[0])

    def _add(self, operation: str, earlier: list[str], names: list[str]) -> None:
        features, table = self._store.experiment.features, self._store.experiment.table
        if operation in SHAPES:
            features = self._make_way(names[0])
        together = operation in (*_SIGNS, "surface")
        position = 0
        for columns in [[*earlier, *names]] if together else [[name] for name in names]:
            if columns:
                known = table if columns[0] in table.by_name else None
                features, position = building.built(features, operation, *columns, table=known)
        self.built.emit(features, position)

    def _make_way(self, name: str) -> tuple[Feature, ...]:
        experiment = self._store.experiment
        features = without_curves_along(name, experiment.features, experiment.table)
        if features != experiment.features:
            self._store.announced.emit(
                f"The shape replaces the other terms of {name}. Tick one to keep it as a baseline."
            )
        return features

    def _add_all(self) -> None:
        features = self._store.experiment.features
        if Feature("all") not in features:
            self.built.emit((*features, Feature("all")), len(features))
