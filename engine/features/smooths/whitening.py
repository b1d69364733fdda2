"""Turns each smooth among a model's terms into columns on which plain ridge is its penalty.

A column's size says how freely its coefficient may grow: smooth components are large and rough
ones small. Shapes and sizes are learned from the fitted rows alone, and leave their usual values
only on clear evidence, so that validation stays honest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Component,
    Expression,
    Number,
    Smoother,
    component_count,
    constants_of,
    smooths_of,
)
from ridgelab.engine.features.printing import label
from ridgelab.engine.features.smooths.pilot import Pilot
from ridgelab.engine.features.smooths.prior import Prior
from ridgelab.engine.features.smooths.rehearsal import (
    PILOT_COLUMNS,
    Rehearsal,
    Use,
    inputs_of,
    substituted,
    within,
)
from ridgelab.engine.features.terms import FittedRows, Term
from ridgelab.engine.limits import MAX_SMOOTH_TERMS, MAX_SMOOTHS, MAX_SURFACES
from ridgelab.engine.task import Task

_PILOT_ROWS_ALONE, _PILOT_ROWS = 16_000, 8_000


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
        uses = {term: Use.of(term, pilot) for term in terms if not term.standardised}
        rehearsal = Rehearsal(pilot, list(uses.values()), plain, task)
        sizes = rehearsal.sizes()
    most = int(np.clip(0.7 * rows.count, PILOT_COLUMNS, MAX_SMOOTH_TERMS))
    priors = within(most, rehearsal.priors, rehearsal.uses, sizes)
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
        argument for call in dict.fromkeys(smooths_of(*holders)) for argument in inputs_of(call)
    ]
    alone = len(holders) + len(plain) == len(along) == 1
    return Pilot.of(rows, [*holders, *plain], along, _PILOT_ROWS_ALONE if alone else _PILOT_ROWS)


def _components(call: Call, prior: Prior) -> list[Component]:
    names = [label(call), label(replace(call, function="detail"))]
    smoothers = map(Smoother, names, prior.families)
    return [Component(own, at) for own in smoothers for at in range(component_count(own.family))]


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
    if sum(len(inputs_of(call)) > 1 for call in set(calls)) > MAX_SURFACES:
        raise InputError(f"A model can have at most {MAX_SURFACES} smooths of several inputs.")


def _holding(term: Term, call: Call, part: Expression) -> Term:
    return replace(term, expression=substituted(term.expression, call, part))
