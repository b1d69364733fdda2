"""Exact leave-one-out errors: each residual over one minus its leverage, in one pass."""

from collections.abc import Iterator, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.summary import Factor, Summary, factorise_rows, merge
from ridgelab.engine.solvers.folds import SquaredScores, leaving_together
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.trials import Trial
from ridgelab.engine.task import Task, parallel_map

_LEAST_SLACK = 1e-7
"""Below this, one minus a leverage has too few digits left to divide by."""
_ROWS_IN_CACHE = 512
_ROWS_WORTH_THREADS = 5_000


class LeaveOneOut(SquaredScores):
    def __init__(self, summary: Summary, problem: Problem) -> None:
        super().__init__(summary)
        self._problem, spectrum = problem, problem.spectrum
        free_curve = problem.minimum(0.0).curve
        free_curve[0] -= problem.design.shift
        self._to_values = np.block(
            [[spectrum.to_curve, -free_curve[:, None]], [0 * spectrum.projections, 1.0]]
        )
        self._firsts, fitted = problem.design.partition.copies, problem.design.partition.fitted
        self._copies, self._rounds = np.ones(problem.design.table.row_count, np.int32), self.rows
        """One row stands for all its copies, which leave together. The others count 0."""
        if self._firsts is not None:
            rows = np.arange(len(self._copies))[fitted]
            _, places, counts = np.unique(self._firsts[rows], return_index=True, return_counts=True)
            self._copies[:], self._rounds = 0, len(counts)
            self._copies[rows[places]] = counts
        self._far: list[tuple[Trial, Factor]] | None = None
        """Rows with a leverage of almost 1, each scored by a fit of its own."""

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        weight = self._problem.weight
        unit = self.variance or 1.0
        sums, suspects = self._closed_form(lams, unit, task)
        if self._far is None:
            self._far = list(self._refits(suspects, task))
            if self._far:
                sums, _ = self._closed_form(lams, unit, task)
        with np.errstate(all="ignore"):
            for trial, row in self._far:
                squared = trial.squared_errors(lams) / unit
                sums += [squared, squared**2 / row.weight]
            mean = sums[0] / weight
            variance = np.maximum(sums[1] / weight - mean**2, 0)
            return mean * unit, np.sqrt(variance / max(self._rounds - 1, 1)) * unit

    def _closed_form(self, lams: Floats, unit: float, task: Task) -> tuple[Floats, Indices]:
        """Σw·e² and Σw·e⁴ over all but the far rows, and the rows that had no slack."""
        problem, design = self._problem, self._problem.design
        spectrum, partition = problem.spectrum, design.partition
        lost = problem.lost_shares(lams)
        by_squares = np.vstack([lost.T, np.ones(len(lams))])
        by_values = by_squares * np.append(spectrum.projections, 1.0)[:, None] / np.sqrt(unit)
        copies = self._copies.copy() if self._far else self._copies
        for _, factor in self._far or ():
            copies[np.concatenate(factor.rows)] = 0
        plain = partition.copies is None and not self._far
        suspects: list[Indices] = []
        done = 0

        def sums(rows: Indices) -> Floats:
            nonlocal done
            total = np.zeros((2, len(lams)))
            for piece, block in design.blocks(rows if plain else rows[copies[rows] > 0]):
                done += len(piece)
                task.report("Leaving out each row", done / partition.count)
                values = block @ self._to_values
                weights = np.ones(len(piece)) if design.weights is None else design.weights[piece]
                if not plain:
                    values *= np.sqrt(copies[piece])[:, None]
                    weights = weights * copies[piece]
                squares = np.square(values)
                squares[:, -1] = 1 - squares[:, :-1].sum(axis=1)
                exact = squares[:, -1] < _LEAST_SLACK
                values[exact, -1] = squares[exact, -1] = 0
                suspects.append(piece[exact])
                total += _sums(values, squares, weights, by_values, by_squares)
            return total

        large = partition.count > _ROWS_WORTH_THREADS
        pieces = partition.folds if large else [np.concatenate(partition.folds)]
        total = sum(parallel_map(sums, pieces, worthwhile=large), np.zeros((2, 1)))
        return total, np.concatenate([np.empty(0, np.intp), *suspects])

    def _refits(self, suspects: Indices, task: Task) -> Iterator[tuple[Trial, Factor]]:
        design = self._problem.design
        if not len(suspects):
            return
        fitted = np.concatenate(design.partition.folds)
        firsts = np.arange(len(self._copies)) if self._firsts is None else self._firsts
        among = np.isin(firsts[fitted], firsts[suspects])
        groups = leaving_together(fitted[among], self._firsts)
        rest = [] if among.all() else factorise_rows(design, [fitted[~among]], task)
        yield from self._far_among(factorise_rows(design, groups, task), rest, task)

    def _far_among(
        self, rows: Sequence[Factor], rest: list[Factor], task: Task
    ) -> Iterator[tuple[Trial, Factor]]:
        """A leverage of exactly 1, as of a level's only row, takes a direction away with the row.

        The closed form is right for those. Halving finds the others in few fits.
        """
        task.check()
        without = self._problem.refitted(merge(rest), same_scales=True) if rest else None
        rank = len(without.spectrum.sigma) if without else 0
        if rank + len(rows) <= len(self._problem.spectrum.sigma):
            return
        if without and len(rows) == 1:
            yield Trial.of(without.spectrum, rows[0]), rows[0]
        elif len(rows) > 1:
            halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
            for half, other in (halves, halves[::-1]):
                yield from self._far_among(half, [merge([*rest, *other])], task)


def _sums(
    values: Floats, squares: Floats, weights: Floats, by_values: Floats, by_squares: Floats
) -> Floats:
    """`values` holds the rows' directions, then their residuals at λ 0; `squares` their slack."""
    total = np.zeros((2, by_values.shape[1]))
    ones, inverse = np.ones(len(weights)), 1 / weights
    with np.errstate(all="ignore"):
        for start in range(0, len(values), _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            errors = values[rows] @ by_values
            errors /= squares[rows] @ by_squares
            total[0] += ones[rows] @ np.square(errors, out=errors)
            total[1] += inverse[rows] @ np.square(errors, out=errors)
    return total
