"""Learns the shapes and sizes of a model's smooths, by fitting it on the pilot's rows."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import (
    SEASON,
    SMOOTH,
    Call,
    Expression,
    Number,
    columns_of,
    constants_of,
    rewritten,
    smooths_of,
)
from ridgelab.engine.features.printing import label
from ridgelab.engine.features.smooths.balance import balanced
from ridgelab.engine.features.smooths.curve_priors import adapted_curve, usual_curve
from ridgelab.engine.features.smooths.knots import Ruler, periodic_ruler, rulers_for
from ridgelab.engine.features.smooths.pilot import Pilot
from ridgelab.engine.features.smooths.prior import Prior
from ridgelab.engine.features.smooths.surfaces import surface
from ridgelab.engine.features.terms import Term
from ridgelab.engine.task import Task

PILOT_COLUMNS = 400
_FEWEST_COMPONENTS = 4
_PRICE_OF_ADAPTING = 3.0


@dataclass(frozen=True, eq=False)
class Use:
    """One term that holds a smooth, perhaps times a level or a number."""

    term: Term
    call: Call
    multiplier: Floats
    """On the pilot's rows, divided by `unit`."""
    unit: float

    @classmethod
    def of(cls, term: Term, pilot: Pilot) -> "Use":
        (call,) = smooths_of(term.expression)
        values = pilot.values(substituted(term.expression, call, Number(1.0)))
        unit = _usual_size(values[values != 0])
        return cls(term, call, values / unit, unit)

    @property
    def block(self) -> tuple[int, Call]:
        return self.term.feature, self.call


class Rehearsal:
    """Fits the model on the pilot's rows: usual curves, then adapted ones, then the surfaces."""

    def __init__(self, pilot: Pilot, uses: list[Use], plain: list[Expression], task: Task) -> None:
        self._pilot, self.uses, self._task = pilot, uses, task
        self._plain = _standardised([own for own in plain if not constants_of(own)], pilot)
        self.priors: dict[Call, Prior] = {}
        varying = {use.call: _varying(use.call, pilot) for use in uses}
        self._price = _PRICE_OF_ADAPTING + math.log(len(varying))
        # Constants are fitted with no penalty, so a supple smooth would take their shape's place.
        shaped = set(columns_of(*filter(constants_of, plain)))
        gentle = [c for c in varying if c.function == SMOOTH and shaped & set(columns_of(c))]
        rulers = {c: _rulers(c, own[0], pilot) for c, own in varying.items() if len(own) == 1}
        rulers = {call: own for call, own in rulers.items() if own}
        for call in gentle:
            if call in rulers:
                self.priors[call] = _gentle(usual_curve(rulers.pop(call)[0], pilot.weights))
        self._shape_curves(rulers)
        for call, arguments in varying.items():
            if len(arguments) > 1:
                self._shape_surface(call, arguments, adapting=call not in gentle)

    def _shape_curves(self, rulers: dict[Call, list[Ruler]]) -> None:
        target, weights = self._pilot.target, self._pilot.weights
        if target is None or len(self.uses) > 1 or self._plain:
            self.priors |= {call: usual_curve(own[0], weights) for call, own in rulers.items()}
        if target is None or not rulers:
            return
        parts = self._parts() if self.priors else {}
        for call, own in rulers.items():
            self._task.check()
            others = sum(part for (_, owner), part in parts.items() if owner != call)
            self.priors[call] = adapted_curve(own, target - others, weights, self._price)

    def _shape_surface(self, call: Call, arguments: list[Expression], adapting: bool) -> None:
        pilot, target = self._pilot, self._pilot.target if adapting else None
        if target is not None and (self.priors or self._plain):
            target = target - sum(self._parts().values())
        prior = surface(arguments, pilot, target, self._price, self._task)
        self.priors[call] = prior if adapting else _gentle(prior, len(arguments))

    def _blocks(self) -> dict[tuple[int, Call | None], Floats]:
        """The columns of each block; the plain terms are one. Only the largest components count."""
        priors = within(PILOT_COLUMNS, self.priors, self.uses, {})
        columns = {call: self._pilot.columns(own) for call, own in priors.items()}
        blocks: dict[tuple[int, Call | None], list[Floats]] = {}
        for use in self.uses:
            if use.call in columns:
                blocks.setdefault(use.block, []).append(columns[use.call] * use.multiplier[:, None])
        if self._plain:
            blocks[-1, None] = self._plain
        return {key: np.column_stack(own) for key, own in blocks.items()}

    def _parts(self) -> dict[tuple[int, Call | None], Floats]:
        assert self._pilot.target is not None
        blocks = self._blocks()
        balance = balanced(list(blocks.values()), self._pilot.target, self._pilot.weights)
        return dict(zip(blocks, balance.parts, strict=True))

    def sizes(self) -> dict[tuple[int, Call], float]:
        """Of each block: beside a standardised term if there are any, else beside the largest."""
        keys = list(dict.fromkeys(use.block for use in self.uses if use.call in self.priors))
        if self._pilot.target is None or len(keys) + bool(self._plain) < 2:
            return dict.fromkeys(keys, 1.0)
        self._task.check()
        sizes = balanced(
            list(self._blocks().values()), self._pilot.target, self._pilot.weights
        ).sizes
        unit = max(sizes[-1], self._least_plain_size()) if self._plain else sizes.max()
        return dict(zip(keys, (sizes / unit).tolist(), strict=False))

    def _least_plain_size(self) -> float:
        """A few plain terms are there to be measured, so a smooth's λ must not flatten them."""
        rows = self._pilot.population
        return math.sqrt(min(rows / (5 * len(self._plain)), 50) / rows)


def _gentle(prior: Prior, inputs: int = 1) -> Prior:
    return prior.keeping(np.arange(len(prior.sizes)) < _FEWEST_COMPONENTS * inputs)


def inputs_of(call: Call) -> tuple[Expression, ...]:
    return call.arguments if call.function == SMOOTH else call.arguments[:1]


def _varying(call: Call, pilot: Pilot) -> list[Expression]:
    varying = []
    for argument in inputs_of(call):
        spread = np.ptp(pilot.values(argument))
        if spread and not 1e-290 < spread < 1e305:
            size = "small" if spread < 1 else "large"
            raise InputError(f"{label(argument)} is too {size} to compute with. Change its units.")
        if spread:
            varying.append(argument)
    return varying


def _rulers(call: Call, argument: Expression, pilot: Pilot) -> list[Ruler]:
    values = pilot.values(argument)
    if call.function == SEASON:
        ruler = periodic_ruler(argument, values, float(pilot.values(call.arguments[1])[0]))
        return [ruler] if len(ruler.knots) > 2 else []
    return rulers_for(argument, values)


def _standardised(expressions: list[Expression], pilot: Pilot) -> list[Floats]:
    """The plain terms that vary; of very many, those nearest to the target."""
    if pilot.target is None:
        return []
    centred = (values - values.mean() for values in map(pilot.values, expressions))
    columns = [own / _usual_size(own) for own in centred if 0 < np.ptp(own) < np.inf]
    return sorted(columns, key=lambda own: -abs(own @ pilot.target))[:PILOT_COLUMNS]


def _usual_size(values: Floats) -> float:
    """The root mean square, or 1 if that is 0."""
    largest = float(np.abs(values).max(initial=0.0))
    return largest * math.sqrt(np.square(values / largest).mean()) if largest else 1.0


def within(
    most: int, priors: dict[Call, Prior], uses: list[Use], sizes: dict[tuple[int, Call], float]
) -> dict[Call, Prior]:
    """The priors without their smallest components, if they would make more than `most` terms."""
    copies = Counter(use.call for use in uses if use.call in priors)
    if sum(count * len(priors[call].sizes) for call, count in copies.items()) <= most:
        return priors
    scales = {
        call: prior.shares * max(sizes.get(use.block, 1.0) for use in uses if use.call == call)
        for call, prior in priors.items()
    }
    least = np.sort(np.concatenate([np.repeat(scales[c], n) for c, n in copies.items()]))[-most]
    return {
        call: prior.keeping(
            (scales[call] > least) | (np.arange(len(prior.sizes)) < _FEWEST_COMPONENTS)
        )
        for call, prior in priors.items()
    }


def substituted(expression: Expression, call: Call, new: Expression) -> Expression:
    if expression is call:
        return new
    return rewritten(expression, lambda part: new if part == call else part)
