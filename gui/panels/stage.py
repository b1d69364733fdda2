"""The middle of the window: the plot with its axis chooser, and the λ slider under it."""

from PySide6.QtWidgets import QWidget

from engine.views.scene import Scene
from gui.lanes import Lanes
from gui.panels.lambda_bar import LambdaBar
from gui.plots.fit_plot import FitPlot
from gui.store import Store
from gui.widgets.banner import Banner
from gui.widgets.controls import Chooser, column, row


class Stage(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store = store
        self._scene: Scene | None = None
        self.banner = Banner()
        self.plot = FitPlot(store, lanes)
        self.lambda_bar = LambdaBar(store)
        self.x_axis = Chooser(
            "x axis",
            "The column or term to plot along. Other inputs are held at typical values",
            lambda key: store.edit("Change x axis", x_axis=key),
        )
        self.x_axis.setMaximumWidth(200)
        self.tools = row("x axis", self.x_axis, None)
        layout = column(self.banner, self.tools, self.plot, self.lambda_bar, margin=4)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)
        store.failed.connect(self.banner.say)
        store.experiment_changed.connect(self._clear_banner)
        store.frame_changed.connect(self._show_axes)
        self._experiment = store.experiment

    def _clear_banner(self) -> None:
        if self._store.experiment is not self._experiment:
            self._experiment = self._store.experiment
            self.banner.hide()

    def _show_axes(self) -> None:
        assert self._store.frame is not None
        if (scene := self._store.frame.scene) is not self._scene:
            self._scene = scene
            self.x_axis.offer([(axis.label, axis.key) for axis in scene.choices])
            self.x_axis.choose(scene.section.axis.key)
