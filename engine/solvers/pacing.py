"""How fast a descent goes for someone who watches it."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from ridgelab.engine.solvers.descent import Descent, Status

PLAY_SECONDS = 10.0
_FIRST_STEPS_A_SECOND = 2.0
_SCOUTING_SECONDS = 0.1


class Pace(Enum):
    QUICKENING = auto()
    """Slow for the first steps, where most happens, and done in `PLAY_SECONDS`."""


@dataclass(frozen=True)
class Quickening:
    """A speed that grows exponentially. A run too short to need that keeps the first speed."""

    growth: float

    @classmethod
    def over(cls, steps: float) -> "Quickening":
        slow, fast = 1e-9, 10.0
        for _ in range(50):
            middle = (slow + fast) / 2
            if cls(middle).steps_by(PLAY_SECONDS) < steps:
                slow = middle
            else:
                fast = middle
        return cls(fast)

    def steps_by(self, seconds: float) -> float:
        return _FIRST_STEPS_A_SECOND * math.expm1(min(self.growth * seconds, 700)) / self.growth

    def seconds_to(self, step: int) -> float:
        return math.log1p(step * self.growth / _FIRST_STEPS_A_SECOND) / self.growth


def schedule(speed: float | Pace | None, descent: Descent, end: int) -> Callable[[float], int]:
    """The step that is due so many seconds from now. A number is steps a second; None, flat out."""
    first = descent.step
    if speed is None:
        return lambda seconds: end
    if not isinstance(speed, Pace):
        return lambda seconds: first + int(seconds * speed)
    pace = Quickening.over(_last_step(descent, end))
    played = pace.seconds_to(first)  # After a pause the run goes on at the speed it had.
    return lambda seconds: max(int(pace.steps_by(played + seconds)), first)


def _last_step(descent: Descent, end: int) -> float:
    """Found by running ahead for a moment, and failing that by descent's own estimate."""
    scout, until = copy.copy(descent), time.perf_counter() + _SCOUTING_SECONDS
    while scout.status is Status.RUNNING and scout.step < end and time.perf_counter() < until:
        scout.advance(min(scout.step - descent.step + 1, 512, end - scout.step))
    if scout.status is not Status.RUNNING:
        return scout.step
    steps_left = scout.snapshot().steps_left
    return end if steps_left is None else min(scout.step + steps_left, end)
