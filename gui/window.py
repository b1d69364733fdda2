"""The main window: makes the parts and joins them up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu

from ridgelab.engine.experiment import Experiment
from ridgelab.gui import keys
from ridgelab.gui.actions.appearance import Appearances
from ridgelab.gui.actions.editing import Editing
from ridgelab.gui.actions.exporting import Exporting
from ridgelab.gui.actions.helping import Helping
from ridgelab.gui.actions.opening import Opening
from ridgelab.gui.actions.saving import Saving
from ridgelab.gui.actions.teaching import Teaching
from ridgelab.gui.assessor import Assessor
from ridgelab.gui.controller import Controller, Mode
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.layout import Layout
from ridgelab.gui.panels.companions import Companions
from ridgelab.gui.panels.descent_controls import DescentPanel
from ridgelab.gui.panels.sidebar import Sidebar
from ridgelab.gui.panels.stage import Stage
from ridgelab.gui.panels.status_line import StatusLine
from ridgelab.gui.panels.table_footer import TableFooter
from ridgelab.gui.panels.toolbar import Toolbar
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.store import Store
from ridgelab.gui.tabs.catalogue import Services, ViewGroup
from ridgelab.gui.widgets.menus import add_action, add_switch
from ridgelab.gui.widgets.term_input import TermInput


class Window(QMainWindow):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.store = store = Store(experiment)
        self.lanes = lanes = Lanes(store.failed.emit)
        self.controller = controller = Controller(store, lanes)
        self.assessor = Assessor(store, lanes, self)
        self.pinboard = Pinboard(store, lanes, controller)
        file, edit, model, view, lessons, helping = map(
            self.menuBar().addMenu, ("&File", "&Edit", "&Model", "&View", "&Lessons", "&Help")
        )

        self.sidebar = Sidebar(store, lanes, controller)
        self.builder, self.suggest = self.sidebar.builder, self.sidebar.builder.suggest
        self.stage = stage = Stage(store, lanes, controller, self.pinboard)
        self.equation = stage.equation
        self.status = StatusLine(store, lanes, stage.banner)
        self.progress = self.status.progress
        self.setStatusBar(self.status)
        self._fill_file_menu(file)
        self.descent, self.table_footer = DescentPanel(store, controller), TableFooter(store, lanes)
        self.sample = self.table_footer.sample
        self.views = Companions(
            Services(
                store,
                lanes,
                controller,
                self.pinboard,
                self.exporting.choose_file_to_predict,
                self.exporting.choose_readings,
            ),
            {ViewGroup.DESCENT: self.descent, ViewGroup.DATA: self.table_footer},
        )
        self.toolbar = Toolbar(store, controller, self.views, lessons, self.opening.choose_file)
        landmarks = {
            "alpha": self.descent.alpha_part,
            "j": self.descent.cost,
            "sample": self.sample,
        }
        self.areas = Layout(self, self.toolbar, self.sidebar, stage, self.views, landmarks)

        # After the widgets: under a style sheet, each move to a new parent would style them again.
        self.appearances = Appearances(self)
        self.editing = Editing(store, edit)
        edit.addSeparator()
        add_action(edit, "&Cancel work in progress", self._escape, keys.CANCEL)
        self._fill_model_menu(model)
        self._fill_view_menu(view)
        self.teaching = Teaching(self, store, lanes, stage, self.sidebar, self.views, self.areas)
        self.teaching.fill(lessons)
        self.helping = Helping(self, helping)
        for watch in (self.toolbar.play, self.sidebar.descent.watch):
            watch.clicked.connect(self._show_descent)
        stage.verdict.suggestions_wanted.connect(self.suggest.click)
        self.suggest.clicked.connect(stage.verdict.note_search)
        self.setAcceptDrops(True)
        stage.lambda_bar.slider.setFocus()

    def _fill_file_menu(self, menu: QMenu) -> None:
        self.opening = Opening(self, self.store, self.lanes, menu)
        self.opening.opened.connect(self.stage.lesson_bar.give_way)
        self.saving = Saving(self, self.store, self.lanes, self.opening, menu)
        self.exporting = Exporting(self, self.store, self.lanes, menu)
        menu.addSeparator()
        add_action(menu, "&Quit", self.close, "Ctrl+Q")

    def _fill_model_menu(self, menu: QMenu) -> None:
        bar = self.stage.lambda_bar
        add_action(menu, "&Type a term", self.builder.input.setFocus, keys.TYPE_TERM)
        add_action(menu, "&Suggest features…", self.suggest.click, keys.SUGGEST)
        add_action(menu, "&Keep rows by a condition", partial(self._in_data, self._focus_condition))
        add_action(
            menu, "&Ignore columns…", partial(self._in_data, self.table_footer.ask_what_to_ignore)
        )
        menu.addSeparator()
        add_action(menu, "Go to the λ s&lider", bar.slider.setFocus, keys.SLIDER)
        add_action(menu, "&Best λ", bar.choose_best, keys.BEST_LAMBDA)
        add_action(
            menu, "Largest λ that is ab&out as good", bar.choose_simplest, keys.SIMPLEST_LAMBDA
        )
        add_action(menu, "&Validation and test set", self.sidebar.validation.unfold)
        menu.addSeparator()
        add_action(menu, "&Play or pause descent", self.toolbar.play.click, keys.PLAY)
        add_action(menu, "St&ep", self.controller.step, keys.STEP)
        add_action(menu, "&Reset descent", self.controller.reset, keys.RESET)
        menu.addSeparator()
        add_action(menu, "Pi&n this fit", self.pinboard.pin_current, keys.PIN)

    def _fill_view_menu(self, menu: QMenu) -> None:
        add_action(self.stage.main.menu, "&Figure for paper…", self.exporting.open_figure)
        menu.addMenu(self.stage.main.menu)
        menu.addAction(self.builder.terms.details_action)
        menu.addSeparator()
        for index, group in enumerate(ViewGroup):
            add_action(menu, group, partial(self.views.toggle, group), keys.group_key(index))
        add_action(menu, "Ma&ximise the view", self.views.toggle_maximised, keys.MAXIMISE)
        menu.addSeparator()
        self.appearances.fill(menu.addMenu("&Appearance"))
        self._presenting = add_switch(menu, "Presentation &mode", self.areas.present, keys.PRESENT)
        add_action(menu, "Reset &layout", self.areas.reset)

    def _in_data(self, act: Callable[[], None]) -> None:
        self.views.open_group(ViewGroup.DATA)
        QTimer.singleShot(0, self, act)  # Once the panel has been laid out.

    def _focus_condition(self) -> None:
        if box := self.views["Data"].findChild(TermInput):
            box.setFocus()

    def _escape(self) -> None:
        if self.areas.presenting and not self.progress.isVisible():
            self._presenting.trigger()
        else:
            self.progress.cancel()

    def _show_descent(self) -> None:
        """A lesson or a presenter has already chosen what should be in sight."""
        arranged = self.areas.presenting or self.store.shelved
        if self.controller.mode is Mode.PLAYING and not arranged:
            self.views.open_group(ViewGroup.DESCENT)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        local = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if local and local[0].lower().endswith(".toml"):
            self.teaching.open_file(Path(local[0]))
        elif local:
            self.opening.open_path(Path(local[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.saving.may_close())
        if event.isAccepted():
            self.areas.save()
            self.lanes.close()
