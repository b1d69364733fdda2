"""J on one set of rows, and its exact minimum."""

import functools
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.scaling import CentredTerms, Scales
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.reweighted.axes import Axes
from ridgelab.engine.solvers.reweighted.axis_space import AxisSpace
from ridgelab.engine.solvers.reweighted.held_rows import BasisRows, RowStore, working_factor
from ridgelab.engine.solvers.reweighted.newton import settle
from ridgelab.engine.task import Task

_EXACT = 1e-8
_LAST_MOVE, _LAST_MOVE_WITH_A_SCALE = 2e-5, 1e-7
"""In a batch. Newton's method leaves about its square, but a scale leaves about as much again."""
_CELLS_A_BATCH = 150_000


@dataclass(frozen=True, eq=False)
class Solution:
    point: Point
    quadratic: Quadratic
    """The last step's: it matches J around the point."""
    scale: float
    reached: bool
    runaway: Point | None
    """Where the classes are separable, a move along which J falls for ever."""


class Objective:
    """Any thread may use it. θ keeps the scaling that the rows' own weights gave it."""

    def __init__(
        self, scales: Scales, penalty: Penalty, kind: type[Quadratic], store: RowStore
    ) -> None:
        self.scales, self.penalty, self.store, self._kind = scales, penalty, store, kind
        self.design, self.factor = scales.terms.design, scales.terms.factor
        self.loss = self.design.loss

    def read_rows(self) -> BasisRows:
        return BasisRows(self.store, self.factor.rows)

    @functools.cached_property
    def least_squares(self) -> Quadratic:
        return self._kind(self.scales.terms, self.scales, self.penalty)

    @functools.cached_property
    def axes(self) -> Axes:
        """For a walk. A batch makes its own, since with many terms they are large to keep."""
        return Axes(self.least_squares)

    def quadratic(self, triangle: Floats, curve: Floats) -> Quadratic:
        terms = CentredTerms(self.design, working_factor(triangle, curve, self.factor))
        return self._kind(terms, self.scales, self.penalty)

    def first_guess(self, lams: Floats, task: Task) -> Point:
        if self.loss.classes:  # h is not in the target's units, so least squares says little.
            sizes = len(self.penalty.weights), self.design.basis.size
            return Point(*(np.zeros((len(lams), size)) for size in sizes))
        return self.least_squares.path(lams, task)

    def takes_any_start(self, rows: BasisRows) -> bool:
        """Not where the start could decide the answer, as it can for a scale from few rows."""
        return not (self.loss.learns_scale and rows.few)

    def solve(self, rows: BasisRows, lam: float, start: Point | None, task: Task) -> Solution:
        """For any terms, however alike."""
        lams, space = np.array([lam]), _SummarySpace(self, rows, task)
        start = start if self.takes_any_start(rows) else None
        first = self.first_guess(lams, task) if start is None else start[None]
        with np.errstate(all="ignore"):
            end = settle(space, self.loss, rows, lams, _joined(first), _EXACT, task)
        if start is not None and not end.reached[0]:  # Where it stops must not depend on the start.
            return self.solve(rows, lam, None, task)
        return Solution(
            space.point(end.places[0]),
            space.quadratic,
            float(end.scales[0]),
            bool(end.reached[0]),
            space.point(end.last_moves[0]) if end.separated[0] else None,
        )

    def solve_together(
        self, rows: BasisRows, lams: Floats, task: Task, near: tuple[Point, Scales] | None = None
    ) -> Point:
        """On few rows, at rising λ. `near` is a like fit's minima, and what its θ mean."""
        if near is None or not self.takes_any_start(rows):
            near = self.first_guess(lams, task), self.scales
        starts, axes = near[0], Axes(self.least_squares)
        points = Point(np.full(starts.theta.shape, np.nan), np.full(starts.curve.shape, np.nan))
        if lams[-1] >= axes.least_lambda:
            space, places = AxisSpace(axes, rows, task), axes.places_of(*near)
            last_move = _LAST_MOVE_WITH_A_SCALE if self.loss.learns_scale else _LAST_MOVE
            length = max(_CELLS_A_BATCH // max(len(rows.y), places.shape[1] ** 2 // 8), 8)
            for first in range(int(lams.searchsorted(axes.least_lambda)), len(lams), length):
                batch = slice(first, first + length)
                space.begin_batch()
                with np.errstate(all="ignore"):
                    end = settle(
                        space, self.loss, rows, lams[batch], places[batch], last_move, task
                    )
                end.places[~end.reached & ~end.separated] = np.nan
                found = axes.point(end.places)
                points.theta[batch], points.curve[batch] = found.theta, found.curve
        for place in np.flatnonzero(np.isnan(points.theta[:, 0]))[::-1].tolist():
            start = points[place + 1] if place + 1 < len(lams) else None
            point = self.solve(rows, float(lams[place]), start, task).point
            points.theta[place], points.curve[place] = point.theta, point.curve
        return points


def _joined(points: Point) -> Floats:
    return np.concatenate([points.theta, points.curve], axis=-1)


class _SummarySpace:
    """A `Space` for one fit, in θ and the curve side by side. Each step summarises the rows."""

    quadratic: Quadratic

    def __init__(self, objective: Objective, rows: BasisRows, task: Task) -> None:
        self._objective, self._rows, self._task = objective, rows, task

    def point(self, places: Floats) -> Point:
        count = len(self._objective.penalty.weights)
        return Point(places[..., :count], places[..., count:])

    def predict(self, places: Floats) -> Floats:
        return self._rows.at(self.point(places).curve, self._task)

    def penalties(self, places: Floats, lams: Floats) -> Floats:
        return self._objective.penalty.value(self.point(places).theta, float(lams[0]), 1.0)

    def proposals(self, places: Floats, slopes: Floats, curvatures: Floats, lams: Floats) -> Floats:
        here = self.point(places[0])
        triangle = self._rows.triangle(slopes[0], curvatures[0], self._task)
        self.quadratic = self._objective.quadratic(triangle, here.curve)
        return _joined(self.quadratic.minimum(float(lams[0]), self._task, here)[None])
