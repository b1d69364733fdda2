"""Contours of J over two θ, with the others at their minimum."""

from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.fit import Fit
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.task import Task
from ridgelab.engine.views.level_lines import level_line
from ridgelab.engine.views.ranges import (
    NO_LINE,
    Polyline,
    Viewport,
    chained,
    drawable,
    span_of,
    strokes,
    widened,
)
from ridgelab.engine.views.survivors import dropped

_LEVELS = np.linspace(0.04, 1, 11) ** 1.5
"""Of the square root of J's rise, as shares of its highest in view."""
_ANGLES = np.linspace(0, 2 * np.pi, 181)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LONGEST = 200.0
"""Half an ellipse's length, in views. A flat valley has endless ones."""
_FINE_GRID = 141
_ROW_VISITS = 8e6


@dataclass(frozen=True, eq=False)
class ContourLines:
    rings: Polyline
    penalty: Polyline
    """Where the penalty is what it is at the minimum: a circle, a diamond, or between them."""
    fit: Polyline
    """Likewise for the fit's part of J. The two touch at the minimum."""


@dataclass(frozen=True, eq=False)
class Contours:
    fit: Fit
    pair: tuple[int, int]
    with_penalty: bool = True

    @property
    def outlined(self) -> bool:
        """Whether the penalty's own shape is drawn."""
        weights = self.fit.solver.penalty.weights[list(self.pair)]
        return self.with_penalty and self.fit.lam > 0 and bool(weights.all())

    @property
    def minimum(self) -> Floats:
        return self.fit.run.minimum.theta[list(self.pair)]

    def path(self, step: int) -> Floats:
        """Descent up to this step, as rows x and y."""
        return self.fit.run.history.until(step).points.theta[:, list(self.pair)].T

    def path_within(self, step: int, view: Viewport) -> Polyline:
        x, y = self.path(step)
        return drawable(x, view.x), drawable(y, view.y)

    def home(self, shown: Viewport | None = None) -> Viewport:
        """With θ = 0, the minimum and any path that will arrive in view.

        The view `shown` is kept while it will do, so that a minimum that moves is seen to move.
        """
        run = self.fit.run
        path = self.path(run.step if run.steps_left is not None else int(run.history.steps[0]))
        outline = np.array(self._penalty_outline() if self.outlined else NO_LINE)
        places = np.column_stack([path, self.minimum, np.zeros(2), outline])
        low, high = places.min(axis=1), places.max(axis=1)
        size = float((high - low).max())
        if shown:
            (left, right), (bottom, top) = shown
            within = (low >= (left, bottom)).all() and (high <= (right, top)).all()
            if within and (not size or 12 * size > max(right - left, top - bottom)):
                return shown
        x, y = (
            widened(span_of(np.array([first, last, middle - size / 4, middle + size / 4])), 0.1)
            for first, last, middle in zip(low, high, self.minimum, strict=True)
        )
        return Viewport(x, y)

    def lines(self, view: Viewport, task: Task) -> ContourLines:
        solver, lam = self.fit.solver, self.fit.lam
        root = solver.hessian_root(list(self.pair), lam)
        if root is not None and not self.outlined:
            return ContourLines(self._ellipses(root, view), NO_LINE, NO_LINE)
        x, y = (np.linspace(*span, _FINE_GRID) for span in view)
        with np.errstate(all="ignore"):
            fit_costs = self._fit_costs(x, y, root is not None, task)
            least = float(solver.fit_cost(self.fit.run.minimum, lam))
            if root is None:
                penalties = self._penalties(np.stack(np.meshgrid(x, y, indexing="ij"), axis=-1))
                rise = fit_costs - least + penalties - self._penalties(self.minimum)
                heights = np.sqrt(np.maximum(rise, 0))
                rings = chained([level_line(x, y, heights, at) for at in _LEVELS * heights.max()])
            else:
                rings = self._ellipses(root, view)
        if not self.outlined:
            return ContourLines(rings, NO_LINE, NO_LINE)
        return ContourLines(rings, self._penalty_outline(), level_line(x, y, fit_costs, least))

    def _ellipses(self, root: Floats, view: Viewport) -> Polyline:
        """Exact however narrow the valley, which no grid is."""
        sizes = np.ptp(view, axis=1)
        slopes = root * sizes
        _, steepness, axes = np.linalg.svd(
            slopes / (np.abs(slopes).max() or 1), full_matrices=False
        )
        corners = (np.array([[a, b] for a in view.x for b in view.y]) - self.minimum) / sizes
        top = np.linalg.norm(corners @ axes.T * steepness, axis=1).max()
        radii = np.minimum(top * _LEVELS[:, None] / np.maximum(steepness, 1e-150), _LONGEST)
        rings = (radii[:, None] * _CIRCLE) @ axes * sizes + self.minimum
        return strokes(rings[..., 0], rings[..., 1])

    def _fit_costs(self, x: Floats, y: Floats, quadratic: bool, task: Task) -> Floats:
        """The fit's part of J is smooth, so a few values give the rest. Each may read every row."""
        design = self.fit.design
        affordable = (_ROW_VISITS / design.partition.count / max(design.basis.size / 30, 1)) ** 0.5
        count = 3 if quadratic else int(np.clip(affordable, 7, _FINE_GRID))
        knots = np.linspace(0, 1, count)
        costs = np.empty((count, count))
        for index, across in enumerate(x[0] + knots * (x[-1] - x[0])):
            task.report("Tracing contours", index / count)
            places = np.column_stack([np.full(count, across), y[0] + knots * (y[-1] - y[0])])
            costs[index] = self.fit.solver.fit_cost(self.point_at(places), self.fit.lam)
        from scipy.interpolate import make_interp_spline

        spline = make_interp_spline(knots, np.eye(count), k=min(count - 1, 3))
        spread: Floats = spline(np.linspace(0, 1, len(x)))
        return spread @ costs @ spread.T

    def _penalties(self, places: Floats) -> Floats:
        """Of these two θ alone."""
        solver = self.fit.solver
        penalty = replace(solver.penalty, weights=solver.penalty.weights[list(self.pair)])
        return penalty.value(places, self.fit.lam, solver.summary.fitted.weight)

    def _penalty_outline(self) -> Polyline:
        """Along each ray from 0 the penalty is a·r² + b·r, which two values fix."""
        unit, level = np.abs(self.minimum).max(), self._penalties(self.minimum)
        if not level:
            return NO_LINE
        near, far = (self._penalties(times * unit * _CIRCLE) / level for times in (1, 2))
        a, b = far / 2 - near, 2 * near - far / 2
        x, y = (unit * 2 / (b + np.sqrt(np.maximum(b**2 + 4 * a, 0)))) * _CIRCLE.T
        return x, y

    def point_at(self, places: Floats) -> Point:
        """The point of this plane at (x, y), or at each of several."""
        minimum = self.fit.run.minimum
        offset = np.zeros((*places.shape[:-1], len(minimum.theta)))
        offset[..., list(self.pair)] = places - self.minimum
        move = self.fit.solver.at_theta(offset)
        return Point(minimum.theta + move.theta, minimum.curve + move.curve)

    def start_at(self, x: float, y: float) -> Point:
        return self.point_at(np.array([x, y]))


def first_pair(fit: Fit) -> tuple[int, int] | None:
    """Two terms' θ if there are two, since those are what scaling and λ act on."""
    if len(fit.theta) > 2 and dropped(fit).any():  # Two that a lasso has removed show nothing.
        first, second = np.argsort(-np.abs(fit.theta[1:]), kind="stable")[:2] + 1
        return int(first), int(second)
    if len(fit.theta) > 2:
        return 1, 2
    return (0, 1) if len(fit.theta) == 2 and fit.design.intercept else None
