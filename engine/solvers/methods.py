"""The update rules of gradient descent. Each steps on the summary, never on the rows."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Mask
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.ridge.problem import Point, Problem

ARRIVAL = 1e-10
"""Plain descent has converged when it is this share of the target's spread from the minimum."""


class Method(StrEnum):
    PRECONDITIONED = "preconditioned"
    PLAIN = "plain"
    MOMENTUM = "momentum"


@dataclass(frozen=True, eq=False)
class State:
    """What a rule needs to go on from `point`: a velocity, or coordinates and where they start."""

    point: Point
    method: Method | None = None
    memory: Floats | None = None
    anchor: Point | None = None


class Gauge:
    """Measures how far points are from the minimum at one λ."""

    def __init__(self, problem: Problem, lam: float) -> None:
        self._problem, self._lam = problem, lam
        self.minimum = problem.minimum(lam)
        factor = problem.factor
        self.spread = math.sqrt(factor.variation / factor.weight) or abs(factor.target_mean) or 1.0
        self.tolerance = ARRIVAL + 1e-13 * abs(factor.target_mean) / self.spread

    def distance(self, points: Point) -> Floats:
        """√(2·(J − J at the minimum)) over the target's spread, without subtracting two costs."""
        problem = self._problem
        offset = Point(points.theta - self.minimum.theta, points.curve - self.minimum.curve)
        misfit = np.square(offset.curve @ problem.factor.matrix[:, :-1].T).sum(axis=-1)
        excess = misfit / problem.weight + 2 * problem.penalty_cost(offset, self._lam)
        distance: Floats = np.sqrt(excess) / self.spread
        return distance


class Plain:
    """θ := θ − α·∇J. With momentum, a share of the previous move is added."""

    def __init__(self, problem: Problem, lam: float, method: Method, gauge: Gauge) -> None:
        self._method, self._gauge = method, gauge
        self._to_curve = problem.theta_to_curve()
        factor, root = problem.factor, math.sqrt(problem.weight)
        self._design = factor.matrix[:, :-1] @ self._to_curve / root
        self._target = factor.target / root
        self._decay = lam * problem.penalties / problem.weight
        steepest, flattest = self._curvatures(problem, lam)
        self._flattest = flattest
        self.condition = steepest / flattest
        # This share damps the flattest direction critically.
        self._momentum = (1 - max(self.condition**-0.5, 1e-6)) ** 2 * (method is Method.MOMENTUM)
        self.stable_limit = 2 * (1 + self._momentum) / steepest
        self.automatic_alpha = 1 / steepest

    def _curvatures(self, problem: Problem, lam: float) -> tuple[float, float]:
        """The largest and smallest eigenvalue of J's Hessian, over directions that descent uses."""
        if not 1e-150 < np.abs(self._design).max() < 1e150:
            raise InputError("The terms are too large or too small for this method: scale them.")
        moving = self._design.any(axis=0)
        stacked, decay = self._design[:, moving], self._decay[moving]
        wide = stacked.shape[1] > 2 * len(stacked)
        if lam and not wide:
            stacked = np.concatenate([stacked, np.diag(np.sqrt(decay))])
        squares = np.linalg.svd(stacked, compute_uv=False) ** 2
        count = len(squares) if lam and not wide else max(len(problem.spectrum.sigma), 1)
        steepest, flattest = squares[0], squares[:count][-1]
        if wide:  # A bound, since the exact value would cost the cube of the term count at each λ.
            steepest += decay.max()
        return float(steepest), float(max(flattest, steepest * 1e-32))

    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        """About how many steps divide the distance by `ratio`, at the slowest direction's pace."""
        pull = alpha * self._flattest
        if self._momentum:
            pull = min(pull / (1 - self._momentum), 1 - math.sqrt(self._momentum))
        overshoot = 2 * (1 - alpha / self.stable_limit)
        return math.log(ratio) / max(-math.log1p(-min(pull, overshoot, 0.999)), 1e-300)

    def take(self, state: State, alpha: float, count: int) -> "Batch":
        design, target, decay = self._design, self._target, self._decay
        thetas = np.empty((count + 1, len(decay)))
        theta = thetas[0] = state.point.theta
        memory = state.memory if state.method is self._method else None
        move = first_move = np.zeros(len(decay)) if memory is None else memory
        for step in range(1, count + 1):
            gradient = (design.dot(theta) - target).dot(design) + decay * theta
            if self._momentum:
                move = self._momentum * move - alpha * gradient
                theta = thetas[step] = theta + move
            else:
                theta = thetas[step] = theta - alpha * gradient
        points = Point(thetas, thetas @ self._to_curve.T)
        points.curve[0] = state.point.curve
        arrived = self._gauge.distance(points) <= self._gauge.tolerance
        moves = np.concatenate([[first_move], np.diff(thetas, axis=0)])
        return Batch(points, arrived, self._method, moves)


class Preconditioned:
    """Gradient descent along the spectrum's directions, each scaled to the same curvature.

    J's contours are then circles, so one α suits every direction. This is a damped Newton step.
    """

    condition = 1.0
    stable_limit = 2.0
    automatic_alpha = 0.5

    def __init__(self, problem: Problem, lam: float, gauge: Gauge) -> None:
        self._problem, self._gauge, self._penalised = problem, gauge, lam > 0
        # A last coordinate holds how much of the starting point is left; at the minimum, none.
        self._shares = np.append(problem.spectrum.shares(lam), 0.0)
        self._goal = np.append(problem.spectrum.goal, 0.0)

    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        # This rule goes on past ARRIVAL to the last digit.
        return math.log(ratio * ARRIVAL / EPSILON) / -math.log1p(-min(alpha, 2 - alpha, 0.999))

    def take(self, state: State, alpha: float, count: int) -> "Batch":
        shares, goal = self._shares, self._goal
        path = np.zeros((count + 1, len(goal)))
        if state.memory is not None and state.anchor and state.method is Method.PRECONDITIONED:
            path[0], anchor = state.memory, state.anchor
        else:
            path[0, -1], anchor = state.point.theta.any(), state.point
        # The gradient of (a − g)² + λ·a²/σ², over its curvature, is a − share·g.
        pull, here = shares * goal, path[0]
        for step in range(1, count + 1):
            here = path[step] = here - alpha * (here - pull)

        tolerance = shares * (np.abs(goal) + EPSILON * np.abs(goal).max()) + 1e-290
        smallest = np.abs(self._gauge.minimum.theta).max() or 1.0
        tolerance[-1] = smallest / max(np.abs(anchor.theta).max(), smallest)
        rounding = EPSILON / min(alpha, max(2 - alpha, 1e-4), 0.5) / 2
        arrived = (np.abs(path - pull) <= min(rounding, ARRIVAL) * tolerance).all(axis=1)
        points = self._problem.at_coordinates(path[:, :-1], self._penalised)
        if path[0, -1]:
            left = path[:, -1:]
            points = Point(points.theta + left * anchor.theta, points.curve + left * anchor.curve)
        return Batch(points, arrived, Method.PRECONDITIONED, path, anchor)


@dataclass(frozen=True, eq=False)
class Batch:
    """Some consecutive steps. Row 0 is the state that they started from."""

    points: Point
    arrived: Mask
    method: Method
    memories: Floats
    anchor: Point | None = None

    def state(self, row: int) -> State:
        return State(self.points[row], self.method, self.memories[row], self.anchor)


Rule: TypeAlias = Plain | Preconditioned


def rule_for(problem: Problem, lam: float, method: Method, gauge: Gauge) -> Rule:
    if method is Method.PRECONDITIONED:
        return Preconditioned(problem, lam, gauge)
    return Plain(problem, lam, method, gauge)
