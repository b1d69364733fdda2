"""From an experiment to its fit, reusing whatever has not changed.

The window and the command both come through here.
"""

import functools
import operator
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.design import Design, Specification, build_design
from ridgelab.engine.design.scaling import Extents, Scaling
from ridgelab.engine.design.summary import Score, Summary, summarise
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.solvers.descent import Descent, Position, Run, Status
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed, short

_BATCH = 64
_WORK_SECONDS = 0.004
_FRAME_SECONDS = 1 / 60


@dataclass(frozen=True, eq=False)
class Setup:
    """All that a fit needs apart from λ and the descent's settings."""

    summary: Summary
    problem: Problem
    fold_extents: tuple[Extents, ...] | None
    """Only `range` scaling needs these."""

    @property
    def design(self) -> Design:
        return self.problem.design


@dataclass(frozen=True, eq=False)
class Fit:
    """The model at descent's θ. Immutable, so any thread may read it."""

    experiment: Experiment
    setup: Setup
    run: Run
    intercept: float
    coefficients: Floats
    """In the data's units, one for each term."""
    fit_cost: float
    penalty_cost: float
    train: Score
    test: Score | None

    @property
    def design(self) -> Design:
        return self.setup.design

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def theta(self) -> Floats:
        return self.run.point.theta

    @property
    def cost(self) -> float:
        return self.fit_cost + self.penalty_cost

    @property
    def caveat(self) -> str:
        """Which θ the figures describe, if it is not the minimum."""
        if self.run.status is Status.CONVERGED:
            return ""
        return f"These figures describe θ at step {self.run.step:,}, not the minimum."

    @property
    def notes(self) -> list[str]:
        design, problem = self.design, self.problem
        notes = design.notes
        if not problem.varies.all():
            names = [design.terms[index].label for index in np.flatnonzero(~problem.varies)]
            notes.append(f"Constant on the fitted rows, so given coefficient 0: {listed(names)}.")
        if not problem.unique and not (self.experiment.lam and problem.penalties[1:].all()):
            notes.append(
                "The minimum is not unique: some terms duplicate others, or there are more terms "
                "than the rows can tell apart. This is the limit as λ → 0, with the smallest θ."
            )
        if design.weights is not None and problem.weight < min(
            len(self.theta) + 1, design.fitted.count
        ):
            notes.append(
                f"A weight counts copies of a row, and these add up to only {short(problem.weight)}"
                ": too few for standard errors. Multiply them so that they average 1."
            )
        return notes


def describe_run(experiment: Experiment, setup: Setup, run: Run) -> Fit:
    problem, point, test = setup.problem, run.point, setup.summary.test
    with np.errstate(all="ignore"):
        in_units = problem.in_data_units(point.theta)
        if not np.isfinite(in_units).all():
            raise InputError("A coefficient is too large to represent. Change the terms' units.")
        train = problem.factor.score(point.curve)
        return Fit(
            experiment,
            setup,
            run,
            float(in_units[0]),
            in_units[1:],
            train.mse / 2,
            float(problem.penalty_cost(point, experiment.lam)),
            train,
            test.score(point.curve) if test else None,
        )


def penalty_weights(experiment: Experiment, design: Design) -> Floats:
    weights = dict(experiment.penalties)
    return np.array([weights.get(term.key, 1.0) if weights else 1.0 for term in design.terms])


@dataclass(frozen=True)
class Playback:
    """How to run a descent for someone who watches it. The default goes flat out from θ = 0."""

    start: Position | None = None
    problem: Problem | None = None
    """The problem that `start` belongs to. On any other, descent starts afresh. None is any."""
    steps: int | None = None
    """Pause after this many more steps."""
    speed: float | None = None
    """Steps a second."""


class Analysis:
    """Remembers the last summary and problem. Use each instance from one thread at a time."""

    def __init__(self) -> None:
        self._specification: Specification | None = None
        self._settings: tuple[object, ...] = ()
        self._setup: Setup | None = None

    def setup(self, experiment: Experiment, task: Task) -> Setup:
        specification = experiment.specification
        settings = (experiment.scaling, experiment.penalties)
        last = self._setup if specification == self._specification else None
        if last and settings == self._settings:
            return last
        summary = last.summary if last else summarise(build_design(specification, task), task)
        design = summary.design
        by_fold = extents = None
        if experiment.scaling is Scaling.RANGE:
            by_fold = (last and last.fold_extents) or tuple(
                Extents.of(design, rows, task) for rows in design.partition.folds
            )
            extents = functools.reduce(operator.or_, by_fold)
        task.report("Scaling the terms")
        penalties = penalty_weights(experiment, design)
        problem = Problem(design, summary.fitted, experiment.scaling, penalties, extents)
        self._specification, self._settings = specification, settings
        self._setup = Setup(summary, problem, by_fold)
        return self._setup

    def fit(self, experiment: Experiment, task: Task | None = None) -> Fit:
        """Descend from θ = 0 to the end."""
        task = task or Task()
        setup = self.setup(experiment, task)
        descent = Descent(setup.problem, experiment.lam, experiment.method, experiment.alpha)
        _descend(descent, experiment.steps, float("inf"), task)
        descent.stop(out_of_steps=True)
        return describe_run(experiment, setup, descent.snapshot())

    def watch(self, experiment: Experiment, playback: Playback, task: Task) -> Iterator[Fit]:
        """Descend, with a snapshot for each frame. The rests leave the window time to draw."""
        setup = self.setup(experiment, task)
        start = playback.start if playback.problem in (None, setup.problem) else None
        descent = Descent(setup.problem, experiment.lam, experiment.method, experiment.alpha, start)
        first, began = descent.step, time.perf_counter()
        end = experiment.steps if playback.steps is None else first + playback.steps
        shown = None
        while True:
            now = time.perf_counter()
            due = first + int((now - began) * playback.speed) if playback.speed else end
            _descend(descent, min(due, end), now + _WORK_SECONDS, task)
            if descent.step >= end:
                descent.stop(out_of_steps=playback.steps is None)
            if descent.step != shown or descent.status is not Status.RUNNING:
                shown = descent.step
                yield describe_run(experiment, setup, descent.snapshot())
            if descent.status is not Status.RUNNING:
                return
            task.report("Descending", descent.step / end)
            task.rest(max(now + _FRAME_SECONDS - time.perf_counter(), _WORK_SECONDS))


def _descend(descent: Descent, until_step: int, until_time: float, task: Task) -> None:
    while True:
        task.check()
        # Batches grow with the run, so that a short one wastes little and a long one is quick.
        batch = min(max(_BATCH, descent.step // 8), 8 * _BATCH)
        descent.advance(max(min(batch, until_step - descent.step), 0))
        finished = descent.status is not Status.RUNNING or descent.step >= until_step
        if finished or time.perf_counter() > until_time:
            return
