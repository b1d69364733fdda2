"""The main window: makes the parts and joins them up."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.lessons import read_lessons
from ridgelab.gui.actions.editing import Editing
from ridgelab.gui.actions.exporting import Exporting
from ridgelab.gui.actions.helping import Helping
from ridgelab.gui.actions.menus import add_action
from ridgelab.gui.actions.opening import Opening
from ridgelab.gui.actions.saving import Saving
from ridgelab.gui.assessor import Assessor
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.layout import Layout
from ridgelab.gui.panels.builder import Builder
from ridgelab.gui.panels.data import DataPanel
from ridgelab.gui.panels.descent import DescentPanel
from ridgelab.gui.panels.model import ModelPanel
from ridgelab.gui.panels.settings import SettingsPanel
from ridgelab.gui.panels.stage import Stage
from ridgelab.gui.panels.suggest import SuggestButton
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.store import Store
from ridgelab.gui.tabs.coefficients import CoefficientsTab
from ridgelab.gui.tabs.contours import ContoursTab
from ridgelab.gui.tabs.degree_map import DegreeMapTab
from ridgelab.gui.tabs.descent import DescentTab
from ridgelab.gui.tabs.learning import LearningTab
from ridgelab.gui.tabs.paths import PathsTab
from ridgelab.gui.tabs.pins import PinsTab
from ridgelab.gui.tabs.predict import PredictTab
from ridgelab.gui.tabs.profiler import ProfilerTab
from ridgelab.gui.tabs.residuals import ResidualsTab
from ridgelab.gui.tabs.surface import SurfaceTab
from ridgelab.gui.tabs.table import TableTab
from ridgelab.gui.widgets.controls import column, holder
from ridgelab.gui.widgets.progress import Progress


class Window(QMainWindow):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.store = store = Store(experiment)
        self.lanes = lanes = Lanes(store.failed.emit)
        self.controller = Controller(store, lanes)
        self.assessor = Assessor(store, lanes, self)
        self.pinboard = Pinboard(store, lanes, self.controller)

        self.data = DataPanel(store, lanes)
        self.builder = Builder(store, lanes)
        self.controller.refit()  # After the builder, or both threads would build the parser.
        self.suggest = SuggestButton(store, lanes)
        self.builder.title_row.addWidget(self.suggest)
        self.settings = SettingsPanel(store)
        self.descent = DescentPanel(store, self.controller)
        self.stage = Stage(store, lanes, self.controller, self.pinboard)
        self.model = ModelPanel(store, lanes)
        self.equation = self.model.equation
        self._add_tabs()
        left = column(self.data, self.builder, self.settings, self.descent, margin=6)
        left.setStretchFactor(self.builder, 1)
        self.areas = Layout(self, holder(left), self.stage, self.model, self.tabs)
        self.stage.lesson_bar.running_changed.connect(self.areas.keep_all_in_view)
        self.progress = Progress(lanes)
        self.statusBar().addPermanentWidget(self.progress)
        self.statusBar().showMessage(
            "The Lessons menu explains what you see. File ▸ Open fits a table of your own."
        )
        store.experiment_changed.connect(self._drop_greeting)
        store.announced.connect(self._announce)
        self._add_menus()
        self.setAcceptDrops(True)
        self.stage.lambda_bar.slider.setFocus()

    def _add_tabs(self) -> None:
        store, lanes = self.store, self.lanes
        self.cost_tab = DescentTab(store, lanes, self.controller)
        self.predict, self.table = PredictTab(store, lanes), TableTab(store, lanes)
        self.views = {
            "Descent": self.cost_tab,
            "Contours": ContoursTab(store, self.controller),
            "Paths": PathsTab(store, lanes),
            "Degree × λ": DegreeMapTab(store, lanes),
            "Learning": LearningTab(store, lanes),
            "Residuals": ResidualsTab(store, lanes),
            "Profiler": ProfilerTab(store, lanes),
            "Surface": SurfaceTab(store, lanes),
            "Coefficients": CoefficientsTab(store, lanes),
            "Pins": PinsTab(self.pinboard),
            "Predict": self.predict,
            "Data": self.table,
        }
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views")
        for title, view in self.views.items():
            self.tabs.addTab(view, title)
        self.stage.lesson_bar.step_shown.connect(self._follow_lesson)

    def _add_menus(self) -> None:
        file, edit, model, view, lessons, helping = map(
            self.menuBar().addMenu, ("&File", "&Edit", "&Model", "&View", "&Lessons", "&Help")
        )
        self.opening = Opening(self, self.store, self.lanes, file)
        self.opening.opened.connect(self.stage.lesson_bar.give_way)
        self.saving = Saving(self, self.store, self.lanes, self.opening, file)
        self.exporting = Exporting(self, self.store, self.lanes, file)
        self.predict.file_wanted.connect(self.exporting.choose_file_to_predict)
        file.addSeparator()
        add_action(file, "&Quit", self.close, "Ctrl+Q")
        self.editing = Editing(self.store, edit)
        edit.addSeparator()
        add_action(edit, "&Cancel work in progress", self.progress.cancel, "Esc")
        self._fill_model_menu(model)
        self._fill_view_menu(view)
        for number, lesson in enumerate(read_lessons(), 1):
            start = partial(self.stage.lesson_bar.start, lesson)
            add_action(lessons, f"&{number}. {lesson.title}", start)
        self.helping = Helping(self, helping)

    def _fill_model_menu(self, menu: QMenu) -> None:
        bar = self.stage.lambda_bar
        add_action(menu, "&Type a term", self.builder.input.setFocus, "Ctrl+T")
        add_action(menu, "&Suggest features…", self.suggest.click, "Ctrl+G")
        menu.addSeparator()
        add_action(menu, "Go to the λ s&lider", bar.slider.setFocus, "Ctrl+L")
        add_action(menu, "&Best λ", bar.auto.click, "Ctrl+B")
        add_action(menu, "Largest λ within &one standard error", bar.one_se.click, "Ctrl+Shift+B")
        add_action(menu, "&Validation and test set…", bar.folds.click)
        menu.addSeparator()
        add_action(menu, "&Play or pause descent", self.descent.toggle, "Ctrl+Space")
        add_action(menu, "St&ep", self.controller.step, "Ctrl+.")
        add_action(menu, "&Reset descent", self.controller.reset, "Ctrl+0")
        menu.addSeparator()
        add_action(menu, "Pi&n this fit", self.pinboard.pin_current, "Ctrl+P")

    def _fill_view_menu(self, menu: QMenu) -> None:
        menu.addActions(list(self.stage.overlay_actions.values()))
        menu.addSeparator()
        add_action(menu, "Show &all the data", self.stage.plot.go_home, "Ctrl+Home")
        presenting = menu.addAction("Presentation &mode")
        presenting.setCheckable(True)
        presenting.setShortcut(QKeySequence("F11"))
        presenting.toggled.connect(self.areas.present)
        add_action(menu, "Reset &layout", self.areas.reset)

    def _announce(self, text: str) -> None:
        bar = self.statusBar()
        if bar.fontMetrics().horizontalAdvance(text) < bar.width() - 40:
            bar.showMessage(text, 8000)
        else:
            bar.clearMessage()
            self.stage.banner.say(text)

    def _drop_greeting(self) -> None:
        self.store.experiment_changed.disconnect(self._drop_greeting)
        self.statusBar().clearMessage()

    def _follow_lesson(self, settings: dict[str, Any]) -> None:
        self.tabs.setCurrentWidget(self.views[settings.get("tab", "Descent")])
        if settings.get("race"):
            self.cost_tab.start_race()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        local = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if local:
            self.opening.open_path(Path(local[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.saving.may_close())
        if event.isAccepted():
            self.areas.save()
            self.lanes.close()
