"""Saves or copies any plot, from the File menu or by a right-click on the plot."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from ridgelab.engine.document.atomic import write_bytes
from ridgelab.engine.task import Task
from ridgelab.gui.actions.writing import ask_path, free_lane, protected_files, suggested_path
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots.picture import bitmap, is_plot, png, svg
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.menus import add_action, literal

HIGH_RESOLUTION = 4
_CLIPBOARD_SCALE = 2


class Pictures(QObject):
    def __init__(self, window: QMainWindow, store: Store, lanes: Lanes, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._store, self._lanes = window, store, lanes
        self.menu = menu.addMenu("Export a p&lot")
        self.menu.aboutToShow.connect(self._list_plots)
        # A right-click that no widget wants reaches the window, so plots made later count too.
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        window.customContextMenuRequested.connect(self._right_click)

    def copy(self, plot: QWidget) -> None:
        QApplication.clipboard().setImage(bitmap(plot, _CLIPBOARD_SCALE))
        self._store.announced.emit(f"Copied the plot “{plot.accessibleName()}”.")

    def save_png(self, plot: QWidget, scale: float, path: Path) -> None:
        image = bitmap(plot, scale)
        self.write(path, lambda task: png(image))

    def save_svg(self, plot: QWidget, path: Path) -> None:
        drawing = svg(plot)
        self.write(path, lambda task: drawing)

    def write(self, path: Path, content: Callable[[Task], bytes]) -> None:
        protected = protected_files(self._store)

        def work(task: Task) -> str:
            from ridgelab.engine.export.exports import check_destination

            task.report("Writing the picture")
            check_destination(path, protected)
            write_bytes(path, content(task))
            return f"Wrote {path.name}."

        free_lane(self._lanes).run(work, self._store.announced.emit)

    def _list_plots(self) -> None:
        for earlier in self.menu.findChildren(QMenu):
            earlier.deleteLater()
        self.menu.clear()
        plots = [*filter(is_plot, self._window.findChildren(QWidget))]
        for plot in filter(QWidget.isVisible, plots):
            self._fill(self.menu.addMenu(literal(plot.accessibleName())), plot)
        if not all(plot.isVisible() for plot in plots):
            self.menu.addSeparator()
            self.menu.addAction("Open a tab to export its plots").setEnabled(False)

    def _right_click(self, place: QPoint) -> None:
        widget = self._window.childAt(place)
        while widget and not is_plot(widget):
            widget = widget.parentWidget()
        if widget:
            menu = QMenu(self._window)
            menu.aboutToHide.connect(menu.deleteLater)
            self._fill(menu, widget)
            menu.popup(self._window.mapToGlobal(place))

    def _fill(self, menu: QMenu, plot: QWidget) -> None:
        add_action(menu, "&Copy the picture", partial(self.copy, plot))
        forms: list[tuple[str, str, Callable[[Path], None]]] = [
            ("&PNG", ".png", partial(self.save_png, plot, plot.devicePixelRatioF())),
            ("&high-resolution PNG", ".png", partial(self.save_png, plot, HIGH_RESOLUTION)),
            ("&SVG", ".svg", partial(self.save_svg, plot)),
        ]
        for text, suffix, save in forms:
            add_action(menu, f"Save as {text}…", partial(self._choose, plot, suffix, save))

    def _choose(self, plot: QWidget, suffix: str, save: Callable[[Path], None]) -> None:
        suggested = suggested_path(self._store.experiment, suffix, plot.accessibleName())
        ask_path(self._window, "Save the plot", suggested, save)
