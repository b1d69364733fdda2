"""Arranges the window's four areas, and remembers where the user left them."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from ridgelab.gui.panels.stage import Stage

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_PRESENTATION_ZOOM = 1.45


class Layout:
    def __init__(
        self, window: QMainWindow, left: QWidget, stage: Stage, model: QWidget, tabs: QWidget
    ) -> None:
        self._window, self._left, self._tabs = window, left, tabs
        self._stage, self._model = stage, model
        self._presenting = self._all_needed = False
        self._sizes: dict[QSplitter, list[int]] = {}
        top = self._split(_ACROSS, {stage: 613, model: 300}, stage)
        right = self._split(_DOWN, {top: 475, tabs: 200}, top)
        window.setCentralWidget(self._split(_ACROSS, {left: 362, right: 918}, right))
        window.resize(1280, 720)
        settings = QSettings()
        if isinstance(geometry := settings.value("layout/window"), QByteArray):
            window.restoreGeometry(geometry)
        for index, splitter in enumerate(self._sizes):
            if isinstance(state := settings.value(f"layout/splitter{index}"), QByteArray):
                splitter.restoreState(state)

    def save(self) -> None:
        self.present(False)
        settings = QSettings()
        settings.setValue("layout/window", self._window.saveGeometry())
        for index, splitter in enumerate(self._sizes):
            settings.setValue(f"layout/splitter{index}", splitter.saveState())

    def reset(self) -> None:
        for splitter, sizes in reversed(self._sizes.items()):
            splitter.setSizes(sizes)

    def present(self, presenting: bool) -> None:
        """Large type and lines for the plot and the model, in the room that the rest gives up."""
        self._presenting = presenting
        self._arrange()

    def keep_all_in_view(self, needed: bool) -> None:
        """A lesson speaks of the builder and the tabs, so they stay, and fewer parts grow."""
        self._all_needed = needed
        self._arrange()

    def _arrange(self) -> None:
        large, alone = QFont(), self._presenting and not self._all_needed
        large.setPointSizeF(self._window.fontInfo().pointSizeF() * _PRESENTATION_ZOOM)
        for widget in (self._stage, self._model):
            widget.setFont(large if alone else QFont())
        for widget in (self._stage.lesson_bar, self._stage.plot):
            widget.setFont(large if self._presenting else QFont())
        for widget in (self._left, self._tabs):
            widget.setHidden(alone)

    def _split(self, way: Qt.Orientation, sizes: dict[QWidget, int], growing: QWidget) -> QSplitter:
        splitter = QSplitter(way)
        for index, widget in enumerate(sizes):
            splitter.addWidget(widget)
            splitter.setStretchFactor(index, int(widget is growing))
            splitter.setCollapsible(index, widget is not growing)
        self._sizes[splitter] = list(sizes.values())
        splitter.setSizes(self._sizes[splitter])
        return splitter
