"""Proposes the models that give up a short formula for accuracy."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ridgelab.engine.features.expression import (
    POLY,
    SMOOTH,
    Binary,
    Call,
    Expression,
    Named,
    Number,
    calls_of,
)
from ridgelab.engine.search import candidates
from ridgelab.engine.search.candidates import Candidate, Proposal, proposal_of
from ridgelab.engine.search.pool import Subsample
from ridgelab.engine.search.proposals import level_tests
from ridgelab.engine.search.screening import Predictor, standardised
from ridgelab.engine.search.stepwise import Selection, growth
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task

_MOST_AXES, _MOST_TEXT_AXES = 12, 4
_FEWEST_ROWS = 40
_POLYNOMIALS = ((8, 2), (5, 3), (3, 4), (2, 6))
"""How many inputs, at what degree."""
_LUCK_OF_AN_AXIS = 5.0
_FINE_WAVES = 16
_MANY_ROWS, _OWN_CURVES = 2_000, 4
_SHORT = 3
_FRIDAY = 5
_AGREEMENT = 2.5
"""In standard errors."""


def together(predictors: Sequence[Predictor], rows: int, most: int) -> list[Proposal]:
    """Many weak inputs do best side by side, under λ. `most` bounds the terms or the rows."""
    terms = sum(x.distinct if x.is_text else 1 for x in predictors)
    plain = tuple(candidates.plain(x, 1) for x in predictors)
    return [Proposal(plain)] if min(terms, rows) <= most else []


def joint_polynomials(predictors: Sequence[Predictor], selection: Selection) -> list[Proposal]:
    """In place of a surface, whose hundreds of terms are too slow for a loss that iterates."""
    numbers = [x for x in predictors if not x.is_text and x.distinct > 3]
    proposals = []
    for count, degree in _POLYNOMIALS:
        axes = numbers[:count]
        expressions = [x.expression for x in axes]
        if len(axes) > 1 and _neighbours_agree(expressions, selection):
            names = {x.name for x in axes}
            rest = [c for c in selection.chosen if not names.issuperset(c.columns)]
            poly = Candidate(Call(POLY, (*expressions, Number(degree))), _LUCK_OF_AN_AXIS)
            proposals.append(proposal_of([poly, *rest]))
    return proposals


def surfaces(
    predictors: Sequence[Predictor], selection: Selection, table: Table, task: Task
) -> list[Proposal]:
    """One smooth of the leading inputs, beside what such a surface cannot do well."""
    chosen, sample = selection.chosen, selection.pool.sample
    used = {name for candidate in chosen for name in candidate.columns}
    numbers = [x for x in predictors if not x.is_text]
    few = len(predictors) <= _MOST_AXES
    texts = [x for x in predictors if x.is_text and (few or x.name in used)]
    if not numbers or len(numbers) + len(texts) < 2 or sample.count < _FEWEST_ROWS:
        return []
    # Effects are learned from all the rows, so they would tell a held-out group's own result.
    as_axes = [x for x in texts if x.distinct == 2 or not sample.folds][:_MOST_TEXT_AXES]
    effects = list(_effects(as_axes, numbers[:_MOST_AXES], sample, table))
    weekdays = calls_of("weekday", *(candidate.expression for candidate in chosen))
    weekends = [Binary(">", weekday, Number(_FRIDAY)) for weekday in weekdays]
    axes = [*(x.expression for x in numbers[:_MOST_AXES]), *effects, *weekends]
    if len(axes) < 2 or (len(chosen) <= _SHORT and not _neighbours_agree(axes, selection)):
        return []
    kept = _beside_a_surface(numbers, selection, task)
    covered = {candidate.shape_of for candidate in kept}
    rest = [x for x in [*numbers[_MOST_AXES:], *texts] if x.name not in covered]
    names = [Candidate(effect) for effect in effects if isinstance(effect, Named)]
    surface = Candidate(Call(SMOOTH, tuple(axes)))
    features = *names, surface, *kept, *(candidates.plain(x, 1) for x in rest)
    luck = _LUCK_OF_AN_AXIS * len(axes) + sum(x.distinct - 2 for x in as_axes)
    return [Proposal(features, proposal_of(kept).luck + luck)]


def _effects(
    texts: Sequence[Predictor], numbers: Sequence[Predictor], sample: Subsample, table: Table
) -> Iterator[Expression]:
    """An axis for each category: its common levels in a row, by their effect in a plain model."""
    tests = {x: dict(level_tests([x], sample)) for x in texts}
    curves = [c for x in numbers for c in itertools.islice(candidates.smooths(x, 1), 1)]
    known = [sample.columns(c) for c in curves or [candidates.plain(x, 1) for x in numbers]]
    flags = [values * sample.root for own in tests.values() for values in own.values()]
    columns = np.column_stack([*flags, sample.root, *(own.columns for own in known if own)])
    coefficients = iter(np.linalg.lstsq(columns, sample.target, rcond=1e-8)[0])
    for x, own in tests.items():
        effects = np.array([next(coefficients) for _ in own])
        if len(own) == 1:
            yield from own
        elif effects.any() and not table.find(name := f"{x.name} effect"):
            shares = np.round(effects / np.abs(effects).max(), 2).tolist()
            parts = (Binary("*", Number(s), test) for s, test in zip(shares, own, strict=True))
            yield Named(name, functools.reduce(functools.partial(Binary, "+"), parts))


def _neighbours_agree(axes: Sequence[Expression], selection: Selection) -> bool:
    """Whether a row's residual resembles its neighbours', along the first few axes or all."""
    from scipy.spatial import KDTree

    sample, residuals = selection.pool.sample, selection.residuals
    points = np.column_stack([standardised(sample.values(a), sample.weights) for a in axes])
    for count in sorted({min(count, len(axes)) for count in (2, 3, 5, len(axes))}):
        _, near = KDTree(points[:, :count]).query(points[:, :count], k=4)
        others = near != np.arange(sample.count)[:, None]
        products = (residuals[:, None] * residuals[near])[others]
        # Most pairs are counted from both ends.
        if products.sum() > _AGREEMENT * np.sqrt(2 * products @ products):
            return True
    return False


def _beside_a_surface(
    numbers: Sequence[Predictor], selection: Selection, task: Task
) -> list[Candidate]:
    """Real steps, cycles, and single curves: any with fine detail or, on few rows, the leading."""
    chosen, few_rows = selection.chosen, selection.pool.sample.count < _MANY_ROWS
    by_use = [part.chosen[-1] for part in growth(selection, task)]
    # A lesser or more elaborate rule is more often a rough sketch of a slope than a real step.
    steps = [c for c in by_use[:_SHORT] if c.is_rule and c.factors <= (1 if few_rows else 2)]
    cyclic = (c for c in chosen if c.waves or calls_of("weekday", c.expression))
    cycles = [candidate for candidate in cyclic if not candidate.shape_of]
    if few_rows:  # Every row informs a single curve, where a surface sees only its neighbours.
        curves = [
            c for x in numbers[:_OWN_CURVES] for c in itertools.islice(candidates.smooths(x, 1), 1)
        ]
        curves = [replace(curve, price=_LUCK_OF_AN_AXIS) for curve in curves]
    else:
        curves = [c for c in chosen if c.shape_of and c.waves >= _FINE_WAVES]
    return [*steps, *cycles, *curves]
