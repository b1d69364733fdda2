"""The main plot with its layers, its axis chooser, and the menu of what it shows."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from ridgelab.engine.tables.source import Sample
from ridgelab.engine.views.resamples import RESAMPLES
from ridgelab.engine.views.scene import PlotKind, Scene
from ridgelab.gui import keys
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.plots.axis_chooser import ChartWithChooser
from ridgelab.gui.plots.band_layer import BandLayer
from ridgelab.gui.plots.fit_plot import FitPlot
from ridgelab.gui.plots.pin_layer import PinLayer
from ridgelab.gui.plots.point_editor import PointEditor, Tool
from ridgelab.gui.plots.reading_layer import ReadingLayer
from ridgelab.gui.plots.robust_layer import RobustLayer
from ridgelab.gui.plots.sample_layer import SampleLayer
from ridgelab.gui.store import Overlay, Store
from ridgelab.gui.widgets.controls import Chooser, column, tooltip
from ridgelab.gui.widgets.menus import add_action, add_switch, literal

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
        self.plot = FitPlot(store, lanes, controller)
        self.bands = BandLayer(self.plot, store)
        self.sample_layer = SampleLayer(self.plot, store, lanes)
        self.pin_layer = PinLayer(self.plot, lanes, pinboard)
        self.robust_layer = RobustLayer(self.plot, store, lanes)
        self.reading_layer = ReadingLayer(self.plot, store)
        self.editor = PointEditor(self.plot, store, lanes)
        self.x_axis = Chooser(
            "x axis",
            "Plot along an input to see its effect, or along the prediction to see the whole fit",
            lambda key: store.edit("Change x axis", x_axis=key),
        )
        self.menu = QMenu("&Plot", self, toolTipsVisible=True)
        self.overlay_actions = {
            overlay: add_switch(self.menu, text, self._set_overlays)
            for overlay, text in _OVERLAYS.items()
        }
        self.menu.addSeparator()
        self.log_x = self._add_setting("Logarithmic &x axis", "log_x")
        self.log_y = self._add_setting("Logarithmic &y axis", "log_y")
        self.adjust = self._add_setting("Ad&just the points for the other inputs", "adjust_points")
        self.menu.addSeparator()
        self.tools = self._add_tools()
        self.class_actions = self._add_classes()
        self.menu.addSeparator()
        add_action(self.menu, "Show &all the data", self.plot.go_home, keys.SHOW_ALL)
        self.setLayout(column(ChartWithChooser(self.plot, self.x_axis)))
        store.frame_changed.connect(self._show_axes)
        store.overlays_changed.connect(self._show_overlays)
        self._show_overlays()

    def _add_setting(self, text: str, field: str) -> QAction:
        return add_switch(
            self.menu,
            text,
            lambda on: self._store.edit("Change the plot", merge=False, **{field: on}),
        )

    def _add_classes(self) -> list[QAction]:
        group = QActionGroup(self)
        for positive in (False, True):
            action = add_switch(self.menu, "", partial(self._add_points_of, positive))
            action.setChecked(positive is self.editor.adds_positive)
            group.addAction(action)
        return group.actions()

    def _add_points_of(self, positive: bool, _: bool) -> None:
        self.editor.adds_positive = positive
        self.tools[Tool.EDIT].trigger()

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
        scene = self._store.frame.scene
        if scene is self._scene:
            return
        self._scene, design, sweep = scene, scene.design, scene.sweep
        self.x_axis.offer(scene.choice_names)
        self.x_axis.choose(scene.key)
        for overlay, action in self.overlay_actions.items():
            of_samples = overlay in (Overlay.TRUTH, Overlay.RESAMPLES)
            generated = isinstance(design.table.origin, Sample)
            drawable = sweep is not None or (
                overlay is Overlay.TRUTH and scene.kind is PlotKind.CLASS_MAP
            )
            action.setEnabled(drawable and (generated or not of_samples))
        self.overlay_actions[Overlay.PREDICTION].setVisible(not design.loss.classes)
        switches, axes = (self.log_x, self.log_y), (scene.x_axis, scene.y_axis)
        for action, axis, possible in zip(switches, axes, scene.log_choices, strict=True):
            action.setChecked(axis.log)
            action.setEnabled(possible)
        self.adjust.setChecked(bool(scene.rows.adjusted_to))
        self.adjust.setEnabled(bool(sweep and sweep.still) and not design.loss.classes)
        for index, action in enumerate(self.class_actions):
            action.setVisible(scene.kind is PlotKind.CLASS_MAP)
            if action.isVisible():
                action.setText(f"Add points of {literal(scene.group_names[index])}")
