"""The one pass over the rows.

Squared error depends on the rows only through the triangular factor R of [basis | target]:
‖[basis | target]·v‖ = ‖R·v‖ for every v. Nothing that follows costs time per row.
"""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, stacked, triangular_factor
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.extents import Extents
from ridgelab.engine.design.grams import cholesky_factor, gram_of, grams_side_by_side
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.terms import Term
from ridgelab.engine.model.scores import Score
from ridgelab.engine.task import Task, parallel_map

_FEW_ROWS = 1_000
_MOST_CELLS = 200_000_000
_ROWS_WORTH_CHOLESKY, _COLUMNS_WORTH_CHOLESKY = 1_000, 1_000
_CELLS_WORTH_THREADS = 1_500_000


@dataclass(frozen=True, eq=False)
class Factor:
    """R for some rows. The first column is the constant, and the last is target − shift."""

    matrix: Floats
    weight: float
    count: int
    shift: float
    rows: tuple[Indices, ...]
    """Which of the table's rows these are, in pieces."""
    extents: Extents | None = None
    """Only `range` scaling needs these."""

    @property
    def target(self) -> Floats:
        """R's last column, with the shift put back."""
        return self.matrix[:, -1] + self.shift * self.matrix[:, 0]

    @property
    def target_mean(self) -> float:
        return float(self.shift + self.matrix[0, -1] / self.matrix[0, 0])

    @property
    def variation(self) -> float:
        """The target's sum of squares about its mean; 0 if that is mere rounding."""
        squares = float(self.matrix[1:, -1] @ self.matrix[1:, -1])
        return squares if squares > self.weight * (2e-15 * self.target_mean) ** 2 else 0.0

    @property
    def variance(self) -> float:
        return self.variation / self.weight

    @property
    def spread(self) -> float:
        """A size, never 0, to measure errors against: the target's standard deviation if it can."""
        return math.sqrt(self.variance) or abs(self.target_mean) or 1.0

    def keeping(self, kept: Sequence[int]) -> "Factor":
        extents = self.extents and Extents(self.extents.low[kept], self.extents.high[kept])
        return replace(self, extents=extents)

    def residuals(self, curves: Floats) -> Floats:
        """For each curve (basis coefficients), a short vector with the norm of its residuals."""
        centred = curves.copy()
        centred[..., 0] -= self.shift
        residuals: Floats = centred @ self.matrix[:, :-1].T - self.matrix[:, -1]
        return residuals

    def squared_error(self, curves: Floats) -> Floats:
        errors: Floats = np.square(self.residuals(curves)).sum(axis=-1)
        return errors

    def score(self, curve: Floats) -> Score:
        return Score.of(self.count, float(self.squared_error(curve)) / self.weight, self.variance)


@dataclass(frozen=True, eq=False)
class Summary:
    design: Design
    folds: tuple[Factor, ...]
    fitted: Factor
    validation: Factor | None = None
    test: Factor | None = None

    def with_extents(self, task: Task) -> "Summary":
        """At the cost of one more pass, unless they are known."""
        if self.fitted.extents:
            return self
        folds = tuple(
            replace(fold, extents=Extents.of(self.design, np.concatenate(fold.rows), task))
            for fold in self.folds
        )
        return replace(self, folds=folds, fitted=replace(self.fitted, extents=joint_extents(folds)))

    def keeping(self, kept: Sequence[int]) -> "Summary":
        """For some of the terms, with no pass over the rows."""
        return replace(
            self,
            design=self.design.keeping(kept),
            folds=tuple(fold.keeping(kept) for fold in self.folds),
            fitted=self.fitted.keeping(kept),
        )

    def with_terms(self, terms: Sequence[Term], mixture: Floats) -> "Summary":
        """The fitted rows alone, with more terms that the basis already spans."""
        design, extents = self.design, self.fitted.extents
        basis = replace(design.basis, mixture=np.hstack([design.basis.mixture, mixture]))
        if extents:
            zeros = np.zeros(len(terms))
            extents = Extents(np.append(extents.low, zeros), np.append(extents.high, zeros + 1))
        fitted = replace(self.fitted, extents=extents)
        design = replace(design, terms=(*design.terms, *terms), basis=basis, constants=None)
        return Summary(design, (fitted,), fitted)


def joint_extents(factors: Sequence[Factor]) -> Extents | None:
    each = [factor.extents for factor in factors if factor.extents]
    return functools.reduce(operator.or_, each) if each else None


def merge(factors: Sequence[Factor]) -> Factor:
    """The factor of all the factors' rows together."""
    if len(factors) == 1:
        return factors[0]
    rows, matrix = np.concatenate([factor.matrix for factor in factors]), None
    if len(rows) > rows.shape[1] > _COLUMNS_WORTH_CHOLESKY:
        matrix = cholesky_factor(rows.T @ rows)
    return Factor(
        triangular_factor(rows) if matrix is None else matrix,
        sum(factor.weight for factor in factors),
        sum(factor.count for factor in factors),
        factors[0].shift,
        tuple(piece for factor in factors for piece in factor.rows),
        joint_extents(factors),
    )


def summarise(design: Design, task: Task) -> Summary:
    partition, size = design.partition, design.basis.size
    if size * sum(min(len(fold), size) for fold in partition.folds) > _MOST_CELLS:
        most = max(_MOST_CELLS // size**2, 2)
        raise InputError(
            f"So many folds of so many terms need too much memory: use at most {most}."
        )
    held_out = [rows for rows in (partition.validation, partition.test) if len(rows)]
    factors = factorise_rows(design, [*partition.folds, *held_out], task)
    test = factors.pop() if len(partition.test) else None
    validation = factors.pop() if len(partition.validation) else None
    return Summary(design, tuple(factors), merge(factors), validation, test)


def factorise_rows(design: Design, groups: Sequence[Indices], task: Task) -> list[Factor]:
    """One factor for each group of rows."""
    total = sum(map(len, groups))
    together = _FEW_ROWS // max(map(len, groups))
    if together >= min(len(groups), 4):
        factors = []
        for start in range(0, len(groups), together):
            task.report("Reading the rows", start / len(groups))
            factors += _all_at_once(design, groups[start : start + together])
        return factors
    done = 0
    try_cholesky = True

    def advance(rows: int) -> None:
        nonlocal done
        done += rows
        task.report("Reading the rows", min(done / total, 1.0))

    worthwhile = total * design.basis.size > _CELLS_WORTH_THREADS
    grams = grams_side_by_side(design, groups, advance, worthwhile)

    def factorise(number: int) -> Factor:
        """Cholesky is several times faster, but only for columns that are far from dependent."""
        nonlocal try_cholesky
        rows, matrix = groups[number], None
        with np.errstate(all="ignore"):
            if try_cholesky and len(rows) >= max(_ROWS_WORTH_CHOLESKY, 2 * design.basis.size):
                gram = gram_of(design, rows, advance) if grams is None else grams[number]
                matrix = cholesky_factor(gram)
                try_cholesky = matrix is not None
            if matrix is None:
                matrix = _by_householder(design, rows, advance)
        return _factor(design, rows, _checked(matrix))

    return parallel_map(factorise, range(len(groups)), worthwhile=worthwhile)


def _factor(design: Design, rows: Indices, matrix: Floats) -> Factor:
    weight = len(rows) if design.weights is None else design.weights[rows].sum()
    return Factor(matrix, float(weight), len(rows), design.shift, (rows,))


def _checked(matrix: Floats) -> Floats:
    if not np.abs(matrix).max() < 1e152:
        raise InputError("Some rows are too far from the rest to compute their errors.")
    return matrix


def _all_at_once(design: Design, groups: Sequence[Indices]) -> list[Factor]:
    """For small groups the calls cost more than the arithmetic, so the groups share them."""
    with np.errstate(all="ignore"):
        ((_, block),) = design.blocks(np.concatenate(groups))
        ends = itertools.accumulate(map(len, groups))
        parts = [block[end - len(rows) : end] for rows, end in zip(groups, ends, strict=True)]
        matrices = _checked(triangular_factor(stacked(parts)))
    return [_factor(design, rows, r[: len(rows)]) for rows, r in zip(groups, matrices, strict=True)]


def _by_householder(design: Design, rows: Indices, advance: Callable[[int], None]) -> Floats:
    matrix = np.empty((0, design.basis.size + 1))
    for _, block in design.blocks(rows):
        matrix = triangular_factor(np.concatenate([matrix, block]) if len(matrix) else block)
        advance(len(block))
    return matrix
