"""A few thousand fitted rows, on which candidates become columns of numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.features.binding import Feature, is_group
from ridgelab.engine.features.expansion import expand
from ridgelab.engine.features.expression import Call, Expression
from ridgelab.engine.features.terms import FittedRows
from ridgelab.engine.search.candidates import Candidate
from ridgelab.engine.search.screening import Predictor, standardised
from ridgelab.engine.selection.patterns import rank_waves
from ridgelab.engine.selection.trying import weighted_target
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task

MOST_TERMS = 200
_POOL_CELLS = 6_000_000
_MOST_FOLDS = 6
_ROUNDING = 1e-13
_PRICE_OF_REACH = 0.5


def orthonormal(matrix: Floats, least: float) -> Floats:
    """A basis for the directions in which `matrix` is longer than `least`."""
    if matrix.shape[1] == 1:
        length = np.linalg.norm(matrix)
        return matrix / length if length > least else matrix[:, :0]
    left, lengths, _ = np.linalg.svd(matrix, full_matrices=False)
    return left[:, lengths > least]


@dataclass(frozen=True, eq=False)
class CandidateColumns:
    """A candidate's terms on the sample."""

    columns: Floats
    """Orthonormal, weighted, and centred if there is an intercept."""
    price: float


class Subsample:
    """Least squares on these rows stands in for the loss, near a fit whose values there are `h`."""

    def __init__(
        self,
        design: Design,
        predictors: Sequence[Predictor],
        rows: Indices,
        intercept: bool,
        h: Floats | None = None,
    ) -> None:
        target, weights = weighted_target(design, rows)
        self.intercept, self.rows, self.count = intercept, rows, len(rows)
        self.effective_count = float(self.count**2 / (weights @ weights))
        if h is not None:
            target, curvature = design.loss.working(h, target)
            weights = weights * curvature / np.mean(weights * curvature)
        self.weights, self.root = weights, np.sqrt(weights)
        self.most_terms = min(MOST_TERMS, max(self.count // 2, 1))
        constant = self.root[:, None] / np.sqrt(self.count)
        self.constant = constant if intercept else np.empty((self.count, 0))
        unit = standardised(target, weights) if intercept else target / (abs(target).max() or 1)
        self.target: Floats = self.root * unit / (np.linalg.norm(self.root * unit) or 1.0)
        self.table = Table(
            "Sample", tuple(_without_lone_levels(p.column, rows) for p in predictors)
        )
        self.folds = _folds(design, rows)
        self.ordered = design.specification.split.scheme is Scheme.ORDERED
        self._rows = FittedRows(self.table, slice(None), self.count, weights)
        self._known: dict[Candidate, CandidateColumns | None] = {}

    def values(self, expression: Expression) -> Floats:
        return self._rows.values(self._rows.filling(expression))

    def columns(self, candidate: Candidate) -> CandidateColumns | None:
        """None if the candidate is constant here, or overflows."""
        if candidate not in self._known:
            self._known[candidate] = self._columns(candidate)
        return self._known[candidate]

    def _columns(self, candidate: Candidate) -> CandidateColumns | None:
        values = self._waves(candidate) if candidate.waves else self._terms(candidate.expression)
        if not 0 < values.shape[1] <= self.most_terms:
            return None
        largest = np.abs(values).max(axis=0)
        if not ((largest > 1e-300) & (largest < 1e300)).all():
            return None
        values *= self.root[:, None] / largest
        values -= self.constant @ (self.constant.T @ values)
        columns = orthonormal(values, _ROUNDING * np.sqrt(self.count))
        if not columns.size:
            return None
        if candidate.is_plain:
            return CandidateColumns(columns, candidate.price)
        # A term that leans on one far row will reach much further on some new row.
        usual = columns.shape[1] + 2 * np.log(self.count)
        leverage = min(np.square(columns).sum(axis=1).max(), 1 - _ROUNDING)
        reach = -np.log1p(-leverage) * self.effective_count - usual
        return CandidateColumns(columns, candidate.price + _PRICE_OF_REACH * max(float(reach), 0.0))

    def _terms(self, expression: Expression) -> Floats:
        if not is_group(expression):
            return self.values(expression)[:, None].copy()
        terms = expand([Feature("")], {0: expression}, self._rows, self.intercept)
        values = [self._rows.values(term.expression) for term in terms]
        return np.array(values).reshape(len(terms), self.count).T

    def _waves(self, candidate: Candidate) -> Floats:
        """Far cheaper than a smooth or a season, and about as supple."""
        assert isinstance(candidate.expression, Call)
        x, *period = map(self.values, candidate.expression.arguments)
        if period:
            angles = (2 * np.pi * x / period[0])[:, None] * np.arange(1, candidate.waves // 2 + 1)
            return np.hstack([np.cos(angles), np.sin(angles) + 1])
        return np.column_stack([x, rank_waves(x, candidate.waves - 1) + 2])


def _without_lone_levels(column: Column, rows: Indices) -> Column:
    """A level with one row would excuse that row's error for nothing."""
    values = column.values[rows]
    if column.kind is Kind.TEXT:
        levels, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        values[counts[places] == 1] = levels[counts.argmax()]
    return replace(column, values=values)


def _folds(design: Design, rows: Indices) -> list[Indices]:
    """The scored rows of each fold, where leaving out single rows would flatter a model."""
    scheme, partition = design.specification.split.scheme, design.partition
    if scheme not in (Scheme.GROUPS, Scheme.ORDERED) or len(partition.validation):
        return []
    numbers = np.zeros(design.table.row_count, dtype=np.int16)
    for number, fold in enumerate(partition.folds):
        numbers[fold] = number * _MOST_FOLDS // len(partition.folds)
    numbers = numbers[rows]
    folds = [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
    return folds[1:] if scheme is Scheme.ORDERED or len(folds) == 1 else folds


class Pool:
    """Candidates side by side in one matrix. Those past the memory budget are left out."""

    def __init__(self, sample: Subsample, candidates: Iterable[Candidate], task: Task) -> None:
        self.sample = sample
        self.spans: dict[Candidate, slice] = {}
        prices = []
        room = min(_POOL_CELLS // sample.count, 20_000)
        matrix, used = np.empty((sample.count, room), order="F"), 0
        for candidate in dict.fromkeys(candidates):
            task.check()
            block = sample.columns(candidate) if used < room else None
            if block and (end := used + block.columns.shape[1]) <= room:
                self.spans[candidate] = slice(used, end)
                matrix[:, used:end], used = block.columns, end
                prices.append(block.price)
        self.matrix = matrix[:, :used]
        self.candidates = list(self.spans)
        self.prices = dict(zip(self.candidates, prices, strict=True))
        self.with_target = sample.target @ self.matrix
        starts = np.array([span.start for span in self.spans.values()], dtype=np.intp)
        self.widths = np.diff(starts, append=used)
        self.hurdles = np.array(prices) + 2 * self.widths
        """What each must gain on the fitted rows to be likely to pay on held-out ones."""
        alike = (np.flatnonzero(self.widths == width) for width in np.unique(self.widths))
        self.by_width = [(at, starts[at, None] + np.arange(self.widths[at[0]])) for at in alike]
        """Candidates of one width, and their columns, so that they can be judged together."""
        self.shapes: dict[str, list[int]] = {}
        """The candidates that read one column alone, by that column."""
        for index, candidate in enumerate(self.candidates):
            if candidate.shape_of:
                self.shapes.setdefault(candidate.shape_of, []).append(index)

    def positions(self, candidates: Iterable[Candidate]) -> list[int]:
        spans = (self.spans[candidate] for candidate in candidates)
        return [position for span in spans for position in range(span.start, span.stop)]
