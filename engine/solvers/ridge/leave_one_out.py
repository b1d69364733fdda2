"""Exact leave-one-out errors: each residual over one minus its leverage, in one pass."""

import numpy as np

from ridgelab.engine.analysis import Setup
from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.task import Task, parallel_map

_INTERPOLATED = 1e-9
_ROWS_IN_CACHE = 512


class LeaveOneOut:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.weight = setup.problem.weight
        self.variation = setup.problem.factor.variation

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        """The mean squared error at each λ, and its standard error."""
        design, problem = self._setup.design, self._setup.problem
        spectrum, dealt = problem.spectrum, design.partition
        # Where a row is fitted exactly, λ 0 gives 0/0. Its limit needs a λ too small to matter.
        least = 10.0 ** max(problem.lambda_decades[0] - 14, -320)
        with np.errstate(all="ignore"):
            lost = 1 / (1 + spectrum.sigma / np.maximum(lams, least)[:, None] * spectrum.sigma)
        unit = np.sqrt(self.variation / self.weight) or 1.0
        by_squares = np.vstack([lost.T, np.ones(len(lams))])
        by_values = by_squares * np.append(spectrum.goal, 1.0)[:, None] / unit
        free_curve = problem.minimum(0.0).curve
        free_curve[0] -= design.shift
        to_values = np.block([[spectrum.to_curve, -free_curve[:, None]], [0 * spectrum.goal, 1.0]])
        done = 0

        def sums(rows: Indices) -> Floats:
            nonlocal done
            total = np.zeros((2, len(lams)))
            for piece, block in design.blocks(rows):
                done += len(piece)
                task.report("Leaving out each row", done / dealt.count)
                weights = np.ones(len(piece)) if design.weights is None else design.weights[piece]
                total += _sums(block @ to_values, weights, by_values, by_squares)
            return total

        large = dealt.count > 5_000
        pieces = dealt.folds if large else [np.concatenate(dealt.folds)]
        second, fourth = sum(parallel_map(sums, pieces, worthwhile=large), np.zeros((2, 1)))
        with np.errstate(all="ignore"):
            mean = second / self.weight
            variance = np.maximum(fourth / self.weight - mean**2, 0)
            return mean * unit**2, np.sqrt(variance / (dealt.count - 1)) * unit**2


def _sums(values: Floats, weights: Floats, by_values: Floats, by_squares: Floats) -> Floats:
    """Σw·e² and Σw·e⁴. `values` holds the rows' directions, then their residuals at λ 0."""
    squares = np.square(values)
    squares[:, -1] = 1 - squares[:, :-1].sum(axis=1)
    exact = squares[:, -1] < _INTERPOLATED
    values[exact, -1] = squares[exact, -1] = 0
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
