"""The main plot with its layers, its axis chooser, and the menu of what it shows."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from ridgelab.engine.tables.source import Sample
from ridgelab.engine.views.resamples import RESAMPLES
from ridgelab.engine.views.scene import Scene
from ridgelab.gui.actions import keys
from ridgelab.gui.actions.menus import add_action, add_switch
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.plots.band_layer import BandLayer
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.pin_layer import PinLayer
from ridgelab.gui.plots.point_editor import PointEditor, Tool
from ridgelab.gui.plots.sample_layer import SampleLayer
from ridgelab.gui.store import Overlay, Store
from ridgelab.gui.widgets.controls import Chooser, column, row, styled, tooltip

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


class MainPlot(QWidget):
    """The window shows `menu` as the Plot button and in the View menu."""

    def __init__(
        self, store: Store, lanes: Lanes, controller: Controller, pinboard: Pinboard
    ) -> None:
        super().__init__()
        self._store = store
        self._scene: Scene | None = None
        self.plot = FitPlot(store, lanes)
        self.bands = BandLayer(self.plot, store, lanes)
        self.sample_layer = SampleLayer(self.plot, store, lanes)
        self.pin_layer = PinLayer(self.plot, pinboard)
        self.editor = PointEditor(self.plot, store, lanes)
        self.x_axis = Chooser(
            "x axis",
            "The column or term to plot along. Other inputs are held at typical values",
            lambda key: store.edit("Change x axis", x_axis=key),
        )
        styled(self.x_axis, "flat").setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.x_axis.setMaximumWidth(200)
        self.menu = QMenu("&Plot", self, toolTipsVisible=True)
        self.overlay_actions = {
            overlay: add_switch(self.menu, text, self._set_overlays)
            for overlay, text in _OVERLAYS.items()
        }
        self.menu.addSeparator()
        self.tools = self._add_tools()
        self.menu.addSeparator()
        add_action(self.menu, "Show &all the data", self.plot.go_home, keys.SHOW_ALL)
        layout = column(self.plot, row(None, "x axis", self.x_axis, None), gap=0)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)
        store.frame_changed.connect(self._show_axes)
        store.overlays_changed.connect(self._show_overlays)
        self._show_overlays()

    def _add_tools(self) -> dict[Tool, QAction]:
        group, actions = QActionGroup(self), {}
        for tool, (text, tip) in _TOOLS.items():
            actions[tool] = action = add_action(
                self.menu, text, partial(self.editor.set_tool, tool)
            )
            action.setToolTip(tooltip(tip))
            action.setCheckable(True)
            action.setChecked(tool is self.editor.tool)
            group.addAction(action)
        return actions

    def _set_overlays(self, _: bool) -> None:
        ticked = (overlay for overlay, action in self.overlay_actions.items() if action.isChecked())
        self._store.set_overlays(frozenset(ticked))

    def _show_overlays(self) -> None:
        for overlay, action in self.overlay_actions.items():
            action.setChecked(overlay in self._store.overlays)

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
