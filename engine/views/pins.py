"""Pinned fits: their scores, and their curves on the current plot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridgelab.engine.analysis import Analysis, Playback
from ridgelab.engine.arrays import Floats
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, Pause
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task
from ridgelab.engine.views.ranges import drawable
from ridgelab.engine.views.scene import Scene
from ridgelab.engine.views.section import held_at, typical_values

MOST_PINS = 8


@dataclass(frozen=True, eq=False)
class Pin:
    fit: Fit
    validation: Score | None
    line: Floats | None = None
    """None if this fit has no curve on the current axes."""


def with_pin(fit: Fit) -> tuple[Experiment, ...]:
    """The experiment's pins, and this fit after them."""
    experiment = fit.experiment
    pause = None if fit.run.status is Status.CONVERGED else Pause.of(fit.run)
    pin = replace(experiment, lam=fit.lam, pins=(), pause=pause)
    if pin in experiment.pins:
        return experiment.pins
    if len(experiment.pins) >= MOST_PINS:
        raise InputError(f"At most {MOST_PINS} fits can be pinned. Remove one in the Pins tab.")
    return (*experiment.pins, pin)


def fitted_pins(
    pins: Sequence[Experiment], known: Sequence[Pin], scene: Scene, task: Task
) -> list[Pin]:
    """Those among the `known` are not fitted again."""
    results = []
    for experiment in pins:
        pin = next((pin for pin in known if pin.fit.experiment is experiment), None)
        if pin is None:
            fit = _as_pinned(experiment, task)
            validation = validate(fit.solver, task)
            pin = Pin(fit, validation.score(fit.lam, task) if validation else None)
        results.append(replace(pin, line=_line(pin.fit, scene)))
    return results


def _as_pinned(experiment: Experiment, task: Task) -> Fit:
    analysis, pause = Analysis(), experiment.pause
    if pause is None:
        return analysis.fit(experiment, task)
    design = analysis.solver(experiment, task).design
    if (len(pause.theta), len(pause.curve)) != (len(design.terms) + 1, design.basis.size):
        raise InputError("A pinned fit is damaged: its θ do not match its terms.")
    return next(analysis.watch(experiment, Playback(pause.position, steps=0), task))


def _line(fit: Fit, scene: Scene) -> Floats | None:
    if fit.design.target != scene.design.target:
        return None
    count = len(scene.section.x)
    inputs = held_at(typical_values(fit.design), count) | dict(scene.section.inputs[0])
    return drawable(fit.model.predict(inputs, count), scene.y_span)
