"""Penalised least squares on one factor: all of squared error, and one step of any other loss."""

from abc import ABC, abstractmethod

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.scaling import CentredTerms, Scales
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.model.uncertainty import Noise, Uncertainty
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.task import Task


class Quadratic(ABC):
    """Σw·(h − y)² + λ·Σp·[(1 − r)·θ² + 2r·|θ|]. Any thread may use it.

    `scales` may have been learned from other rows or weights than those of `terms`.
    The methods mean what `Solver`'s do.
    """

    def __init__(self, terms: CentredTerms, scales: Scales, penalty: Penalty) -> None:
        self.terms, self.scales, self.penalty = terms, scales, penalty

    @abstractmethod
    def minimum(self, lam: float, task: Task, start: Point | None = None) -> Point: ...

    @abstractmethod
    def path(self, lams: Floats, task: Task) -> Point: ...

    @property
    @abstractmethod
    def lambda_decades(self) -> tuple[float, float]: ...

    @property
    @abstractmethod
    def axes(self) -> Point:
        """Moves that span every minimum, along which the penalty is a sum of separate parts."""

    @abstractmethod
    def degrees_of_freedom(self, minimum: Point, lam: float) -> float: ...

    @abstractmethod
    def term_freedoms(self, minimum: Point, lam: float) -> Floats: ...

    @abstractmethod
    def uncertainty(self, lam: float, noise: Noise) -> Uncertainty | None: ...

    @abstractmethod
    def blind_directions(self, lam: float) -> Floats | None: ...

    @abstractmethod
    def notes(self, lam: float) -> list[str]: ...
