"""Descent's update rules for squared error. Each steps on the summary, never on the rows."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.methods import ARRIVAL, Method, Rule, State, Steps
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.task import Task


@dataclass(frozen=True, eq=False)
class Bowl:
    """A minimum, and the sizes that the way to it is measured by."""

    minimum: Point
    weight: float
    """m."""
    spread: float
    offset: float
    """Of h from 0, which limits its digits."""


class QuadraticRule(Rule):
    """Measures how far points are from the minimum."""

    def __init__(
        self, quadratic: Quadratic, lam: float, task: Task, bowl: Bowl | None = None
    ) -> None:
        """Pass a `bowl` where the quadratic only matches J around its minimum."""
        rows = quadratic.terms.factor
        bowl = bowl or Bowl(
            quadratic.minimum(lam, task), rows.weight, rows.spread, rows.target_mean
        )
        self.minimum, self._weight = bowl.minimum, bowl.weight
        self._rows, self._lam, self._penalty = rows, lam, quadratic.penalty
        self._ridge = lam * (1 - self._penalty.l1)
        self._spread = bowl.spread
        self._tolerance = ARRIVAL + 1e-13 * abs(bowl.offset) / self._spread
        self._subgradient = self._l1_subgradient(quadratic) if lam * self._penalty.l1 else None

    def _l1_subgradient(self, quadratic: Quadratic) -> Floats:
        """The slope of each |θ| that balances the fit's pull at the minimum, from −1 to 1."""
        rows, penalty = self._rows, self._penalty
        terms, scales = quadratic.terms, quadratic.scales
        pull = -rows.residuals(self.minimum.curve) @ rows.matrix[:, :-1] @ terms.design.basis.mixer
        with np.errstate(all="ignore"):
            bounds = self._lam * penalty.l1 * penalty.weights
            slopes = np.append(0.0, pull / scales.divisors) / bounds
        slopes = np.where(np.abs(slopes) < 1 - 1e-9, slopes, np.sign(np.nan_to_num(slopes)))
        return np.where(self.minimum.theta == 0, slopes, np.sign(self.minimum.theta))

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
        rows, minimum, weights = self._rows, self.minimum, self._penalty.weights
        misfit = np.square((points.curve - minimum.curve) @ rows.matrix[:, :-1].T)
        roots = math.sqrt(self._ridge) * np.sqrt(weights)
        excess = misfit.sum(axis=-1) + np.square((points.theta - minimum.theta) * roots).sum(
            axis=-1
        )
        if self._subgradient is not None:
            kinks = (np.abs(points.theta) - self._subgradient * points.theta) @ weights
            excess += 2 * self._lam * self._penalty.l1 * kinks
        distance: Floats = np.sqrt(excess / self._weight) / self._spread
        return distance


class Plain(QuadraticRule):
    """θ := θ − α·∇J. With momentum, a share of the previous move is added.

    The |θ| part of a penalty has no gradient at 0, so it takes a proximal step instead.
    """

    def __init__(
        self,
        quadratic: Quadratic,
        lam: float,
        task: Task,
        method: Method,
        rank: int,
        bowl: Bowl | None = None,
    ) -> None:
        """`rank` is the number of directions that the rows tell apart."""
        super().__init__(quadratic, lam, task, bowl)
        self._method, self._to_curve = method, quadratic.scales.theta_to_curve
        rows, root = self._rows, math.sqrt(self._weight)
        self._design = rows.matrix[:, :-1] @ self._to_curve / root
        self._target = rows.target / root
        self._decay = self._ridge * self._penalty.weights / self._weight
        steepest, flattest = self._curvatures(rank)
        self._flattest = flattest
        self.condition = steepest / flattest
        # This share damps the flattest direction critically.
        critical = (1 - max(self.condition**-0.5, 1e-6)) ** 2
        self._momentum = critical if method is Method.MOMENTUM else 0.0
        self.stable_limit = 2 * (1 + self._momentum) / steepest
        self.automatic_alpha = 1 / steepest

    def _curvatures(self, rank: int) -> tuple[float, float]:
        """The largest and smallest eigenvalue of J's Hessian, over directions that descent uses."""
        if not 1e-150 < np.abs(self._design).max() < 1e150:
            raise InputError("The terms are too large or too small for this method: scale them.")
        moving = np.abs(self._design).max(axis=0) > 0
        steepest, flattest = self._extremes(moving, rank)
        if self._subgradient is not None:  # A θ that has reached 0 stays there.
            alive = moving & ((self.minimum.theta != 0) | (self._penalty.weights == 0))
            flattest = self._extremes(alive, rank)[1] if alive.any() else steepest
        return steepest, max(flattest, steepest * 1e-32)

    def _extremes(self, thetas: Mask, rank: int) -> tuple[float, float]:
        stacked, decay = self._design[:, thetas], self._decay[thetas]
        wide = stacked.shape[1] > 2 * len(stacked)
        if self._ridge and not wide:
            stacked = np.concatenate([stacked, np.diag(np.sqrt(decay))])
        squares = np.linalg.svd(stacked, compute_uv=False) ** 2
        count = len(squares) if self._ridge and not wide else max(rank, 1)
        steepest, flattest = squares[0], squares[:count][-1]
        if wide:  # A bound, since the exact value would cost the cube of the term count at each λ.
            steepest += decay.max()
        return float(steepest), float(flattest)

    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        pull = alpha * self._flattest
        if self._momentum:
            pull = min(pull / (1 - self._momentum), 1 - math.sqrt(self._momentum))
        overshoot = 2 * (1 - alpha / self.stable_limit)
        return math.log(ratio) / max(-math.log1p(-min(pull, overshoot, 0.999)), 1e-300)

    def _fit_gradient(self, theta: Floats) -> Floats:
        gradient: Floats = (self._design.dot(theta) - self._target).dot(self._design)
        return gradient

    def take(self, state: State, alpha: float, count: int) -> Steps:
        decay = self._decay
        thetas = np.empty((count + 1, len(decay)))
        theta = thetas[0] = state.point.theta
        memory = state.memory if state.method is self._method else None
        move = first_move = np.zeros(len(decay)) if memory is None else memory
        for step in range(1, count + 1):
            gradient = self._fit_gradient(theta) + decay * theta
            if self._momentum:
                move = self._momentum * move - alpha * gradient
                theta = thetas[step] = theta + move
            else:
                theta = thetas[step] = theta - alpha * gradient
            if self._subgradient is not None:
                shrunk = self._penalty.proximal(theta, alpha * self._lam / self._weight)
                theta = thetas[step] = shrunk
                move = theta - thetas[step - 1]
        points = Point(thetas, thetas @ self._to_curve.T)
        points.curve[0] = state.point.curve
        arrived = self._distance(points) <= self._tolerance
        moves = np.concatenate([[first_move], np.diff(thetas, axis=0)])
        return Steps(points, arrived, self._method, moves)


class ProximalNewton(QuadraticRule):
    """A proximal step in J's own metric lands on the minimum, so α is the share taken."""

    condition = 1.0
    stable_limit = 2.0
    automatic_alpha = 0.5

    def steps_to_shrink(self, ratio: float, alpha: float) -> float:
        return math.log(ratio) / -math.log1p(-min(alpha, 2 - alpha, 0.999))

    def take(self, state: State, alpha: float, count: int) -> Steps:
        start, minimum = state.point, self.minimum
        left = ((1 - alpha) ** np.arange(count + 1.0))[:, None]
        offsets = left * (start.theta - minimum.theta)
        size = np.abs(minimum.theta).max() or self._spread
        arrived = np.abs(offsets).max(axis=1) <= ARRIVAL * size
        # The last step goes all the way, so that a θ which belongs at 0 is exactly 0.
        left[arrived & (np.arange(count + 1) > 0)] = 0.0
        arrived[0] = not offsets[0].any()
        points = Point(
            minimum.theta + left * (start.theta - minimum.theta),
            minimum.curve + left * (start.curve - minimum.curve),
        )
        return Steps(points, arrived, Method.PRECONDITIONED, left)
