"""Stretches a surface's axes to suit the rows, by the evidence of a Gaussian process."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.features.cubics import cubic_values
from ridgelab.engine.features.expression import Expression, Spline
from ridgelab.engine.features.matern import distances
from ridgelab.engine.task import Task

_AXIS_KNOTS = 5
_MOST_STEPS = 30
# Standard deviations of the logarithms: of an axis's length, and of its slopes about that.
_LENGTH_SPREAD, _SLOPE_SPREAD = 1.5, 0.35
_USUAL_NOISE = 0.1


@dataclass(frozen=True, eq=False)
class InputAxis:
    """Rising curves of one input, whose positive mixtures are the ways to stretch it."""

    argument: Expression
    knots: Floats
    pieces: Floats

    @classmethod
    def of(cls, argument: Expression, values: Floats) -> "InputAxis":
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


@dataclass(frozen=True, eq=False)
class StretchedAxes:
    arguments: tuple[Spline, ...]
    points: Floats
    """The arguments on the rows."""
    noise: float
    """The noise's variance over the surface's."""
    evidence: float


class Stretcher:
    """Its parameters are logarithms, in units of their spreads about their usual values: of each
    axis's scale, of each slope, and of the noise's share."""

    def __init__(self, axes: list[InputAxis], values: Floats, weights: Floats) -> None:
        self._axes, self._weights = axes, weights
        self._curves = np.hstack(
            [
                cubic_values(axis.knots, axis.pieces, own, periodic=False)
                for axis, own in zip(axes, values.T, strict=True)
            ]
        )
        self._owners = np.repeat(np.eye(len(axes)), [len(axis.knots) for axis in axes], axis=0)
        slopes, inputs = self._owners.shape
        self._usual = np.repeat(
            [-math.log(inputs) / 2, 0, math.log(_USUAL_NOISE)], [inputs, slopes, 1]
        )
        self._spreads = np.repeat([_LENGTH_SPREAD, _SLOPE_SPREAD, 4.0], [inputs, slopes, 1])

    def usual(self) -> StretchedAxes:
        return self._stretch(np.zeros(len(self._usual)), 0.0)

    def likeliest(
        self, target: Floats, batches: list[Indices], task: Task, fine: bool = False
    ) -> StretchedAxes:
        """The batches of rows are taken as independent, each with a mean of its own."""
        from scipy.optimize import minimize

        cost: Any = functools.partial(self.cost, target=target, batches=batches, task=task)
        start = np.zeros(len(self._usual))
        if fine:  # From the usual lengths, detail looks like noise and gives no gradient to follow.
            start = min(self._fine_starts(), key=lambda at: cost(at)[0])
        found = minimize(
            cost, start, method="L-BFGS-B", jac=True, options={"maxfun": _MOST_STEPS, "ftol": 1e-4}
        )
        return self._stretch(found.x, -float(found.fun))

    def _fine_starts(self) -> Floats:
        """All the axes stretched some way, or any one of them a long way."""
        inputs = len(self._axes)
        logs = np.zeros((inputs + 2, len(self._usual)))
        logs[:, :inputs] = np.log(
            np.vstack([np.full((2, inputs), [[3], [10]]), 1 + 99 * np.eye(inputs)])
        )
        logs[:, -1] = math.log(2 / _USUAL_NOISE)
        starts: Floats = logs / self._spreads
        return starts

    def _stretch(self, standard: Floats, evidence: float) -> StretchedAxes:
        slopes, noise = self._settings(standard)
        ends = np.cumsum([len(axis.knots) for axis in self._axes])
        arguments = tuple(map(InputAxis.stretched, self._axes, np.split(slopes, ends[:-1])))
        return StretchedAxes(arguments, self._points(slopes), noise, evidence)

    def _settings(self, standard: Floats) -> tuple[Floats, float]:
        """The slopes, and the noise's share."""
        logs, inputs = self._usual + self._spreads * standard.clip(-6, 6), self._owners.shape[1]
        return np.exp(self._owners @ logs[:inputs] + logs[inputs:-1]), math.exp(logs[-1]) + 1e-9

    def _points(self, slopes: Floats) -> Floats:
        points: Floats = self._curves @ (self._owners * slopes[:, None])
        return points

    def cost(
        self, standard: Floats, target: Floats, batches: list[Indices], task: Task
    ) -> tuple[float, Floats]:
        """Minus the log of the evidence over that of the mean alone, and its gradient."""
        slopes, noise = self._settings(standard)
        points = self._points(slopes)
        cost, by_slope, by_noise = float(standard @ standard) / 2, np.zeros(len(slopes)), 0.0
        for rows in batches:
            task.check()
            own, by_point, noise_part = _batch_cost(
                points[rows], target[rows], self._weights[rows], noise
            )
            cost, by_noise = cost + own, by_noise + noise_part
            by_slope += slopes * (self._curves[rows] * (by_point @ self._owners.T)).sum(axis=0)
        gradient = np.concatenate([by_slope @ self._owners, by_slope, [by_noise]])
        return cost, gradient * self._spreads + standard


def _batch_cost(
    points: Floats, target: Floats, weights: Floats, noise: float
) -> tuple[float, Floats, float]:
    """One batch's cost, and its gradients by the points and by the log of the noise."""
    from scipy.linalg import cho_factor, lapack

    count = len(target)
    covariance = distances(points, points)
    decay = np.exp(-covariance)
    covariance += 1
    covariance *= decay
    covariance[np.diag_indices(count)] += noise / weights + 1e-12 * (100 + np.square(points).max())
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
