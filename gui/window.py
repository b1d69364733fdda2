"""The main window: makes the parts and arranges them."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QWidget

from engine.experiment import Experiment
from gui.actions.editing import Editing
from gui.actions.menus import add_action
from gui.actions.opening import Opening
from gui.controller import Controller
from gui.lanes import Lanes
from gui.panels.builder import Builder
from gui.panels.data import DataPanel
from gui.panels.descent_view import DescentView
from gui.panels.model import ModelPanel
from gui.panels.settings import SettingsPanel
from gui.panels.stage import Stage
from gui.store import Store
from gui.widgets.controls import column, holder
from gui.widgets.progress import Progress


class Window(QMainWindow):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.store = store = Store(experiment)
        self.lanes = lanes = Lanes(store.failed.emit)
        self.controller = Controller(store, lanes)
        self.controller.refit()

        self.data = DataPanel(store)
        self.builder = Builder(store, lanes)
        self.settings = SettingsPanel(store)
        self.stage = Stage(store, lanes)
        self.model = ModelPanel(store)
        self.tabs = QTabWidget()
        self.descent = DescentView(store)
        self.tabs.addTab(self.descent, "Descent")
        self.progress = Progress(lanes)
        self._arrange()
        self._add_menus()
        self.setWindowTitle("Ridgelab")
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self.stage.lambda_bar.slider.setFocus()

    def _arrange(self) -> None:
        left = holder(column(self.data, self.builder, self.settings, margin=6))
        top = _splitter(Qt.Orientation.Horizontal, {self.stage: 620, self.model: 300}, self.stage)
        right = _splitter(Qt.Orientation.Vertical, {top: 460, self.tabs: 210}, top)
        self.setCentralWidget(_splitter(Qt.Orientation.Horizontal, {left: 350, right: 930}, right))
        self.statusBar().addPermanentWidget(self.progress)
        self.store.announced.connect(lambda text: self.statusBar().showMessage(text, 8000))

    def _add_menus(self) -> None:
        file = self.menuBar().addMenu("&File")
        self.opening = Opening(self, self.store, self.lanes, file)
        file.addSeparator()
        add_action(file, "&Quit", self.close, QKeySequence.StandardKey.Quit)
        edit = self.menuBar().addMenu("&Edit")
        self.editing = Editing(self.store, edit)
        add_action(edit, "&Cancel work in progress", self.progress.cancel, "Esc")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        local = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if local:
            self.opening.open_path(Path(local[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.lanes.close()


def _splitter(way: Qt.Orientation, sizes: dict[QWidget, int], growing: QWidget) -> QSplitter:
    splitter = QSplitter(way)
    for index, widget in enumerate(sizes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, int(widget is growing))
    splitter.setSizes(list(sizes.values()))
    return splitter
