"""Fits the store's pins in the background, for the plot and the Pins tab."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from ridgelab.engine.errors import InputError
from ridgelab.engine.views.pins import Pin, fitted_pins, with_pin
from ridgelab.engine.views.scene import Scene
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store


class Pinboard(QObject):
    changed = Signal()

    def __init__(self, store: Store, lanes: Lanes, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store, self._lane = store, lanes["pins"]
        self._asked: tuple[object, ...] = ()
        self.pins: list[Pin] = []
        self.scene: Scene | None = None
        """The scene that the pins' lines were drawn for."""
        store.frame_changed.connect(self._update)

    def pin_current(self) -> None:
        if self._store.frame and self._store.current:
            try:
                self._store.edit("Pin fit", pins=with_pin(self._store.frame.fit))
            except InputError as error:
                self._store.failed.emit(str(error))

    def restore(self, index: int) -> None:
        pin, pins = self.pins[index].fit.experiment, self._store.experiment.pins
        self._store.replace("Restore pin", replace(pin, pins=pins, pause=None))
        if pin.pause:
            self._controller.pause_at(pin.pause.position)
        else:
            self._controller.fit_afresh()

    def remove(self, index: int) -> None:
        gone, pins = self.pins[index].fit.experiment, self._store.experiment.pins
        self._store.edit("Remove pin", pins=tuple(pin for pin in pins if pin is not gone))

    def _update(self) -> None:
        assert self._store.frame is not None
        pins, scene = self._store.frame.fit.experiment.pins, self._store.frame.scene
        if self._asked != (pins, scene):
            self._asked = (pins, scene)
            if pins:
                self._lane.run(
                    partial(fitted_pins, pins, self.pins, scene), partial(self._show, scene)
                )
            elif self.pins or self._lane.busy_since:
                self._lane.cancel()
                self._show(scene, [])

    def _show(self, scene: Scene, pins: list[Pin]) -> None:
        self.scene, self.pins = scene, pins
        self.changed.emit()
