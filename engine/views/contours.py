"""Contours of J over two θ, with the others at their minimum. J is quadratic: they are ellipses."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.fit import Fit
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.views.ranges import Span, drawable, span_of, widened

_LEVELS = np.linspace(0.04, 1, 11) ** 1.5
_ANGLES = np.linspace(0, 2 * np.pi, 181)
_LONGEST = 200.0
"""Half an ellipse's length, in views. A flat valley has endless ones."""


@dataclass(frozen=True, eq=False)
class Contours:
    fit: Fit
    pair: tuple[int, int]

    @property
    def minimum(self) -> Floats:
        return self.fit.run.minimum.theta[list(self.pair)]

    @property
    def path(self) -> Floats:
        """Descent so far, as rows x and y."""
        run = self.fit.run
        return run.history.until(run.step).points.theta[:, list(self.pair)].T

    def home(self) -> tuple[Span, Span]:
        """Around the minimum, with θ = 0, the start and any path that will arrive in view."""
        start = self.fit.run.history.points.theta[0, list(self.pair)]
        reach = np.maximum(np.abs(self.minimum), np.abs(self.minimum - start))
        if self.fit.run.steps_left is not None:
            farthest = np.abs(self.path - self.minimum[:, None]).max(axis=1)
            # By doublings, so that the view does not creep while the path grows.
            excess = np.maximum(farthest / np.where(reach > 0, reach, np.inf), 1)
            reach = reach * 2 ** np.ceil(np.log2(excess))
        x, y = (
            widened(span_of(m + np.array([-r, r])), 0.15)
            for m, r in zip(self.minimum, reach, strict=True)
        )
        return x, y

    def path_within(self, x: Span, y: Span) -> tuple[Floats, Floats]:
        return drawable(self.path[0], x), drawable(self.path[1], y)

    def ellipses(self, x: Span, y: Span) -> tuple[Floats, Floats]:
        """As one line with gaps, at levels that fill this view."""
        sizes = np.array([x[1] - x[0], y[1] - y[0]])
        slopes = self.fit.solver.hessian_root(list(self.pair), self.fit.lam)
        if slopes is None:
            return np.empty(0), np.empty(0)
        slopes *= sizes
        _, steepness, axes = np.linalg.svd(
            slopes / (np.abs(slopes).max() or 1), full_matrices=False
        )
        corners = (np.array([[a, b] for a in x for b in y]) - self.minimum) / sizes
        top = np.linalg.norm(corners @ axes.T * steepness, axis=1).max()
        radii = np.minimum(top * _LEVELS[:, None] / np.maximum(steepness, 1e-150), _LONGEST)
        circle = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
        rings = (radii[:, None] * circle) @ axes * sizes + self.minimum
        gaps = np.full((len(rings), 1, 2), np.nan)
        line_x, line_y = np.concatenate([rings, gaps], axis=1).reshape(-1, 2).T
        return line_x, line_y

    def start_at(self, x: float, y: float) -> Point:
        """The point of this plane at (x, y)."""
        minimum = self.fit.run.minimum
        offset = np.zeros(len(minimum.theta))
        offset[list(self.pair)] = np.array([x, y]) - self.minimum
        move = self.fit.solver.at_theta(offset)
        return Point(minimum.theta + move.theta, minimum.curve + move.curve)
