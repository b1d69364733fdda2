"""Least squares with a ridge penalty, as the other solvers see it."""

import functools

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.scaling import CentredTerms, Scales
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.model.uncertainty import Noise, Uncertainty
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.ridge.covariance import Covariance
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.sensitivity import Sensitivity, is_at_risk
from ridgelab.engine.task import Task


class RidgeQuadratic(Quadratic):
    def __init__(self, terms: CentredTerms, scales: Scales, penalty: Penalty) -> None:
        super().__init__(terms, scales, penalty)
        self.problem = Problem(terms, scales, penalty.weights)

    def minimum(self, lam: float, task: Task, start: Point | None = None) -> Point:
        if lam and self._sensitivity:
            self._sensitivity.check(lam)
        return self.problem.minimum(lam)

    def path(self, lams: Floats, task: Task) -> Point:
        points = self.problem.minimum(lams)
        points.theta[lams == 0] = self.problem.minimum(0.0).theta
        return points

    @property
    def lambda_decades(self) -> tuple[float, float]:
        return self.problem.lambda_decades

    @property
    def axes(self) -> Point:
        spectrum = self.problem.spectrum
        return Point(spectrum.to_theta.T, spectrum.to_curve.T)

    def degrees_of_freedom(self, minimum: Point, lam: float) -> float:
        return self.problem.degrees_of_freedom(lam)

    def term_freedoms(self, minimum: Point, lam: float) -> Floats:
        return self._covariance.term_freedoms(lam)

    def uncertainty(self, lam: float, noise: Noise) -> Uncertainty:
        return self._covariance.uncertainty(lam, noise)

    def blind_directions(self, lam: float) -> Floats | None:
        return self._covariance.blind_directions(lam)

    def notes(self, lam: float) -> list[str]:
        if self.problem.unique or (lam and self.penalty.weights[1:].all()):
            return []
        return [
            "The minimum is not unique: some terms duplicate others, or there are more terms "
            "than the rows can tell apart. This is the limit as λ → 0, with the smallest θ."
        ]

    @functools.cached_property
    def _sensitivity(self) -> Sensitivity | None:
        return Sensitivity(self.problem) if is_at_risk(self.problem) else None

    @functools.cached_property
    def _covariance(self) -> Covariance:
        return Covariance(self.problem)
