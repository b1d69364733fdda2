"""Pinned fits: their names, their scores, and their curves on the current plot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridgelab.engine.analysis import Analysis, Playback
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, Pause
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.canvas import Canvas
from ridgelab.engine.views.ranges import Polyline
from ridgelab.engine.views.section import typical_values
from ridgelab.engine.wording import listed, short

COLOURS = ("#CC79A7", "#00A5B5", "#A08B1F", "#8E6BD8", "#6FA83A", "#A9714B", "#6B7FA6", "#E0558B")
"""Apart from each other and from the data's and the model's, on light and on dark."""
MOST_PINS = len(COLOURS)


@dataclass(frozen=True, eq=False)
class Pin:
    experiment: Experiment
    fit: Fit
    name: str
    colour: str


def _bare(pin: Experiment) -> Experiment:
    return replace(pin, name=None, pin_number=0)


def _numbers(pins: Sequence[Experiment]) -> list[int]:
    """Each pin's own, or for one that was saved with none, the lowest that is free."""
    taken = {pin.pin_number for pin in pins}
    free = (number for number in range(1, len(pins) + 1) if number not in taken)
    return [pin.pin_number or next(free) for pin in pins]


def numbered(pins: Sequence[Experiment]) -> tuple[Experiment, ...]:
    return tuple(
        pin if pin.pin_number else replace(pin, pin_number=number)
        for pin, number in zip(pins, _numbers(pins), strict=True)
    )


def model_name(fit: Fit) -> str:
    terms = listed(fit.experiment.feature_texts, 2)
    step = f", step {fit.run.step:,}" if fit.caveat else ""
    return f"{terms or 'a constant'}, λ {short(fit.lam, 3)}{step}"


def with_pin(fit: Fit) -> tuple[Experiment, ...]:
    """The experiment's pins, and this fit after them."""
    experiment = fit.experiment
    pause = None if fit.converged else Pause.of(fit.run)
    pin = _bare(replace(experiment, lam=fit.lam, pins=(), pause=pause))
    if pin in map(_bare, experiment.pins):
        return experiment.pins
    if len(experiment.pins) >= MOST_PINS:
        raise InputError(f"At most {MOST_PINS} fits can be pinned. Remove one in Diagnose ▸ Pins.")
    return numbered([*experiment.pins, pin])


def fitted_pins(pins: Sequence[Experiment], known: Sequence[Pin], task: Task) -> list[Pin]:
    """Those among the `known` are not fitted again."""
    results = []
    for experiment, number in zip(pins, _numbers(pins), strict=True):
        same = (pin.fit for pin in known if _bare(pin.experiment) == _bare(experiment))
        fit = next(same, None) or _as_pinned(experiment, task)
        colour = COLOURS[(number - 1) % len(COLOURS)]
        results.append(Pin(experiment, fit, experiment.name or model_name(fit), colour))
    return results


def _as_pinned(experiment: Experiment, task: Task) -> Fit:
    analysis, pause = Analysis(), experiment.pause
    if pause is None:
        return analysis.fit(experiment, task)
    design = analysis.solver(experiment, task).design
    if (len(pause.theta), len(pause.curve)) != (len(design.terms) + 1, design.basis.size):
        raise InputError("A pinned fit is damaged: its θ do not match its terms.")
    return next(analysis.watch(experiment, Playback(pause.position, steps=0), task))


def pin_lines(pins: Sequence[Pin], canvas: Canvas) -> list[Polyline | None]:
    """None for a pin that has no curve on these axes."""
    return [canvas.foreign_line(pin.fit.model, typical_values(pin.fit.design)) for pin in pins]
