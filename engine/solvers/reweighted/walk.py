"""The path along λ for many rows. One pass gives a quadratic that serves every λ nearby."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.grams import cholesky_factor
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.reweighted.held_rows import BasisRows, Blocks, working_block
from ridgelab.engine.solvers.reweighted.objective import Objective
from ridgelab.engine.task import Task

_CAUTION = 1e-6
_MOST_PASSES = 4
_REACH_WITH_A_SCALE = 7e-4


class Expansion:
    """The loss to second order about one point, on each piece of the rows."""

    def __init__(self, objective: Objective, rows: BasisRows, point: Point, task: Task) -> None:
        self._objective, self._rows, self.point = objective, rows, point
        loss, h = objective.loss, rows.at(point.curve, task)
        self.scale = scale = float(loss.scale(h, rows.y, rows.counts)[0])

        def summed(blocks: Blocks) -> tuple[Floats, float]:
            gram, total = np.zeros((rows.size + 1,) * 2), 0.0
            for place, block in blocks:
                found = loss.derivatives(h[place], rows.y[place], scale, _CAUTION)
                part = working_block(block, *(rows.weighted(each, place) for each in found))
                gram += part @ part.T
                total += float(rows.total(loss.value(h[place], rows.y[place], scale), place))
            return gram, total

        grams, losses = zip(*rows.by_piece(summed, task, rows.size), strict=True)
        self.grams: tuple[Floats, ...] = grams
        """For each piece, the products of its `working_block`."""
        self.gram: Floats = np.sum(grams, axis=0)
        self._losses: Floats = np.array(losses)

    def losses(self, curves: Floats, piece: int | None = None) -> Floats:
        """The weighted sum of the loss, on one piece or on all."""
        gram = self.gram if piece is None else self.grams[piece]
        moves = curves - self.point.curve
        rise: Floats = ((moves @ gram[:-1, :-1] / 2 - gram[-1, :-1]) * moves).sum(axis=-1)
        return rise + float(self._losses.sum() if piece is None else self._losses[piece])

    def distance(self, curves: Floats, origins: Floats | None = None) -> Floats:
        """How far h moves: a root mean square by the working weights, in the loss's scale."""
        moves = curves - (self.point.curve if origins is None else origins)
        squares = np.abs((moves @ self.gram[:-1, :-1] * moves).sum(axis=-1))
        distances: Floats = np.sqrt(squares / self.gram[0, 0]) / self.scale
        return distances

    def minima(
        self, objective: Objective, gram: Floats, lams: Floats, starts: Point
    ) -> Point | None:
        """One step for the objective whose rows have this `gram`. None where that is not safe."""
        axes = objective.axes
        if lams[0] < axes.least_lambda:
            return None
        places, curves = axes.places_of(starts, self._objective.scales), axes.curves
        gradients = (places @ curves - self.point.curve) @ gram[:-1, :-1] - gram[-1, :-1]
        with np.errstate(all="ignore"):
            places = axes.minima(
                places, gradients @ curves.T, curves @ gram[:-1, :-1] @ curves.T, lams
            )
        return axes.point(places) if np.isfinite(places).all() else None

    def minimum(self, lam: float, start: Point, task: Task) -> Point:
        if points := self.minima(self._objective, self.gram, np.array([lam]), start[None]):
            return points[0]
        return self._quadratic(task).minimum(lam, task, start)

    @functools.cached_property
    def _by_cholesky(self) -> Quadratic | None:
        triangle = cholesky_factor(self.gram)
        return None if triangle is None else self._objective.quadratic(triangle, self.point.curve)

    def _quadratic(self, task: Task) -> Quadratic:
        if self._by_cholesky is None:
            rows, curve = self._rows, self.point.curve
            found = self._objective.loss.derivatives(
                rows.at(curve, task), rows.y, self.scale, _CAUTION
            )
            triangle = rows.triangle(rows.weighted(found[0]), rows.weighted(found[1]), task)
            self._by_cholesky = self._objective.quadratic(triangle, curve)
        return self._by_cholesky


@dataclass(frozen=True, eq=False)
class Stretch:
    """Consecutive λ that one expansion serves."""

    places: slice
    expansion: Expansion
    points: Point


def walk(
    objective: Objective, rows: BasisRows, lams: Floats, start: Point, reach: float, task: Task
) -> Iterator[Stretch]:
    """From the last λ down, with a new pass once h has moved by `reach`. It errs by reach²."""
    if objective.loss.learns_scale:  # The scale lags behind, which is an error of the first order.
        reach = min(reach, _REACH_WITH_A_SCALE)
    expansion, point, end = Expansion(objective, rows, start, task), start, len(lams)
    points: list[Point] = []
    for place in reversed(range(len(lams))):
        lam, last = float(lams[place]), point
        task.report("Following λ", 1 - place / len(lams))
        point = expansion.minimum(lam, last, task)
        passes = 0
        while not expansion.distance(point.curve) <= reach and passes <= _MOST_PASSES:
            if points:
                yield Stretch(slice(place + 1, end), expansion, Point.stack(points[::-1]))
                points, end = [], place + 1
            passes += 1
            if passes > _MOST_PASSES or not expansion.distance(point.curve) < 2:
                point, passes = objective.solve(rows, lam, last, task).point, _MOST_PASSES + 1
                expansion = Expansion(objective, rows, point, task)
            else:
                expansion = Expansion(objective, rows, point, task)
                point = expansion.minimum(lam, point, task)
        points.append(point)
    yield Stretch(slice(0, end), expansion, Point.stack(points[::-1]))
