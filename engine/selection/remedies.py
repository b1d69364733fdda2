"""Finds a change of terms, or of the loss, that validation shows to help."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import (
    POLY,
    Expression,
    Variable,
    calls_of,
    columns_of,
    smooths_of,
)
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.lambda_path import Validation, lambda_grid
from ridgelab.engine.model.huber import Huber
from ridgelab.engine.selection.comparison import held_out_at
from ridgelab.engine.selection.patterns import PATTERN_ROWS
from ridgelab.engine.selection.swings import Gaps
from ridgelab.engine.selection.trying import (
    fitted_rows,
    lowest_error,
    restricted,
    sampled,
    tried,
    weighted_target,
)
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task

_MOST_TERMS, _MOST_HUBER_TERMS = 400, 200
_TIE = 1.01
"""On many rows, far ones that lie on both sides hardly move the curve under either loss."""
_AS_GOOD = 1.05
_DECADES_APART = 30
_CROWDED = 0.5
"""Terms for each row."""
_LAMBDAS_APART = 8
"""Shapes can be ranked on a coarse grid, and some losses refit every fold at each λ."""


@dataclass(frozen=True)
class Reshaping:
    label: str
    features: tuple[Feature, ...]
    l1: float
    gain: float
    """The share of the validation error that it removes."""

    def applied(self, experiment: Experiment) -> Experiment:
        return replace(experiment, features=self.features, l1=self.l1, lam=LambdaRule.AUTO)


def reshaping(
    experiment: Experiment, own: Validation, inputs: tuple[str, ...], task: Task
) -> Reshaping | None:
    """The best other shape along these inputs that does not swing; the simplest, if as good."""
    design = own.solver.design
    if len(design.terms) > _MOST_TERMS or design.reshaped:  # Each try would take seconds.
        return None
    experiment, own = _on_few_rows(experiment, own, task)
    others = [
        (label, replace(experiment, features=features))
        for label, features in _options(experiment, design, inputs)
    ]
    if len(design.terms) > _CROWDED * design.partition.count:
        # Ridge shrinks the few terms that matter along with the rest, and leaves their pattern.
        others.insert(0, ("Let the lasso choose", replace(experiment, l1=1.0)))
    results = []
    for label, other in others:
        if other != experiment and math.isfinite(error := _steady_error(other, task)):
            results.append((error, label, other))
    if not results:
        return None
    limit = _AS_GOOD * min(error for error, _, _ in results)
    error, label, other = next(result for result in results if result[0] <= limit)
    return Reshaping(label, other.features, other.l1, 1 - error / (lowest_error(own) or 1.0))


def _steady_error(experiment: Experiment, task: Task) -> float:
    """The lowest validation error; infinite if there is none, or if that curve swings."""
    try:
        solver = Analysis().solver(experiment, task)
        lams = lambda_grid(solver)[::_LAMBDAS_APART]
        errors, _ = solver.held_out_errors(task).errors(lams, task)
        best = np.nan_to_num(errors, nan=np.inf, posinf=np.inf).argmin()
        curve = solver.minimum(float(lams[best]), task).curve
    except InputError:
        return math.inf
    return math.inf if Gaps.of(solver.design).swing(curve) else float(errors[best])


def huber_helps(experiment: Experiment, own: Validation, task: Task) -> bool:
    """Whether Huber's loss can be validated, and misses held-out rows by no more on average."""
    if len(own.solver.design.terms) > _MOST_HUBER_TERMS:  # Trying it would take seconds.
        return False
    experiment, own = _on_few_rows(experiment, own, task)
    try:
        robust = Analysis().solver(replace(experiment, loss=Huber.name), task)
        errors, _ = robust.held_out_errors(task).errors(np.array([own.best_lambda]), task)
    except InputError:
        return False
    held_out = held_out_at(own.solver, own.best_lambda, task)
    y, weights = weighted_target(own.solver.design, held_out.rows)
    return bool(errors[0] <= _TIE * Huber().score(held_out.h, y, weights).error)


def _on_few_rows(
    experiment: Experiment, own: Validation, task: Task
) -> tuple[Experiment, Validation]:
    design = own.solver.design
    if design.partition.count <= PATTERN_ROWS:
        return experiment, own
    sides = fitted_rows(design), design.partition.validation
    experiment = restricted(experiment, *(sampled(rows, PATTERN_ROWS) for rows in sides))
    return experiment, tried(experiment, experiment.features, task) or own


def _options(
    experiment: Experiment, design: Design, inputs: tuple[str, ...]
) -> Iterator[tuple[str, tuple[Feature, ...]]]:
    """The simplest first."""
    if len(inputs) > 1:
        product = Feature(" * ".join(map(quoted, inputs)), searched=True)
        yield "Add their product", (*experiment.features, product)
        return
    (name,) = inputs
    enabled = [feature for feature in experiment.features if feature.enabled]
    bound = zip(enabled, design.features, strict=True)
    replaced = [feature for feature, expression in bound if _is_free_curve(expression, name)]
    kept = [feature for feature in experiment.features if feature not in replaced]

    def instead(*texts: str) -> tuple[Feature, ...]:
        new = (text.format(quoted(name)) for text in texts)
        return (*kept, *(Feature(t, searched=True) for t in new if t not in [f.text for f in kept]))

    known = next(given for given in design.schema.ranges if given.name == name)
    yield "Let it bend", instead("poly({}, 2)")
    yield "Let it bend", instead("poly({}, 3)")
    if known.column.kind is Kind.DATE:
        yield "Add a season", instead("{}", "season({})")
    elif known.high > _DECADES_APART * known.low > 0:
        yield "Use its logarithm", instead("poly(log({}), 3)")
    yield "Use a smooth curve", instead("smooth({})")
    if known.column.kind is Kind.DATE:
        yield "Add a season", instead("smooth({})", "season({})")


def _is_free_curve(expression: Expression, name: str) -> bool:
    """Whether it is the input, or a poly or a smooth of it, as opposed to a law of the user's."""
    calls = [*calls_of(POLY, expression), *smooths_of(expression)]
    alone = columns_of(expression) == (name,)
    return expression == Variable(name) or (alone and expression in calls)
