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
_MOST_GROWTH = 3.0
_SCOUTING_SECONDS = 0.1
_SHARE_OF_FULL_SPEED = 0.6
"""The rest of the time goes to drawing."""


class Pace(Enum):
    QUICKENING = auto()
    """Slow for the first steps, where most happens, and done in `PLAY_SECONDS`."""


@dataclass(frozen=True)
class Quickening:
    """A speed that grows exponentially, up to the `top_speed` that the machine can keep."""

    growth: float
    top_speed: float = math.inf

    @classmethod
    def over(cls, steps: float, top_speed: float = math.inf) -> "Quickening":
        """A run too short to need any growth keeps the first speed, and ends sooner."""
        top_speed = max(top_speed, _FIRST_STEPS_A_SECOND)
        slow, fast = 1e-9, _MOST_GROWTH
        for _ in range(50):
            middle = (slow + fast) / 2
            if cls(middle, top_speed).steps_by(PLAY_SECONDS) < steps:
                slow = middle
            else:
                fast = middle
        return cls(fast, top_speed)

    @property
    def _growing_seconds(self) -> float:
        return min(math.log(self.top_speed / _FIRST_STEPS_A_SECOND), 600) / self.growth

    def steps_by(self, seconds: float) -> float:
        growing = min(seconds, self._growing_seconds)
        steps = _FIRST_STEPS_A_SECOND * math.expm1(self.growth * growing) / self.growth
        return steps + (seconds - growing) * (_FIRST_STEPS_A_SECOND + self.growth * steps)

    def seconds_to(self, step: int) -> float:
        growing = min(step, self.steps_by(self._growing_seconds))
        seconds = math.log1p(growing * self.growth / _FIRST_STEPS_A_SECOND) / self.growth
        return seconds + (step - growing) / self.top_speed


def schedule(speed: float | Pace | None, descent: Descent, end: int) -> Callable[[float], int]:
    """The step that is due so many seconds from now. A number is steps a second; None, flat out."""
    first = descent.step
    if speed is None:
        return lambda seconds: end
    if not isinstance(speed, Pace):
        return lambda seconds: first + int(seconds * speed)
    pace = _scouted(descent, end)
    played = pace.seconds_to(first)  # After a pause the run goes on at the speed it had.
    return lambda seconds: max(int(pace.steps_by(played + seconds)), first)


def _scouted(descent: Descent, end: int) -> Quickening:
    """Runs ahead for a moment, to learn how many steps there are and what each costs."""
    scout, began = copy.copy(descent), time.perf_counter()
    while scout.status is Status.RUNNING and scout.step < end:
        taken, seconds = scout.step - descent.step, time.perf_counter() - began
        if taken and seconds > _SCOUTING_SECONDS:
            steps_left = scout.snapshot().steps_left
            last = end if steps_left is None else min(scout.step + steps_left, end)
            return Quickening.over(last, _SHARE_OF_FULL_SPEED * taken / seconds)
        scout.advance(min(taken + 1, 512, end - scout.step))
    return Quickening.over(scout.step)
