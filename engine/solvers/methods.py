"""The methods of gradient descent, and what a solver's update rule must offer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.solvers.point import Point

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


@dataclass(frozen=True, eq=False)
class Steps:
    """Some consecutive steps. Row 0 is the state that they started from."""

    points: Point
    arrived: Mask
    method: Method
    memories: Floats
    anchor: Point | None = None

    def state(self, row: int) -> State:
        return State(self.points[row], self.method, self.memories[row], self.anchor)


class Rule(ABC):
    """One method on one cost at one λ."""

    minimum: Point
    """Found separately, as the check on descent."""
    automatic_alpha: float
    stable_limit: float
    condition: float
    obstacle = ""
    """Why J has no minimum to reach, with the remedy. `minimum` is then where the search ended."""

    @abstractmethod
    def take(self, state: State, alpha: float, count: int) -> Steps:
        """`count` steps; or fewer, but at least one, where steps are slow."""

    @abstractmethod
    def excess_cost(self, point: Point) -> float:
        """J here, less J at the minimum."""

    @abstractmethod
    def steps_left(self, point: Point, alpha: float) -> float:
        """An estimate, for a stable α."""
