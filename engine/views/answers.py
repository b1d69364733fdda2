"""Answers to two questions: what does the model predict here, and where does it reach this?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.analysis import Fit
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.features.printing import label
from ridgelab.engine.model.inputs import Input, inputs_of, precisely
from ridgelab.engine.model.inversion import Solutions, solve
from ridgelab.engine.model.original_units import original_units
from ridgelab.engine.model.prediction import predict
from ridgelab.engine.model.uncertainty import LEVEL, Uncertainty
from ridgelab.engine.task import Task
from ridgelab.engine.views.section import held_at
from ridgelab.engine.wording import exact, listed

_MOST_LISTED = 12


@dataclass(frozen=True)
class Estimate:
    """The prediction in one set of units. An interval that cannot be given is NaN."""

    name: str
    value: float
    confidence: tuple[float, float]
    prediction: tuple[float, float]

    @property
    def lines(self) -> list[str]:
        low, high = self.prediction
        spread = high - low if high > low else 0.0
        intervals = {"a new row": self.prediction, "the curve": self.confidence}
        return [f"{self.name} = {precisely(self.value, 100 * spread)}"] + [
            f"{LEVEL:.0%} for {what}: {' to '.join(precisely(end, 100 * spread) for end in ends)}"
            for what, ends in intervals.items()
            if all(map(math.isfinite, ends))
        ]


@dataclass(frozen=True)
class Prediction:
    estimates: tuple[Estimate, ...]
    """In the original units, if the target was transformed; then as modelled."""
    cautions: tuple[str, ...]


def predict_at(fit: Fit, values: Mapping[str, float], task: Task) -> Prediction:
    design, inputs = fit.design, held_at(values, 1)
    value = predict(design, fit.run.point.curve, inputs, 1, task)
    if np.isnan(value[0]):
        raise InputError("A term is undefined, or too large to compute, at these inputs.")
    uncertainty = Uncertainty.of(fit)
    widths = np.full(2, np.nan)
    if uncertainty:
        widths = np.concatenate(uncertainty.half_widths_at(inputs, 1, task))
    in_units = [(label(design.target), value, value - widths, value + widths)]
    if units := original_units(design):
        undone = units.values(value)
        if np.isfinite(undone[0]):
            in_units.insert(
                0, (units.column, undone, *units.interval(value - widths, value + widths))
            )
    estimates = tuple(
        Estimate(name, float(middle[0]), *zip(low.tolist(), high.tolist(), strict=True))
        for name, middle, low, high in in_units
    )
    no_interval = "" if uncertainty else "Too few rows are left over to give an interval."
    cautions = (_extrapolation(fit, values, task), fit.caveat or no_interval)
    return Prediction(estimates, tuple(filter(None, cautions)))


def _extrapolation(fit: Fit, values: Mapping[str, float], task: Task) -> str:
    known = (given for given in inputs_of(fit.design, task) if given.name in values)
    names = [given.name for given in known if given.outside(values[given.name])]
    verb = "is" if len(names) == 1 else "are"
    return f"Extrapolation: {listed(names)} {verb} outside the fitted range." if names else ""


@dataclass(frozen=True)
class Solved:
    unknown: Input
    solutions: Solutions
    sentence: str


def goal_names(fit: Fit) -> list[str]:
    """What a goal can be given in: the original units, if any, then the target as modelled."""
    units = original_units(fit.design)
    return [*([units.column] if units else []), label(fit.design.target)]


def solve_for(
    fit: Fit, unknown: Input, goal: float, original: bool, values: Mapping[str, float], task: Task
) -> Solved:
    """`original` says that `goal` is in the units of the column inside a transformed target."""
    design, name = fit.design, goal_names(fit)[0 if original else -1]
    wanted = f"{name} = {exact(goal)}"
    if original:
        goal = float(evaluate(design.target, held_at({name: goal}, 1), 1)[0])
    if not math.isfinite(goal):
        raise InputError(f"{label(design.target)} is not a finite number at {wanted}.")
    held = {other: value for other, value in values.items() if other != unknown.name}
    found = solve(design, fit.run.point.curve, unknown.name, goal, held, task)
    places = [unknown.text(x) + " (extrapolated)" * unknown.outside(x) for x in found.values]
    sentences = [f"{wanted} at {unknown.name} = {listed(places, _MOST_LISTED)}."] if places else []
    if found.flat:
        sentences.append(f"The curve stays at {wanted} over a whole stretch of {unknown.name}.")
    if not sentences:
        low, high = map(unknown.text, found.searched)
        sentences.append(f"No {unknown.name} from {low} to {high} gives {wanted}.")
    sentences.append(_extrapolation(fit, held, task))
    return Solved(unknown, found, " ".join(sentences).strip())
