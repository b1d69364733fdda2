"""Turns each smooth among a model's terms into columns on which plain ridge is its penalty.

A column's size says how freely its coefficient may grow: smooth components are large and rough
ones small. Shapes and sizes are learned from the fitted rows alone, and leave their usual values
only on clear evidence, so that validation stays honest.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import (
    SEASON,
    SMOOTH,
    Binary,
    Call,
    Component,
    Expression,
    Number,
    Smoother,
    columns_of,
    component_count,
    constants_of,
    rewritten,
    smooths_of,
)
from ridgelab.engine.features.printing import label
from ridgelab.engine.features.smooths.balance import balanced
from ridgelab.engine.features.smooths.curves import adapted_curve, usual_curve
from ridgelab.engine.features.smooths.knots import Ruler, periodic_ruler, rulers_for
from ridgelab.engine.features.smooths.pilot import Pilot
from ridgelab.engine.features.smooths.prior import Prior
from ridgelab.engine.features.smooths.surfaces import surface
from ridgelab.engine.features.terms import FittedRows, Term
from ridgelab.engine.limits import MAX_SMOOTH_TERMS, MAX_SMOOTHS, MAX_SURFACES
from ridgelab.engine.task import Task

_PILOT_ROWS_ALONE, _PILOT_ROWS = 16_000, 8_000
_PILOT_COLUMNS = 400
_FEWEST_COMPONENTS = 4
_PRICE_OF_ADAPTING = 3.0


@dataclass(frozen=True, eq=False)
class _Use:
    """One term that holds a smooth, perhaps times a level or a number."""

    term: Term
    call: Call
    multiplier: Floats
    """On the pilot's rows, divided by `unit`."""
    unit: float

    @classmethod
    def of(cls, term: Term, pilot: Pilot) -> "_Use":
        (call,) = smooths_of(term.expression)
        values = pilot.values(_substituted(term.expression, call, Number(1.0)))
        unit = _usual_size(values[values != 0])
        return cls(term, call, values / unit, unit)

    @property
    def block(self) -> tuple[int, Call]:
        return self.term.feature, self.call


def whitened(terms: Sequence[Term], rows: FittedRows, task: Task) -> tuple[Term, ...]:
    """`terms`, with each that holds a smooth replaced by one for each of its components."""
    holders = [term.expression for term in terms if not term.standardised]
    if not holders:
        return tuple(terms)
    task.report("Shaping the smooths")
    _check(holders)
    plain = [term.expression for term in terms if term.standardised]
    with np.errstate(all="ignore"):
        pilot = _pilot(rows, holders, plain)
        uses = {term: _Use.of(term, pilot) for term in terms if not term.standardised}
        rehearsal = _Rehearsal(pilot, list(uses.values()), plain, task)
        sizes = rehearsal.sizes()
    most = int(np.clip(0.7 * rows.count, _PILOT_COLUMNS, MAX_SMOOTH_TERMS))
    priors = _within(most, rehearsal.priors, rehearsal.uses, sizes)
    components = {call: _components(call, prior) for call, prior in priors.items()}
    expanded: list[Term] = []
    for term in terms:
        use = uses.get(term)
        if use is None:
            expanded.append(term)
        elif use.call in priors:
            scales = priors[use.call].shares * (sizes[use.block] / use.unit)
            for component, scale in zip(components[use.call], scales.tolist(), strict=True):
                expanded.append(_holding(term, use.call, replace(component, scale=scale)))
        else:  # Its input never varies, and a constant term is reported as such.
            expanded.append(
                _holding(term, use.call, Binary("*", Number(0.0), use.call.arguments[0]))
            )
    return tuple(expanded)


def _pilot(rows: FittedRows, holders: list[Expression], plain: list[Expression]) -> Pilot:
    along = [
        argument for call in dict.fromkeys(smooths_of(*holders)) for argument in _arguments(call)
    ]
    alone = len(holders) + len(plain) == len(along) == 1
    return Pilot.of(rows, [*holders, *plain], along, _PILOT_ROWS_ALONE if alone else _PILOT_ROWS)


def _components(call: Call, prior: Prior) -> list[Component]:
    names = [label(call), label(replace(call, function="detail"))]
    smoothers = map(Smoother, names, prior.families)
    return [Component(own, at) for own in smoothers for at in range(component_count(own.family))]


class _Rehearsal:
    """Fits the model on the pilot's rows: usual curves, then adapted ones, then the surfaces."""

    def __init__(self, pilot: Pilot, uses: list[_Use], plain: list[Expression], task: Task) -> None:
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
        priors = _within(_PILOT_COLUMNS, self.priors, self.uses, {})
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
        sizes = sizes / (sizes[-1] if self._plain else sizes.max())
        return dict(zip(keys, sizes.tolist(), strict=False))


def _gentle(prior: Prior, inputs: int = 1) -> Prior:
    return prior.keeping(np.arange(len(prior.sizes)) < _FEWEST_COMPONENTS * inputs)


def _check(holders: list[Expression]) -> None:
    calls = smooths_of(*holders)
    if len(calls) > len(holders):
        raise InputError("Two smooths cannot be multiplied. For a surface, write smooth(a, b).")
    if names := constants_of(*holders):
        raise InputError(f"?{names[0]} cannot be fitted in the same term as a smooth or a season.")
    if len(calls) > MAX_SMOOTHS:
        raise InputError(
            f"These features make {len(calls):,} smooths, counting one for each level that a "
            f"smooth is multiplied by; the limit is {MAX_SMOOTHS}."
        )
    if sum(len(_arguments(call)) > 1 for call in set(calls)) > MAX_SURFACES:
        raise InputError(f"A model can have at most {MAX_SURFACES} smooths of several inputs.")


def _arguments(call: Call) -> tuple[Expression, ...]:
    return call.arguments if call.function == SMOOTH else call.arguments[:1]


def _varying(call: Call, pilot: Pilot) -> list[Expression]:
    varying = []
    for argument in _arguments(call):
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
    return sorted(columns, key=lambda own: -abs(own @ pilot.target))[:_PILOT_COLUMNS]


def _usual_size(values: Floats) -> float:
    """The root mean square, or 1 if that is 0."""
    largest = float(np.abs(values).max(initial=0.0))
    return largest * math.sqrt(np.square(values / largest).mean()) if largest else 1.0


def _within(
    most: int, priors: dict[Call, Prior], uses: list[_Use], sizes: dict[tuple[int, Call], float]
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


def _holding(term: Term, call: Call, part: Expression) -> Term:
    return replace(term, expression=_substituted(term.expression, call, part))


def _substituted(expression: Expression, call: Call, new: Expression) -> Expression:
    if expression is call:
        return new
    return rewritten(expression, lambda part: new if part == call else part)
