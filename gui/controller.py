"""Sends the store's experiment to the worker, and the worker's frames to the store."""

from dataclasses import replace
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from ridgelab.engine.analysis import Playback
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.solvers.descent import Position, Status
from ridgelab.engine.solvers.methods import State
from ridgelab.engine.solvers.pacing import Pace
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.views.canvas import Canvas
from ridgelab.engine.views.costs import EarlierRuns
from ridgelab.engine.views.live_fit import Frame, LiveFit, Sketch
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store


class Mode(Enum):
    LIVE = auto()
    """Each edit is fitted at full speed."""
    PLAYING = auto()
    PAUSED = auto()


class Controller(QObject):
    mode_changed = Signal()
    sketched = Signal(Sketch)
    """An approximation to draw, until the frame that is on its way."""

    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self.mode = Mode.LIVE
        self.earlier_runs = EarlierRuns()
        self.speed: float | Pace | None = Pace.QUICKENING
        """Steps a second while playing; None is flat out."""
        self._store, self._lane, self._live_fit = store, lanes["descent"], LiveFit()
        self._lane.on_cancel = self.cancel
        self._requested: Experiment | None = None
        self._awaiting_frame = False
        store.experiment_changed.connect(self.refit)

    @property
    def descending(self) -> bool:
        frame = self._store.frame
        running = frame is not None and frame.fit.run.status is Status.RUNNING
        return self.mode is Mode.PLAYING or (self.mode is Mode.LIVE and running)

    def refit(self) -> None:
        experiment, requested = self._store.experiment, self._requested
        if experiment is requested:
            return
        # A hand can move faster than a fit. Cancelling each one would show none of them.
        if self._awaiting_frame and requested and self._is_nudge(requested, experiment):
            return
        if not (requested and _same_run(requested, experiment)):
            self._submit(Mode.PLAYING if self.mode is Mode.PLAYING else Mode.LIVE, None)
        else:
            unfinished = self.descending or self.mode is Mode.PAUSED
            self._submit(self.mode, self._position if unfinished else None)
            if not unfinished:
                self._lane.wait_briefly()

    def play(self) -> None:
        """Carry on from a pause; replay anything else from θ = 0."""
        self._submit(Mode.PLAYING, self._position if self.mode is Mode.PAUSED else None)

    def replay(self) -> None:
        self._submit(Mode.PLAYING, None)

    def stop_playing(self) -> None:
        """The next edit is fitted at full speed, from θ = 0."""
        self._requested = None
        self._set_mode(Mode.LIVE)

    def pause(self) -> None:
        self._submit(Mode.PAUSED, self._position)

    def pause_at(self, position: Position) -> None:
        """`position` must belong to the store's experiment, which need not be on screen yet."""
        self._run(Mode.PAUSED, Playback(position, steps=0))

    def fit_afresh(self) -> None:
        self._submit(Mode.LIVE, None)

    def step(self) -> None:
        unfinished = self.descending or self.mode is Mode.PAUSED
        self._submit(Mode.PAUSED, self._position if unfinished else None, steps=1)

    def reset(self) -> None:
        self._submit(Mode.PAUSED, None)

    def finish(self) -> None:
        self._submit(Mode.LIVE, self._position)

    def rewind(self, entry: int) -> None:
        """Pause at an entry of the run's history."""
        if position := self._position:
            self._submit(Mode.PAUSED, position.rewound(entry))

    def play_from(self, start: Point) -> None:
        """`start` must belong to the fit on screen."""
        self._submit(Mode.PLAYING, Position(State(start)))

    def set_speed(self, speed: float | Pace | None) -> None:
        self.speed = speed
        if self.mode is Mode.PLAYING:
            self._submit(Mode.PLAYING, self._position)

    def draw_on(self, canvas: Canvas) -> None:
        """The user has panned or zoomed to this."""
        self._live_fit.in_view = canvas

    def cancel(self) -> None:
        """Stop a descent where it is; give up an edit that has no result yet."""
        if self._store.current:
            self.pause()
        elif self._store.frame:
            self._awaiting_frame = False
            self._store.abandon()

    @property
    def _position(self) -> Position | None:
        return self._store.frame.fit.run.position if self._store.frame else None

    def _is_nudge(self, before: Experiment, after: Experiment) -> bool:
        dragged = self._store.dragging and after.table.edited
        table = after.table if dragged else before.table
        return (
            replace(
                before, lam=after.lam, alpha=after.alpha, l1=after.l1, held=after.held, table=table
            )
            == after
        )

    def _submit(self, mode: Mode, start: Position | None, steps: int = 0) -> None:
        frame = self._store.frame
        playback = Playback(
            start,
            frame.fit.solver if frame else None,
            steps if mode is Mode.PAUSED else None,
            self.speed if mode is Mode.PLAYING else None,
        )
        self._run(mode, playback)

    def _run(self, mode: Mode, playback: Playback) -> None:
        experiment, live_fit = self._store.experiment, self._live_fit
        self._requested, self._awaiting_frame = experiment, True
        self._lane.stream(
            lambda task: live_fit.frames(experiment, playback, task), self._show, self._fail
        )
        self._set_mode(mode)

    def _show(self, frame: Frame | Sketch) -> None:
        self._awaiting_frame = False
        if isinstance(frame, Sketch):
            # A cancelled fit can have left the worker with a scene that was never shown.
            if self._store.frame and self._store.frame.scene is frame.drawing.canvas.scene:
                self.sketched.emit(frame)
            self.refit()
            return
        self.earlier_runs.follow(frame.fit, self._store.dragging)
        status = frame.fit.run.status
        ended = status is not Status.RUNNING and self.mode is Mode.PLAYING
        if ended or status is Status.CONVERGED or status is Status.DIVERGED:
            self._set_mode(Mode.LIVE)
        self._store.show(frame)
        self.refit()

    def _fail(self, message: str) -> None:
        self._awaiting_frame = False
        if self._requested is self._store.experiment:
            self._set_mode(Mode.LIVE)
            self._store.reject(message)
        else:
            self.refit()

    def _set_mode(self, mode: Mode) -> None:
        if mode is not self.mode:
            self.mode = mode
            self.mode_changed.emit()


def _same_run(before: Experiment, after: Experiment) -> bool:
    """Whether a descent on `before` can carry on under `after`."""
    free = ("lam", "alpha", "steps", "x_axis", "log_x", "log_y", "adjust_points", "figure", "pins")
    return replace(before, **{name: getattr(after, name) for name in free}) == after
