"""A smooth of several inputs: Matérn bumps, on axes that are stretched to suit the rows."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.features.expression import Bumps, Expression, Spline
from ridgelab.engine.features.smooths.matern import bump_heights, distances
from ridgelab.engine.features.smooths.pieces import cubic_values
from ridgelab.engine.features.smooths.prior import Prior
from ridgelab.engine.limits import MAX_CENTRES
from ridgelab.engine.task import Task

_AXIS_KNOTS = 5
_BATCH_ROWS = 500
_MOST_BATCHES = 3
_MOST_STEPS = 25
_FEWEST_COMPONENTS, _MOST_COMPONENTS = 40, 700
# Standard deviations of the logarithms: of an axis's length, and of its slopes about that.
_LENGTH_SPREAD, _SLOPE_SPREAD = 1.5, 0.5
_USUAL_NOISE = 0.1


@dataclass(frozen=True, eq=False)
class _Axis:
    """Rising curves of one input, whose positive mixtures are the ways to stretch it."""

    argument: Expression
    knots: Floats
    pieces: Floats

    @classmethod
    def of(cls, argument: Expression, values: Floats) -> "_Axis":
        """The slope is linear between knots. To begin with, it half evens out the values."""
        ranks = np.linspace(0, 1, _AXIS_KNOTS)
        knots = np.unique(np.quantile(values, ranks, method="nearest"))
        if len(knots) < _AXIS_KNOTS:
            knots = np.unique(np.quantile(np.unique(values), ranks, method="nearest"))
        widths = np.diff(knots) / (knots[-1] - knots[0])
        count = len(widths)
        longest = np.maximum(np.append(widths, 0), np.append(0, widths))
        slopes = np.diag(1 / np.maximum(np.sqrt(longest * np.median(widths)), longest / 3))
        starts, ends = slopes[:-1] * widths[:, None], slopes[1:] * widths[:, None]
        rises = (starts + ends) / 2
        levels = np.cumsum(rises, axis=0) - rises
        pieces = np.stack([levels, starts, (ends - starts) / 2, np.zeros((count, count + 1))], 1)
        on_rows = cubic_values(knots, pieces, values, periodic=False)
        pieces[:, 0] -= on_rows.mean(axis=0)
        return cls(argument, knots, pieces / on_rows.sum(axis=1).std())

    def stretched(self, slopes: Floats) -> Spline:
        return Spline(self.argument, self.knots, self.pieces @ slopes)


class _Likelihood:
    """The evidence of a Gaussian process, over batches of rows that are taken as independent.

    Its parameters are logarithms: of each axis's scale, of each slope, and of the noise's share.
    """

    def __init__(self, axes: list[_Axis], values: Floats, target: Floats, weights: Floats) -> None:
        self._target, self._weights = target, weights
        self._curves = np.hstack(
            [
                cubic_values(axis.knots, axis.pieces, own, periodic=False)
                for axis, own in zip(axes, values.T, strict=True)
            ]
        )
        self._owners = np.repeat(np.eye(len(axes)), [len(axis.knots) for axis in axes], axis=0)
        rows = np.random.default_rng(0).permutation(len(target))[: _BATCH_ROWS * _MOST_BATCHES]
        self._batches = np.array_split(rows, max(round(len(rows) / _BATCH_ROWS), 1))
        slopes, inputs = self._owners.shape
        self._usual = np.repeat(
            [-math.log(inputs) / 2, 0, math.log(_USUAL_NOISE)], [inputs, slopes, 1]
        )
        self._spreads = np.repeat([_LENGTH_SPREAD, _SLOPE_SPREAD, 4.0], [inputs, slopes, 1])
        self.origin = np.zeros(len(self._usual))

    def settings(self, standard: Floats) -> tuple[Floats, float]:
        """The slopes and the noise's share, for parameters in units of their spreads."""
        logs, inputs = self._usual + self._spreads * standard.clip(-6, 6), self._owners.shape[1]
        return np.exp(self._owners @ logs[:inputs] + logs[inputs:-1]), math.exp(logs[-1]) + 1e-9

    def points(self, slopes: Floats) -> Floats:
        points: Floats = self._curves @ (self._owners * slopes[:, None])
        return points

    def cost(self, standard: Floats, task: Task) -> tuple[float, Floats]:
        """Minus the log of the evidence over that of the mean alone, and its gradient."""
        slopes, noise = self.settings(standard)
        points = self.points(slopes)
        cost, by_slope, by_noise = float(standard @ standard) / 2, np.zeros(len(slopes)), 0.0
        for rows in self._batches:
            task.check()
            own, by_point, noise_part = self._batch(points[rows], rows, noise)
            cost, by_noise = cost + own, by_noise + noise_part
            by_slope += slopes * (self._curves[rows] * (by_point @ self._owners.T)).sum(axis=0)
        gradient = np.concatenate([by_slope @ self._owners, by_slope, [by_noise]])
        return cost, gradient * self._spreads + standard

    def _batch(self, points: Floats, rows: Indices, noise: float) -> tuple[float, Floats, float]:
        from scipy.linalg import cho_factor, lapack

        target, weights, count = self._target[rows], self._weights[rows], len(rows)
        covariance = distances(points, points)
        decay = np.exp(-covariance)
        covariance += 1
        covariance *= decay
        covariance[np.diag_indices(count)] += noise / weights + 1e-12 * (
            100 + np.square(points).max()
        )
        lower = cho_factor(covariance.T, lower=True, overwrite_a=True, check_finite=False)[0]
        log_determinant = 2 * np.log(lower.diagonal()).sum() + np.log(weights).sum()
        inverse = np.tril(lapack.dpotri(lower, lower=1, overwrite_c=1)[0])
        inverse += np.tril(inverse, -1).T
        # The mean is free, so it is projected out.
        totals = inverse.sum(axis=1)
        inverse -= np.outer(totals, totals / totals.sum())
        log_determinant += math.log(totals.sum() / weights.sum())
        pulls = inverse @ target
        variation = weights @ np.square(target - np.average(target, weights=weights)) + 1e-300
        left = max(target @ pulls, 0.0) + 1e-300
        cost = (log_determinant + (count - 1) * math.log(left / variation)) / 2
        inverse -= np.outer(pulls, pulls * ((count - 1) / left))
        by_noise = noise * (inverse.diagonal() / weights).sum() / 2
        inverse *= decay
        return cost, inverse @ points - inverse.sum(axis=1)[:, None] * points, by_noise


def surface(
    arguments: Sequence[Expression],
    values: Floats,
    target: Floats | None,
    weights: Floats,
    price: float,
    task: Task,
) -> Prior:
    """`values` has a column for each argument. The axes suit `target` if that is worth `price`."""
    axes = [_Axis.of(argument, own) for argument, own in zip(arguments, values.T, strict=True)]
    known = np.zeros(len(values)) if target is None else target
    likelihood = _Likelihood(axes, values, known, weights)
    best = likelihood.origin
    if target is not None:
        from scipy.optimize import minimize

        cost: Any = functools.partial(likelihood.cost, task=task)
        found = minimize(
            cost,
            best,
            method="L-BFGS-B",
            jac=True,
            options={"maxfun": _MOST_STEPS, "ftol": 1e-4},
        )
        if -found.fun > price:
            best = found.x
    slopes, noise = likelihood.settings(best)
    ends = np.cumsum([len(axis.knots) for axis in axes])
    stretched = map(_Axis.stretched, axes, np.split(slopes, ends[:-1]))
    return _components(tuple(stretched), likelihood.points(slopes), noise)


def _components(arguments: tuple[Spline, ...], points: Floats, noise: float) -> Prior:
    """The bumps' leading eigenvectors: as many as can stand out from the noise."""
    centres = _scattered(points, MAX_CENTRES)
    probe = centres[:_BATCH_ROWS]
    strengths = np.linalg.eigvalsh(bump_heights(probe, probe)) * len(points) / len(probe) / noise
    visible = int(np.count_nonzero(strengths > 0.05))
    if visible > 0.8 * len(probe):  # The probe is too small to show where they end.
        visible = _MOST_COMPONENTS
    count = min(max(visible, _FEWEST_COMPONENTS), math.ceil(0.7 * len(points)))
    centres = centres[: 2 * count]
    heights = bump_heights(centres, centres)
    heights -= heights.mean(axis=0)
    heights -= heights.mean(axis=1)[:, None]
    eigenvalues, vectors = np.linalg.eigh(heights)
    count = min(count, int(np.count_nonzero(eigenvalues > 1e-12 * len(centres))))
    eigenvalues, vectors = eigenvalues[::-1][:count], vectors[:, ::-1][:, :count]
    vectors = vectors * np.where(np.arange(len(centres)) ** 2 @ vectors < 0, -1.0, 1.0)
    weights = vectors * (math.sqrt(len(centres)) / eigenvalues)
    return Prior(Bumps(arguments, centres, weights), np.sqrt(eigenvalues / len(centres)))


def _scattered(points: Floats, most: int) -> Floats:
    """Different points, each drawn in proportion to its squared distance from the earlier ones."""
    random = np.random.default_rng(0)
    pool = points[random.permutation(len(points))[: 4 * most]]
    across = np.ascontiguousarray(pool.T)
    chosen, nearest = [0], np.full(len(pool), np.inf)
    for share in random.random(most - 1):
        np.minimum(nearest, np.square(across - across[:, chosen[-1:]]).sum(axis=0), out=nearest)
        running = np.cumsum(nearest)
        if running[-1] < 1e-12:
            break
        chosen.append(int(running.searchsorted(share * running[-1])))
    return pool[chosen]
