"""Descent's update rules for ridge. Each steps on the summary, never on the rows."""

import math
from abc import abstractmethod

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.methods import ARRIVAL, Method, Rule, State, Steps
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.ridge.problem import Problem


class _QuadraticRule(Rule):
    """Measures how far points are from the minimum."""

    def __init__(self, problem: Problem, lam: float) -> None:
        self._problem, self._lam = problem, lam
        self.minimum = problem.minimum(lam)
        self._spread = problem.factor.spread
        self._tolerance = ARRIVAL + 1e-13 * abs(problem.factor.target_mean) / self._spread

    @abstractmethod
    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        """About how many steps divide the distance by `ratio`, at the slowest direction's pace."""

    def excess_cost(self, point: Point) -> float:
        return (self._bounded_distance(point) * self._spread) ** 2 / 2

    def steps_left(self, point: Point, alpha: float) -> float:
        ratio = max(self._bounded_distance(point) / self._tolerance, 1e-5)
        return self.steps_to_shrink(ratio, alpha)

    def _bounded_distance(self, point: Point) -> float:
        with np.errstate(over="ignore"):
            return min(float(self._distance(point)), 1e150 / self._spread, 1e150)

    def _distance(self, points: Point) -> Floats:
        """√(2·(J − J at the minimum)) over the target's spread, without subtracting two costs."""
        problem, minimum = self._problem, self.minimum
        misfit = np.square((points.curve - minimum.curve) @ problem.factor.matrix[:, :-1].T)
        roots = math.sqrt(self._lam) * np.sqrt(problem.penalties)
        penalty = np.square((points.theta - minimum.theta) * roots)
        excess = (misfit.sum(axis=-1) + penalty.sum(axis=-1)) / problem.weight
        distance: Floats = np.sqrt(excess) / self._spread
        return distance


class Plain(_QuadraticRule):
    """θ := θ − α·∇J. With momentum, a share of the previous move is added."""

    def __init__(self, problem: Problem, lam: float, method: Method) -> None:
        super().__init__(problem, lam)
        self._method = method
        self._to_curve = problem.scales.theta_to_curve
        factor, root = problem.factor, math.sqrt(problem.weight)
        self._design = factor.matrix[:, :-1] @ self._to_curve / root
        self._target = factor.target / root
        self._decay = lam * problem.penalties / problem.weight
        steepest, flattest = self._curvatures(problem, lam)
        self._flattest = flattest
        self.condition = steepest / flattest
        # This share damps the flattest direction critically.
        critical = (1 - max(self.condition**-0.5, 1e-6)) ** 2
        self._momentum = critical if method is Method.MOMENTUM else 0.0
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
        pull = alpha * self._flattest
        if self._momentum:
            pull = min(pull / (1 - self._momentum), 1 - math.sqrt(self._momentum))
        overshoot = 2 * (1 - alpha / self.stable_limit)
        return math.log(ratio) / max(-math.log1p(-min(pull, overshoot, 0.999)), 1e-300)

    def take(self, state: State, alpha: float, count: int) -> Steps:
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
        arrived = self._distance(points) <= self._tolerance
        moves = np.concatenate([[first_move], np.diff(thetas, axis=0)])
        return Steps(points, arrived, self._method, moves)


class Preconditioned(_QuadraticRule):
    """Gradient descent along the spectrum's directions, each scaled to the same curvature.

    J's contours are then circles, so one α suits every direction. This is a damped Newton step.
    """

    condition = 1.0
    stable_limit = 2.0
    automatic_alpha = 0.5

    def __init__(self, problem: Problem, lam: float) -> None:
        super().__init__(problem, lam)
        # A last coordinate holds how much of the starting point is left; at the minimum, none.
        self._shares = np.append(problem.spectrum.shares(lam), 0.0)
        self._projections = np.append(problem.spectrum.projections, 0.0)

    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        # This rule goes on past ARRIVAL to the last digit.
        return math.log(ratio * ARRIVAL / EPSILON) / -math.log1p(-min(alpha, 2 - alpha, 0.999))

    def take(self, state: State, alpha: float, count: int) -> Steps:
        shares, projections = self._shares, self._projections
        path = np.zeros((count + 1, len(projections)))
        if state.memory is not None and state.anchor and state.method is Method.PRECONDITIONED:
            path[0], anchor = state.memory, state.anchor
        else:
            path[0, -1], anchor = state.point.theta.any(), state.point
        # The gradient of (a − g)² + λ·a²/σ², over its curvature, is a − share·g.
        pull, here = shares * projections, path[0]
        for step in range(1, count + 1):
            here = path[step] = here - alpha * (here - pull)

        tolerance = shares * (np.abs(projections) + EPSILON * np.abs(projections).max()) + 1e-290
        smallest = np.abs(self.minimum.theta).max() or 1.0
        tolerance[-1] = smallest / max(np.abs(anchor.theta).max(), smallest)
        rounding = EPSILON / min(alpha, max(2 - alpha, 1e-4), 0.5) / 2
        arrived = (np.abs(path - pull) <= min(rounding, ARRIVAL) * tolerance).all(axis=1)
        points = self._problem.at_coordinates(path[:, :-1], self._lam > 0)
        if path[0, -1]:
            left = path[:, -1:]
            points = Point(points.theta + left * anchor.theta, points.curve + left * anchor.curve)
        return Steps(points, arrived, Method.PRECONDITIONED, path, anchor)
