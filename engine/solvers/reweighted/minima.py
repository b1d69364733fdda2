"""The minima found so far for one J. Each is the start for the next λ."""

import bisect
import functools
import math
import threading
from collections.abc import Collection, Iterator

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.reweighted.held_rows import BasisRows
from ridgelab.engine.solvers.reweighted.objective import Objective, Solution
from ridgelab.engine.solvers.reweighted.walk import Stretch, walk
from ridgelab.engine.task import Task

ROUGH, CLOSE, FINE = 0.04, 2e-3, 2e-4
"""How far a walk lets h move between passes: for errors, for a fold on its own, and for θ."""
_MOST_SOLUTIONS, _MOST_CELLS = 128, 2_000_000
_MOST_POINTS = 2_000


def nearest(known: Collection[float], lam: float) -> float:
    def size(value: float) -> float:
        return math.log(value) if value else -800.0

    return min(known, key=lambda other: abs(size(other) - size(lam)))


def _reached(solutions: dict[float, Solution]) -> list[float]:
    return [lam for lam, solution in solutions.items() if solution.reached]


class Minima:
    """Any thread may use it: what is remembered is replaced whole, never changed."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.solutions: dict[float, Solution] = {}
        self.points: dict[float, Point] = {}
        """Exact on few rows. On many, most are from a walk."""
        self.training_errors: dict[float, float] = {}
        self._lock = threading.Lock()

    @functools.cached_property
    def rows(self) -> BasisRows:
        return self.objective.read_rows()

    def solution(self, lam: float, task: Task, start: Point | None = None) -> Solution:
        if known := self.solutions.get(lam):
            return known
        start = self.start_for(lam) if start is None else start
        solution = self.objective.solve(self.rows, lam, start, task)
        most = min(max(_MOST_CELLS // self.objective.design.basis.size**2, 2), _MOST_SOLUTIONS)
        with self._lock:
            self.solutions = dict([*self.solutions.items(), (lam, solution)][-most:])
        if solution.reached:
            self._remember(np.array([lam]), solution.point[None])
        return solution

    def approximation(self, lam: float) -> Point | None:
        """Reads no rows: between two close neighbours, or else from the nearest quadratic."""
        solutions, points = self.solutions, self.points
        if lam in solutions:
            return solutions[lam].point
        lams = sorted(points)
        after = bisect.bisect_left(lams, lam)
        if 0 < after < len(lams) and lams[after] < 2 * lams[after - 1]:
            low, high = points[lams[after - 1]], points[lams[after]]
            share = (lam - lams[after - 1]) / (lams[after] - lams[after - 1])
            return Point(
                low.theta + share * (high.theta - low.theta),
                low.curve + share * (high.curve - low.curve),
            )
        if not (reached := _reached(solutions)):
            return None
        solution = solutions[nearest(reached, lam)]
        return solution.quadratic.minimum(lam, Task(), solution.point)

    def start_for(self, lam: float) -> Point | None:
        points = self.points
        # At λ 0 the classes may be separable, and the point there far from any minimum.
        known = [
            other for other in points if other or other == lam or other in _reached(self.solutions)
        ]
        return points[nearest(known, lam)] if known else None

    def fit_cost(self, curves: Floats, lam: float, task: Task) -> Floats:
        rows, loss, scale = self.rows, self.objective.loss, self.solution(lam, task).scale
        return rows.mean(lambda h, y: loss.value(h, y, scale), curves, task)

    def _remember(self, lams: Floats, points: Point) -> None:
        new = [(lam, points[place]) for place, lam in enumerate(lams.tolist())]
        with self._lock:
            self.points = dict([*self.points.items(), *new][-_MOST_POINTS:])

    def path(self, lams: Floats, task: Task, reach: float = FINE) -> Point:
        if not self.rows.few:
            parts = [stretch.points for stretch in self.walk(lams, reach, task)][::-1]
            return Point(np.vstack([p.theta for p in parts]), np.vstack([p.curve for p in parts]))
        known = dict(self.points)
        if len(new := np.array([lam for lam in lams.tolist() if lam not in known])):
            points = self.objective.solve_together(self.rows, new, task)
            self._remember(new, points)
            known |= {lam: points[place] for place, lam in enumerate(new.tolist())}
        return Point.stack([known[lam] for lam in lams.tolist()])

    def walk(self, lams: Floats, reach: float, task: Task) -> Iterator[Stretch]:
        top, points = float(lams[-1]), self.points
        if points and top / 2 <= nearest(points, top) <= top * 2:
            start = points[nearest(points, top)]
        else:
            start = self.objective.first_guess(lams[-1:], task)[0]
        for stretch in walk(self.objective, self.rows, lams, start, reach, task):
            self._remember(lams[stretch.places], stretch.points)
            if self.objective.loss.error_is_value:
                errors = stretch.expansion.losses(stretch.points.curve) / self.rows.weight
                found = zip(lams[stretch.places].tolist(), errors.tolist(), strict=True)
                self.training_errors = self.training_errors | dict(found)
            yield stretch
