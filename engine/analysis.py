"""From an experiment to its fit, reusing whatever has not changed.

The window, the command and the Python interface all come through here. A move of λ keeps the
solver, so it costs only a descent.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.design.construction import build_design
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.summary import summarise
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import Validation, validate
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.solvers.choice import solver_for
from ridgelab.engine.solvers.descent import Descent, Position, Status
from ridgelab.engine.solvers.pacing import Pace, schedule
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task

_BATCH = 64
_WORK_SECONDS = 0.004
_FRAME_SECONDS = 1 / 60


def penalty_of(experiment: Experiment, design: Design) -> Penalty:
    given = dict(experiment.penalties)
    weights = [given.get(term.key, 1.0) if given else 1.0 for term in design.terms]
    return Penalty(np.array([0.0, *weights]), experiment.l1)


@dataclass(frozen=True)
class Playback:
    """How to run a descent for someone who watches it. The default goes flat out from θ = 0."""

    start: Position | None = None
    solver: Solver | None = None
    """The solver that `start` belongs to. With any other, descent starts afresh. None is any."""
    steps: int | None = None
    """Pause after this many more steps."""
    speed: float | Pace | None = None
    """Steps a second."""


def _settings(experiment: Experiment) -> tuple[object, ...]:
    """Those that change the solver but not the summary."""
    return experiment.scaling, experiment.penalties, experiment.l1


_handed_over: dict[tuple[object, ...], Validation] = {}


def hand_over(experiment: Experiment, validation: Validation) -> None:
    """The next `Analysis` to fit this model takes over this work, which can cost seconds."""
    _handed_over.clear()
    _handed_over[experiment.specification, _settings(experiment)] = validation


class Analysis:
    """Remembers the last solver and its validation. Use each instance from one thread at a time."""

    def __init__(self) -> None:
        self._settings: tuple[object, ...] = ()
        self._solver: Solver | None = None
        self._validation: Validation | None = None

    def solver(self, experiment: Experiment, task: Task) -> Solver:
        specification, last = experiment.specification, self._solver
        settings = _settings(experiment)
        if _handed_over and (known := _handed_over.pop((specification, settings), None)):
            self._settings, self._solver, self._validation = settings, known.solver, known
            return known.solver
        if last and last.design.specification == specification:
            if settings == self._settings:
                return last
            summary = last.summary
        else:
            summary = summarise(build_design(specification, task), task)
        if experiment.scaling is Scaling.RANGE:
            summary = summary.with_extents(task)
        task.report("Scaling the terms")
        solver = solver_for(summary, experiment.scaling, penalty_of(experiment, summary.design))
        self._settings, self._solver, self._validation = settings, solver, None
        return solver

    def fit(self, experiment: Experiment, task: Task | None = None) -> Fit:
        """Descend from θ = 0 to the end."""
        task = task or Task()
        solver, lam = self._solver_and_lambda(experiment, task)
        descent = Descent(solver, lam, experiment.method, experiment.alpha, task=task)
        _descend(descent, experiment.steps, float("inf"), task)
        descent.stop(out_of_steps=True)
        return Fit.of(experiment, solver, lam, self._validation, descent.snapshot())

    def watch(self, experiment: Experiment, playback: Playback, task: Task) -> Iterator[Fit]:
        """Descend, with a snapshot for each frame. The rests leave the window time to draw."""
        solver, lam = self._solver_and_lambda(experiment, task)
        start = playback.start if playback.solver in (None, solver) else None
        descent = Descent(solver, lam, experiment.method, experiment.alpha, start, task)
        end = experiment.steps if playback.steps is None else descent.step + playback.steps
        due_by, began = schedule(playback.speed, descent, end), time.perf_counter()
        work = _FRAME_SECONDS if playback.speed else _WORK_SECONDS
        shown = None
        while True:
            now = time.perf_counter()
            _descend(descent, min(due_by(now - began), end), now + work, task)
            if descent.step >= end:
                descent.stop(out_of_steps=playback.steps is None)
            if descent.step != shown or descent.status is not Status.RUNNING:
                shown = descent.step
                yield Fit.of(experiment, solver, lam, self._validation, descent.snapshot())
            if descent.status is not Status.RUNNING:
                return
            task.report("Descending", descent.step / end)
            task.rest(max(now + _FRAME_SECONDS - time.perf_counter(), _WORK_SECONDS))

    def _solver_and_lambda(self, experiment: Experiment, task: Task) -> tuple[Solver, float]:
        solver, rule = self.solver(experiment, task), experiment.lam
        if not isinstance(rule, LambdaRule):
            return solver, rule
        validation = self._validation = self._validation or validate(solver, task)
        if validation is None:
            return solver, 0.0
        return (
            solver,
            validation.best_lambda if rule is LambdaRule.AUTO else validation.one_se_lambda,
        )


def _descend(descent: Descent, until_step: int, until_time: float, task: Task) -> None:
    while True:
        task.check()
        # Batches grow with the run, so that a short one wastes little and a long one is quick.
        batch = min(max(_BATCH, descent.step // 8), 8 * _BATCH)
        descent.advance(max(min(batch, until_step - descent.step), 0))
        finished = descent.status is not Status.RUNNING or descent.step >= until_step
        if finished or time.perf_counter() > until_time:
            return
        task.report("Descending", descent.step / until_step)
