"""Fits the store's pins in the background, for the plot and the Pins view."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.views.pins import Pin, fitted_pins, numbered, with_pin
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store


class Pinboard(QObject):
    changed = Signal()

    def __init__(self, store: Store, lanes: Lanes, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store, self._lane = store, lanes["pins"]
        self._asked: tuple[Experiment, ...] = ()
        self.pins: list[Pin] = []
        store.frame_changed.connect(self._update)

    def pin_current(self) -> None:
        if self._store.frame and self._store.current:
            try:
                self._store.edit("Pin fit", pins=with_pin(self._store.frame.fit))
            except InputError as error:
                self._store.failed.emit(str(error))

    def restore(self, index: int) -> None:
        pin, pins = self.pins[index].experiment, self._store.experiment.pins
        restored = replace(pin, pins=pins, pause=None, name=None, pin_number=0)
        self._store.replace("Restore pin", restored)
        if pin.pause:
            self._controller.pause_at(pin.pause.position)
        else:
            self._controller.fit_afresh()

    def remove(self, index: int) -> None:
        self._change("Remove pin", index, None)

    def rename(self, index: int, name: str) -> None:
        self._change("Rename pin", index, name.strip())

    def _change(self, label: str, index: int, name: str | None) -> None:
        """Removes the pin if it is given no name at all. The others keep their colours."""
        chosen, pins = self.pins[index].experiment, self._store.experiment.pins
        changed = []
        for pin, settled in zip(pins, numbered(pins), strict=True):
            if pin is not chosen:
                changed.append(settled)
            elif name is not None:
                changed.append(replace(settled, name=name or None))
        self._store.edit(label, pins=tuple(changed))

    def _update(self) -> None:
        assert self._store.frame is not None
        pins = self._store.frame.fit.experiment.pins
        if pins is not self._asked and (pins or self._asked):
            self._asked = pins
            self._lane.run(partial(fitted_pins, pins, self.pins), self._show)

    def _show(self, pins: list[Pin]) -> None:
        self.pins = pins
        self.changed.emit()
