"""The one door for edits, and the one place that views read. GUI thread only."""

import time
from dataclasses import replace
from enum import StrEnum
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from ridgelab.engine.arrays import Indices
from ridgelab.engine.document.timeline import Timeline
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.selection.assessment import Assessment
from ridgelab.engine.views.answers import Solved
from ridgelab.engine.views.live_fit import Frame

_MERGE_SECONDS = 0.8


class Overlay(StrEnum):
    """What else the main plot can show."""

    CONFIDENCE = "confidence"
    PREDICTION = "prediction"
    TRUTH = "truth"
    RESAMPLES = "resamples"


class Store(QObject):
    experiment_changed = Signal()
    frame_changed = Signal()
    selection_changed = Signal()
    assessment_changed = Signal()
    overlays_changed = Signal()
    reading_changed = Signal()
    failed = Signal(str)
    """A plain message for the user. The work is as it was."""
    announced = Signal(str)
    """A passing message, such as what was just saved."""
    import_options_asked = Signal()

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.timeline = Timeline(experiment)
        self.frame: Frame | None = None
        """The newest result. Its `fit.experiment` trails `experiment` while work is under way."""
        self.selection: Indices = np.empty(0, np.intp)
        """Rows of the table, in order, that every view highlights."""
        self.assessment: Assessment | None = None
        """Of the frame's fit; None while its validation is under way."""
        self.reading: Solved | None = None
        """The last input solved for, which the main plot marks."""
        self.overlays = frozenset({Overlay.CONFIDENCE})
        self.shelved: Timeline | None = None
        """The user's own work, while a lesson has the window."""
        self.dragging = False
        self._merge_until = 0.0
        self._unproven: list[Timeline] = []

    @property
    def experiment(self) -> Experiment:
        return self.timeline.present

    @property
    def current(self) -> bool:
        """Whether `frame` shows `experiment`."""
        return self.frame is not None and self.frame.fit.experiment is self.experiment

    @property
    def own_work(self) -> Experiment:
        """The user's experiment, also while a lesson has taken its place."""
        return (self.shelved or self.timeline).present

    @property
    def proven(self) -> Experiment:
        """The user's work, without any edit that has no result yet."""
        return self.frame.fit.experiment if self.frame and not self.shelved else self.own_work

    def edit(self, label: str, *, merge: bool = False, **changes: Any) -> None:
        """Change some fields. With `merge`, a drag or a quick series is one undo step."""
        try:
            self.replace(label, replace(self.experiment, **changes), merge=merge)
        except InputError as error:
            self.failed.emit(str(error))
            self.experiment_changed.emit()

    def replace(self, label: str, experiment: Experiment, *, merge: bool = False) -> None:
        if experiment == self.experiment:
            return
        continues = merge and time.monotonic() < self._merge_until
        self._move(self.timeline.edited(label, experiment, continues))
        if merge:
            self._merge_until = time.monotonic() + (1e9 if self.dragging else _MERGE_SECONDS)

    def set_dragging(self, dragging: bool) -> None:
        self.dragging, self._merge_until = dragging, 0.0

    def undo(self) -> None:
        if self.timeline.past:
            self._move(self.timeline.undone())

    def redo(self) -> None:
        if self.timeline.future:
            self._move(self.timeline.redone())

    def switch_to(self, timeline: Timeline) -> None:
        """Swap the whole history, as when a lesson starts or ends."""
        self._move(timeline)

    def show(self, frame: Frame) -> None:
        before, self.frame = self.frame, frame
        if self.current:
            self._unproven.clear()
        table = frame.fit.design.table
        if before and (old := before.fit.design.table) is not table:
            same_rows = table.origin == old.origin and table.row_count == old.row_count
            if not same_rows:
                self.select(self.selection[:0])
        self.frame_changed.emit()

    def reject(self, message: str) -> None:
        """Take back the last edit, which could not be fitted."""
        if self._unproven:
            self._set(self._unproven.pop().without(self.experiment))
        self.failed.emit(message)

    def abandon(self) -> None:
        """Take back every edit that has no result yet."""
        if self._unproven:
            shown, self._unproven = self._unproven[0], []
            self._set(shown)

    def select(self, rows: Indices) -> None:
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def assess(self, assessment: Assessment | None) -> None:
        self.assessment = assessment
        self.assessment_changed.emit()

    def show_reading(self, reading: Solved | None) -> None:
        self.reading = reading
        self.reading_changed.emit()

    def set_overlays(self, overlays: frozenset[Overlay]) -> None:
        self.overlays = overlays
        self.overlays_changed.emit()

    def _move(self, timeline: Timeline) -> None:
        self._unproven.append(self.timeline)
        self._set(timeline)

    def _set(self, timeline: Timeline) -> None:
        self.timeline, self._merge_until = timeline, 0.0
        self.experiment_changed.emit()
