"""The middle of the window: the plot with its tools, and the λ slider under it."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QMenu, QToolButton, QWidget

from ridgelab.engine.tables.source import Sample
from ridgelab.engine.views.resamples import RESAMPLES
from ridgelab.engine.views.scene import Scene
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.panels.lambda_bar import LambdaBar
from ridgelab.gui.panels.lesson_bar import LessonBar
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.plots.band_layer import BandLayer
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.pin_layer import PinLayer
from ridgelab.gui.plots.point_editor import PointEditor, Tool
from ridgelab.gui.plots.sample_layer import SampleLayer
from ridgelab.gui.store import Overlay, Store
from ridgelab.gui.widgets.banner import Banner
from ridgelab.gui.widgets.controls import Chooser, button, column, described, row

_OVERLAYS = {
    Overlay.CONFIDENCE: "95% &confidence band: where the true curve lies",
    Overlay.PREDICTION: "95% &prediction band: where new points fall",
    Overlay.TRUTH: "&True curve of a generated sample",
    Overlay.RESAMPLES: f"Fits to {RESAMPLES} &resamples of a generated sample",
}
_TOOLS = {
    Tool.SELECT: (
        "Select",
        "Click a point, or Shift-drag around several, to mark them in every view.\n"
        "Drag to pan, scroll to zoom, double-click to see it all",
    ),
    Tool.EDIT: (
        "Edit points",
        "Click to add a point, drag one to move it, double-click one to delete it.\n"
        "Your file is never changed",
    ),
    Tool.EXCLUDE: (
        "Exclude",
        "Click a point, or drag around several, to take them out of the fit or to put them back",
    ),
}


class Stage(QWidget):
    def __init__(
        self, store: Store, lanes: Lanes, controller: Controller, pinboard: Pinboard
    ) -> None:
        super().__init__()
        self._store, self._experiment = store, store.experiment
        self._scene: Scene | None = None
        self.banner = Banner()
        self.lesson_bar = LessonBar(store, controller)
        self.plot = FitPlot(store, lanes)
        self.bands = BandLayer(self.plot, store, lanes)
        self.sample_layer = SampleLayer(self.plot, store, lanes)
        self.pin_layer = PinLayer(self.plot, pinboard)
        self.editor = PointEditor(self.plot, store, lanes)
        self.lambda_bar = LambdaBar(store)
        self.x_axis = Chooser(
            "x axis",
            "The column or term to plot along. Other inputs are held at typical values",
            lambda key: store.edit("Change x axis", x_axis=key),
        )
        self.x_axis.setMaximumWidth(200)
        self.pin = button(
            "Pin", "Keep this fit to compare with the next (Ctrl+P)", pinboard.pin_current
        )
        tools = row(
            "x axis", self.x_axis, None, *self._tool_buttons(), self._show_button(), self.pin
        )
        layout = column(self.lesson_bar, self.banner, tools, self.plot, self.lambda_bar, margin=4)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)
        store.failed.connect(self.banner.say)
        store.experiment_changed.connect(self._clear_banner)
        store.frame_changed.connect(self._show_axes)
        store.overlays_changed.connect(self._show_overlays)
        self._show_overlays()

    def _tool_buttons(self) -> list[QToolButton]:
        group = QButtonGroup(self)
        self.tools = {
            tool: button(text, tip, partial(self.editor.set_tool, tool))
            for tool, (text, tip) in _TOOLS.items()
        }
        for tool, control in self.tools.items():
            control.setCheckable(True)
            control.setAutoRaise(True)
            control.setChecked(tool is self.editor.tool)
            group.addButton(control)
        return list(self.tools.values())

    def _show_button(self) -> QToolButton:
        menu = QMenu(self)
        self.overlay_actions = {
            overlay: menu.addAction(text) for overlay, text in _OVERLAYS.items()
        }
        for action in self.overlay_actions.values():
            action.setCheckable(True)
            action.triggered.connect(self._set_overlays)
        control = described(QToolButton(), "Show", "Bands, the true curve and resamples")
        control.setText("Show ")
        control.setMenu(menu)
        control.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return control

    def _set_overlays(self) -> None:
        ticked = (overlay for overlay, action in self.overlay_actions.items() if action.isChecked())
        self._store.set_overlays(frozenset(ticked))

    def _show_overlays(self) -> None:
        for overlay, action in self.overlay_actions.items():
            action.setChecked(overlay in self._store.overlays)

    def _clear_banner(self) -> None:
        if self._store.experiment is not self._experiment:
            self._experiment = self._store.experiment
            self.banner.hide()

    def _show_axes(self) -> None:
        assert self._store.frame is not None
        if (scene := self._store.frame.scene) is not self._scene:
            self._scene = scene
            self.x_axis.offer(scene.choice_names)
            self.x_axis.choose(scene.section.axis.key)
            for overlay in (Overlay.TRUTH, Overlay.RESAMPLES):
                self.overlay_actions[overlay].setEnabled(
                    isinstance(scene.design.table.origin, Sample)
                )
