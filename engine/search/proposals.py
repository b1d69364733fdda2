"""Proposes readable feature lists, of all sizes, for validation to choose among."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.binding import is_group
from ridgelab.engine.features.expression import Expression, Indicator
from ridgelab.engine.search import candidates
from ridgelab.engine.search.candidates import Candidate, Proposal, proposal_of
from ridgelab.engine.search.pool import Pool, Subsample
from ridgelab.engine.search.rules import boosted_rules
from ridgelab.engine.search.screening import Predictor, standardised
from ridgelab.engine.search.stepwise import Selection, grown, growth, improved, variants
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task

Pair = tuple[Predictor, Predictor]

_LEADING = 8
_CURVED = 16
_SCREENED_PAIRS = 20
_SADDLES = 3
_MOST_FOR_A_FRESH_START = 10
_VARIANTS = 4
_MOST_FACTORS = 3
_ROWS_FOR_A_SLOPE = 8
_ROWS_FOR_RULES = 100
_TREES = 10
_MOST_LEVELS = 30
_SIZES = (1, 2, 3, 4, 6, 10)


class Proposer:
    """Each stage starts from the last one's selection, on a subsample that may be reweighted."""

    def __init__(
        self, predictors: Sequence[Predictor], among: int, smoothed: int, task: Task
    ) -> None:
        self.predictors, self._among, self._task = list(predictors), among, task
        """Those in use come first."""
        self._smoothed = smoothed
        """How many of them may get a smooth."""

    def linear(self, sample: Subsample) -> Selection:
        pool = Pool(sample, (candidates.plain(x, self._among) for x in self.predictors), self._task)
        return self._noted(grown(Selection.of(pool), self._task))

    def curved(self, sample: Subsample, start: Sequence[Candidate]) -> Selection:
        pool = Pool(sample, [*start, *self._singles()], self._task)
        return self._noted(improved(Selection.of(pool, start), self._task))

    def combined(self, sample: Subsample, start: Sequence[Candidate]) -> Selection:
        """With products, ratios and rules."""
        task, curved = self._task, Selection.of(Pool(sample, start, self._task), start)
        screened = _interacting(_numbers(self.predictors), curved)
        joint = [*self._pairs(screened), *self._rules(curved)]
        pool = Pool(sample, [*start, *joint, *self._singles()], task)
        # One start finds a + b where the other is stuck at a × b, and the reverse.
        start = self._with_saddles(Selection.of(pool, start), screened)
        starts = [start, ()] if 0 < len(start) <= _MOST_FOR_A_FRESH_START else [start]
        best = min((improved(Selection.of(pool, s), task) for s in starts), key=lambda s: s.cost)
        self._noted(best)
        more = [*self._longer(best), *self._rules(best)]
        pool = Pool(sample, [*best.chosen, *more, *joint, *self._singles()], task)
        return self._noted(improved(Selection.of(pool, best.chosen), task))

    def proposals(self, selection: Selection) -> list[Proposal]:
        """The selection, its leading features, and for a short one its near rivals."""
        parts = list(growth(selection, self._task))
        found = [part for size, part in enumerate(parts[:-1], 1) if size in _SIZES] + [selection]
        if 0 < len(selection.chosen) <= _VARIANTS:
            found += variants(selection, _VARIANTS // len(selection.chosen))
        return [proposal_of(part.chosen) for part in found if part.chosen]

    def _noted(self, selection: Selection) -> Selection:
        used = {name for candidate in selection.chosen for name in candidate.columns}
        self.predictors.sort(key=lambda x: (x.name not in used, -x.relevance))
        return selection

    def _singles(self) -> Iterator[Candidate]:
        among = self._among
        yield from (candidates.plain(x, among) for x in self.predictors)
        for rank, x in enumerate(x for x in self.predictors if not x.is_text):
            if rank < _CURVED:
                yield from candidates.shapes(x, among, 6 if rank < 3 else 3)
            else:
                yield from itertools.islice(candidates.polynomials(x, among, 2), 1)
            if rank < self._smoothed:
                yield from itertools.islice(candidates.smooths(x, among), 3 if rank < 5 else 1)

    def _with_saddles(self, selection: Selection, pairs: Sequence[Pair]) -> tuple[Candidate, ...]:
        """Adds a, b and a × b at once. In (a − 5)·(b − 5), none of them gains much alone."""
        pool = selection.pool
        for pair in pairs[:_SADDLES]:
            shaped = {candidate.shape_of for candidate in selection.chosen}
            parts = [candidates.plain(x, self._among) for x in pair if x.name not in shaped]
            parts.append(candidates.centred_product(*_in_file_order(pair), self._among))
            richer = Selection.of(pool, dict.fromkeys([*selection.chosen, *parts]))
            if richer.cost < selection.cost and richer.basis.shape[1] <= pool.sample.most_terms:
                selection = richer
        return selection.chosen

    def _pairs(self, screened: Sequence[Pair]) -> Iterator[Candidate]:
        among = self._among
        for pair in [*itertools.combinations(_numbers(self.predictors)[:_LEADING], 2), *screened]:
            yield from candidates.pairings(*_in_file_order(pair), among)
        sloping = _numbers(self.predictors)[: _LEADING // 2]
        texts = [x for x in self.predictors if x.is_text and x.rarest >= _ROWS_FOR_A_SLOPE]
        for category, x in itertools.product(texts[: _LEADING // 2], sloping):
            yield from candidates.products(candidates.plain(category, among), x, among)

    def _rules(self, selection: Selection) -> Iterator[Candidate]:
        """Grown on the target, where a step is plainest, and on what the selection leaves."""
        sample = selection.pool.sample
        tests = dict(level_tests(self.predictors[:_CURVED], sample))
        numbers = [x for x in _numbers(self.predictors) if not x.filled][:_CURVED]
        tests |= {x.expression: sample.values(x.expression) for x in numbers}
        # With folds by group or time, a threshold could single out just what is held out.
        if sample.count < _ROWS_FOR_RULES or sample.folds or not tests:
            return
        for left in sample.target, selection.residuals:
            unweighted = left / np.maximum(sample.root, 1e-100)
            for conditions in boosted_rules(tests, unweighted, sample.weights, _TREES, self._task):
                yield candidates.rule(conditions, self._among)

    def _longer(self, selection: Selection) -> Iterator[Candidate]:
        """The selection's terms, and its leading columns' curves, with one more factor."""
        among, leading = self._among, _numbers(self.predictors)[: _LEADING // 2]
        curves = [curve for x in leading for curve in candidates.transforms(x, among)]
        for base in [*selection.chosen[:_LEADING], *curves]:
            if base.factors < _MOST_FACTORS and not base.is_plain and not is_group(base.expression):
                for x in leading:
                    if x.name not in base.columns:
                        yield from candidates.products(base, x, among)
                        if not base.is_rule:
                            yield from candidates.ratios(base, x, among)


def level_tests(
    predictors: Sequence[Predictor], sample: Subsample
) -> Iterator[tuple[Expression, Floats]]:
    """Such as district == "north" for each common level, with its values on the sample."""
    for x in predictors:
        if x.is_text:
            values = sample.table.by_name[x.name].values
            levels, counts = np.unique(values, return_counts=True)
            common = (
                levels[1:] if len(levels) == 2 else levels[counts > max(0.01 * sample.count, 10)]
            )
            for level in common[:_MOST_LEVELS]:
                test = Indicator(x.name, x.column.describe(level), level)
                yield test, (values == level).astype(float)


def _numbers(predictors: Sequence[Predictor]) -> list[Predictor]:
    return [x for x in predictors if x.column.kind is Kind.NUMBER]


def _in_file_order(pair: Pair) -> Pair:
    return pair if pair[0].position < pair[1].position else pair[::-1]


def _interacting(numbers: Sequence[Predictor], selection: Selection) -> list[Pair]:
    """The pairs whose centred product follows the residuals most closely."""
    if len(numbers) < 2:
        return []
    sample = selection.pool.sample
    unit = np.array([standardised(sample.values(x.expression), sample.weights) for x in numbers])
    along = (unit * (sample.root * selection.residuals)) @ unit.T
    strength = along**2 / ((unit**2 * sample.weights) @ (unit**2).T + 1e-9)
    first, second = np.triu_indices(len(numbers), 1)
    strongest = np.argsort(-strength[first, second], kind="stable")[:_SCREENED_PAIRS]
    return [(numbers[first[pair]], numbers[second[pair]]) for pair in strongest]
