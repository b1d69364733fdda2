"""Answers to two questions: what does the model predict here, and where does it reach this?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.conclusions.calibration import Calibration, InputInterval
from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.features.printing import label
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.inversion import Solutions, solve
from ridgelab.engine.model.model import Estimates
from ridgelab.engine.model.predictions import UNDETERMINED
from ridgelab.engine.model.uncertainty import LEVEL
from ridgelab.engine.task import Task
from ridgelab.engine.views.section import held_at
from ridgelab.engine.wording import exact, listed, within

_MOST_LISTED = 12


@dataclass(frozen=True)
class Estimate:
    """The prediction in one set of units. An interval that cannot be given is NaN."""

    name: str
    value: float
    confidence: tuple[float, float]
    prediction: tuple[float, float]

    @classmethod
    def of(cls, name: str, row: Estimates) -> "Estimate":
        def ends(kind: str) -> tuple[float, float]:
            low, high = row.intervals.get(kind, np.full((2, 1), np.nan))
            return float(low[0]), float(high[0])

        return cls(name, float(row.values[0]), ends("confidence"), ends("prediction"))

    @property
    def lines(self) -> list[str]:
        width = self.confidence[1] - self.confidence[0]
        intervals = {"a new row": self.prediction, "the curve": self.confidence}
        return [f"{self.name} = {within(self.value, width)}"] + [
            f"{LEVEL:.0%} for {what}: {' to '.join(within(end, width) for end in ends)}"
            for what, ends in intervals.items()
            if all(map(math.isfinite, ends))
        ]


@dataclass(frozen=True)
class Prediction:
    estimates: tuple[Estimate, ...]
    """In the original units, if the target was transformed; then as modelled."""
    cautions: tuple[str, ...]


def modelled_name(design: Design) -> str:
    """What the model gives: its target, or the probability of a class."""
    if classes := design.loss.classes:
        return f"P({design.specification.target} = {classes[1]})"
    return label(design.target)


def predict_at(fit: Fit, values: Mapping[str, float], task: Task) -> Prediction:
    schema, modelled = fit.model.schema, fit.model.estimate(held_at(values, 1), 1, task)
    if np.isnan(modelled.values[0]):
        raise InputError("A term is undefined, or too large to compute, at these inputs.")
    estimates = [Estimate.of(modelled_name(fit.design), modelled)]
    if units := schema.original_units:
        undone = modelled.undone(units)
        if np.isfinite(undone.values[0]):
            estimates.insert(0, Estimate.of(units.column, undone))
    no_interval = ""
    if modelled.undetermined[0]:
        no_interval = f"{UNDETERMINED.capitalize()}."
    elif not modelled.intervals and fit.lam and fit.solver.penalty.l1:
        no_interval = (
            "A lasso gives no interval. For one, keep only its survivors and go back to ridge."
        )
    elif not modelled.intervals:
        no_interval = "Too few rows are left over to give an interval."
    cautions = (_extrapolation(fit, values, task), fit.caveat or no_interval)
    return Prediction(tuple(estimates), tuple(filter(None, cautions)))


def _extrapolation(fit: Fit, values: Mapping[str, float], task: Task) -> str:
    known = (given for given in fit.design.schema.ranges if given.name in values)
    names = [given.name for given in known if given.outside(values[given.name])]
    verb = "is" if len(names) == 1 else "are"
    return f"Extrapolation: {listed(names)} {verb} outside the fitted range." if names else ""


@dataclass(frozen=True)
class Solved:
    unknown: Input
    solutions: Solutions
    sentence: str
    goal: float
    """On the scale of the target as modelled."""
    held: Mapping[str, float]
    intervals: list[InputInterval] | None
    """One for each solution. None if the model has no intervals."""


def goal_names(fit: Fit) -> list[str]:
    """What a goal can be given in: the original units, if any, then the target as modelled."""
    units = fit.design.schema.original_units
    return [*([units.column] if units else []), label(fit.design.target)]


def solve_for(
    fit: Fit,
    unknown: Input,
    goal: float,
    original: bool,
    values: Mapping[str, float],
    task: Task,
    readings: int = 1,
) -> Solved:
    """`original` says that `goal` is in the units of the column inside a transformed target.

    The intervals are for a goal that is the mean of so many `readings`.
    """
    design, name = fit.design, goal_names(fit)[0 if original else -1]
    wanted = f"{name if original else modelled_name(design)} = {exact(goal)}"
    if original:
        goal = float(evaluate(design.target, held_at({name: goal}, 1), 1)[0])
    if not math.isfinite(goal):
        raise InputError(f"{label(design.target)} is not a finite number at {wanted}.")
    held = {other: value for other, value in values.items() if other != unknown.name}
    seen = design.table.by_name[unknown.name].values[design.partition.fitted]
    found = solve(fit.model, unknown.name, seen, goal, held, task)
    places = [_place(unknown, value) for value in found.values]
    sentences = [f"{wanted} at {unknown.name} = {listed(places, _MOST_LISTED)}."] if places else []
    intervals = None
    if found.values and fit.model.uncertainty:
        calibration = Calibration(fit.model, unknown.name, seen, held, task, readings)
        intervals = calibration.intervals(goal, found.values)
    if intervals and not all(_is_a_point(unknown, interval) for interval in intervals):
        sentences.append(_how_sure(fit, unknown, intervals, readings))
    if found.flat:
        sentences.append(f"The curve stays at {wanted} over a whole stretch of {unknown.name}.")
    if not sentences:
        low, high = map(unknown.text, found.searched)
        sentences.append(f"No {unknown.name} from {low} to {high} gives {wanted}.")
    sentences.append(_extrapolation(fit, held, task))
    return Solved(
        unknown, found, " ".join(sentences).strip(), goal, held, intervals if places else []
    )


def _place(unknown: Input, value: float) -> str:
    return (
        f"{unknown.text(value)} (extrapolated)" if unknown.outside(value) else unknown.text(value)
    )


def _is_a_point(unknown: Input, interval: InputInterval) -> bool:
    """As for a model that fits exactly."""
    low, high = interval.low, interval.high
    return low is not None and high is not None and unknown.text(low) == unknown.text(high)


def _how_sure(fit: Fit, unknown: Input, intervals: list[InputInterval], readings: int) -> str:
    def span(interval: InputInterval) -> str:
        low, high = interval.low, interval.high
        if low is not None and high is not None:
            return f"{unknown.text(low)} to {unknown.text(high)}"
        if low is not None:
            return f"{unknown.text(low)} or more (open above)"
        return (
            "any value (open at both ends)"
            if high is None
            else f"{unknown.text(high)} or less (open below)"
        )

    subject = "for one reading" if readings == 1 else f"for the mean of {readings:,} readings"
    if fit.design.loss.classes:
        subject = "for the curve"
    spans = listed(list(dict.fromkeys(map(span, intervals))), _MOST_LISTED)
    sentence = f"{LEVEL:.0%} interval {subject}: {spans}."
    if any(interval.split for interval in intervals):
        return f"{sentence} It is split: values of {unknown.name} elsewhere fit the reading too."
    return sentence
