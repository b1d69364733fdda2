"""Proposes a few dozen feature lists, of all sizes, for validation to choose among."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from ridgelab.engine.features.binding import is_group
from ridgelab.engine.search import candidates
from ridgelab.engine.search.candidates import HIGHEST_DEGREE, Candidate, Proposal
from ridgelab.engine.search.pool import Pool, Sample
from ridgelab.engine.search.screening import SAMPLE_ROWS, Input, Scope, sampled, standardised
from ridgelab.engine.search.stepwise import Model, grown, growth, improved, variants
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task

Pair = tuple[Input, Input]

MOST_INPUTS = 100
_LEADING = 8
_CURVED = 40
_SCREENED_PAIRS = 30
_SADDLES = 3
_MOST_FOR_A_FRESH_START = 40
_VARIANTS = 4
_MOST_FACTORS = 3
_ROWS_FOR_A_SLOPE = 8
_EVERY_SIZE_UP_TO = 6


def propose(scope: Scope, inputs: Sequence[Input], intercept: bool, task: Task) -> list[Proposal]:
    rows = scope.complete(scope.fitted, {item.name for item in inputs})
    if len(rows) < 3:
        return []
    sample = Sample(scope.constant, inputs, sampled(rows, SAMPLE_ROWS), intercept)
    among = len(scope.inputs)

    task.report("Trying the columns", 0.1)
    pool = Pool(sample, (candidates.plain(item, among) for item in inputs), task)
    linear = grown(Model.of(pool), task)
    # Many weak inputs do best all together under λ. Screened ones would flatter that model.
    unscreened = among <= MOST_INPUTS and pool.matrix.shape[1] <= sample.most_terms
    together = [Proposal(tuple(pool.candidates), math.inf)] if unscreened else []

    task.report("Trying powers, roots and logs", 0.2)
    pool = Pool(sample, [*linear.chosen, *_singles(_by_use(inputs, linear), among)], task)
    curved = improved(Model.of(pool, linear.chosen), task)

    task.report("Trying products and ratios", 0.35)
    inputs = _by_use(inputs, curved)
    screened = _interacting(_numbers(inputs), curved)
    pairs = list(_pairs(inputs, screened, among))
    pool = Pool(sample, [*curved.chosen, *pairs, *_singles(inputs, among)], task)
    # One start finds a + b where the other is stuck at a × b, and the reverse.
    start = _with_saddles(Model.of(pool, curved.chosen), screened, among)
    starts = [start, ()] if 0 < len(start) <= _MOST_FOR_A_FRESH_START else [start]
    best = min((improved(Model.of(pool, s), task) for s in starts), key=lambda model: model.cost)

    task.report("Trying longer products", 0.55)
    longer = list(_longer(inputs, best, among))
    pool = Pool(sample, [*best.chosen, *longer, *pairs, *_singles(inputs, among)], task)
    best = improved(Model.of(pool, best.chosen), task)

    found = [*_parts(best, task), *_parts(linear, task, 3), Proposal(curved.chosen, curved.cost)]
    if 0 < len(best.chosen) <= _VARIANTS:
        others = variants(best, _VARIANTS // len(best.chosen))
        found += [Proposal(other.chosen, other.cost) for other in others]
    distinct = {frozenset(proposal.chosen): proposal for proposal in [*together, *found]}
    return [proposal for proposal in distinct.values() if proposal.chosen]


def _parts(model: Model, task: Task, most: int = 12) -> list[Proposal]:
    """The model's first features: every short list, then ever fewer, up to all of them."""
    parts = [Proposal(part.chosen, part.cost) for part in growth(model, task)]
    if len(parts) <= max(most, _EVERY_SIZE_UP_TO):
        return parts
    return [parts[size - 1] for size in np.geomspace(1, len(parts), most + 2).round().astype(int)]


def _by_use(inputs: Sequence[Input], model: Model) -> list[Input]:
    """The model's own columns first."""
    used = [name for candidate in model.chosen for name in candidate.columns]
    return sorted(inputs, key=lambda i: used.index(i.name) if i.name in used else len(used))


def _singles(inputs: Sequence[Input], among: int) -> Iterator[Candidate]:
    yield from (candidates.plain(item, among) for item in inputs if not item.is_text)
    for rank, item in enumerate(inputs):
        if item.is_text or rank < _CURVED:
            yield from candidates.shapes(item, among, HIGHEST_DEGREE if rank < 3 else 4)
        elif item.distinct > 2:
            yield candidates.polynomial(item, 2, among)


def _numbers(inputs: Sequence[Input]) -> list[Input]:
    return [item for item in inputs if item.column.kind is Kind.NUMBER]


def _in_file_order(pair: Pair) -> Pair:
    return pair if pair[0].position < pair[1].position else pair[::-1]


def _with_saddles(model: Model, screened: Sequence[Pair], among: int) -> tuple[Candidate, ...]:
    """Adds a, b and a × b at once. In (a − 5)·(b − 5), none of them gains much alone."""
    for pair in screened[:_SADDLES]:
        shaped = {candidate.columns[0] for candidate in model.chosen if candidate.factors == 1}
        parts = [candidates.plain(item, among) for item in pair if item.name not in shaped]
        parts.append(next(candidates.pairings(*_in_file_order(pair), among)))
        richer = Model.of(model.pool, [*model.chosen, *parts])
        if richer.cost < model.cost and richer.basis.shape[1] <= model.pool.sample.most_terms:
            model = richer
    return model.chosen


def _pairs(inputs: Sequence[Input], screened: Sequence[Pair], among: int) -> Iterator[Candidate]:
    for pair in [*itertools.combinations(_numbers(inputs)[:_LEADING], 2), *screened]:
        yield from candidates.pairings(*_in_file_order(pair), among)
    sloping = [item for item in inputs if not item.is_text][: _LEADING // 2]
    texts = (item for item in inputs if item.is_text and item.rarest >= _ROWS_FOR_A_SLOPE)
    for category, item in itertools.product(itertools.islice(texts, _LEADING), sloping):
        yield from candidates.products(candidates.plain(category, among), item, among)


def _interacting(numbers: Sequence[Input], model: Model) -> list[Pair]:
    """The pairs whose centred product follows the residuals most closely."""
    if len(numbers) < 2:
        return []
    sample = model.pool.sample
    columns = sample.table.by_name
    unit = np.array([standardised(columns[item.name].values, sample.weights) for item in numbers])
    along = (unit * (sample.root * model.residuals)) @ unit.T
    strength = along**2 / ((unit**2 * sample.weights) @ (unit**2).T + 1e-9)
    first, second = np.triu_indices(len(numbers), 1)
    strongest = np.argsort(-strength[first, second], kind="stable")[:_SCREENED_PAIRS]
    return [(numbers[first[pair]], numbers[second[pair]]) for pair in strongest]


def _longer(inputs: Sequence[Input], model: Model, among: int) -> Iterator[Candidate]:
    """The model's terms, and its leading columns' curves, with one more factor."""
    leading = _numbers(_by_use(inputs, model))[: _LEADING // 2]
    curves = [c for item in leading for c in list(candidates.shapes(item, among, 1))[1:]]
    for base in [*model.chosen[:_LEADING], *curves]:
        paired = candidates.is_plain_or_capped(base)
        if base.factors < _MOST_FACTORS and not paired and not is_group(base.expression):
            for item in leading:
                if item.name not in base.columns:
                    yield from candidates.products(base, item, among)
                    yield from candidates.ratios(base, item, among)
