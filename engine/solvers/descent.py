"""Runs gradient descent, and says truthfully where it has got to."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.solvers.history import History
from ridgelab.engine.solvers.methods import Method, State
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted, roughly, short

DEFAULT_STEPS = 100_000
_BLOWN_UP = 1e4
_RECENT_STEPS = 8


class Status(StrEnum):
    RUNNING = "running"
    CONVERGED = "converged"
    STOPPED = "stopped"
    DIVERGED = "diverged"


@dataclass(frozen=True, eq=False)
class Position:
    """Where a descent stands, and so where another can take over."""

    state: State
    step: int = 0
    history: History | None = None
    """May reach past `step` after a rewind. The next step taken replaces that part."""

    def rewound(self, entry: int) -> "Position":
        assert self.history is not None
        history, entry = self.history, min(entry, len(self.history.steps) - 1)
        return Position(State(history.points[entry]), int(history.steps[entry]), history)


@dataclass(frozen=True, eq=False)
class Run:
    """A snapshot of a descent."""

    status: Status
    method: Method
    scaling: Scaling
    position: Position
    history: History
    minimum: Point
    alpha: float
    stable_limit: float
    condition: float
    excess_cost: float
    """J here, less J at the minimum."""
    steps_left: float | None
    """An estimate; None if α is too large ever to arrive."""
    obstacle: str = ""
    """See `Rule.obstacle`."""

    @property
    def point(self) -> Point:
        return self.position.state.point

    @property
    def step(self) -> int:
        return self.position.step

    @property
    def message(self) -> str:
        steps = counted(self.step, "step")
        if self.status is Status.CONVERGED:
            return f"Converged in {steps}."
        if self.obstacle:
            doing = "Descending, at" if self.status is Status.RUNNING else "Not converged at"
            return f"{doing} step {self.step:,}. {self.obstacle}"
        if self.steps_left is None:
            unscaled = self.scaling is Scaling.NONE and self.method is not Method.PRECONDITIONED
            remedy = " or turn on scaling" if unscaled else ""
            outlook = (
                f"α {short(self.alpha, 3)} is above the stable limit "
                f"{short(self.stable_limit, 3)}: lower it{remedy}."
            )
        else:
            outlook = (
                f"J is {short(self.excess_cost, 3)} above its minimum; "
                f"about {roughly(self.steps_left)} steps remain."
            )
        opening = {
            Status.RUNNING: f"Descending, at step {self.step:,}.",
            Status.STOPPED: f"Stopped short of the minimum after {steps}.",
            Status.DIVERGED: f"Diverged after {steps}.",
        }
        return f"{opening[self.status]} {outlook}"


class Descent:
    """One descent at fixed settings. Only the thread that made it may use it."""

    def __init__(
        self,
        solver: Solver,
        lam: float,
        method: Method,
        alpha: float | None = None,
        start: Position | None = None,
        task: Task | None = None,
    ) -> None:
        self._solver, self._lam, self._method = solver, lam, method
        self._rule = solver.rule(lam, method, task or Task())
        self._alpha = alpha or self._rule.automatic_alpha
        self._unstable = self._alpha >= self._rule.stable_limit
        start = start or Position(State(solver.origin()))
        self._state, self.step = start.state, start.step
        point = start.state.point
        with np.errstate(over="ignore"):
            self._history = start.history or History(
                np.array([start.step]), solver.cost(point[None], lam), point[None]
            )
        self.status, self._climbing = Status.RUNNING, False

    def advance(self, count: int) -> None:
        """Take `count` steps, or fewer on convergence or divergence."""
        with np.errstate(all="ignore"):
            batch = self._rule.take(self._state, self._alpha, count)
            costs = self._solver.cost(batch.points, self._lam)
        overflowed = ~(costs < 1e300) & self._unstable
        blown_up = (costs > _BLOWN_UP * self._history.costs[0]) & self._unstable
        ends = np.flatnonzero(batch.arrived | overflowed | blown_up)
        last = int(ends[0]) if len(ends) else len(costs) - 1
        if len(ends):
            arrival = Status.STOPPED if self._rule.obstacle else Status.CONVERGED
            self.status = arrival if batch.arrived[last] else Status.DIVERGED
        if overflowed[last]:
            last = max(last - 1, 0)
        if last:
            taken = slice(1, last + 1)
            steps = self.step + np.arange(1, last + 1)
            later = History(steps, costs[taken], batch.points[taken])
            self._history = self._history.until(self.step).extended(later)
            self._state = batch.state(last)
            self.step += last
        if last and self._unstable:
            # A loss that flattens out never blows up: J rises and falls in turn.
            recent = costs[max(last - _RECENT_STEPS, 0) : last + 1]
            self._climbing = bool((np.diff(recent) >= 0).any())

    def stop(self, out_of_steps: bool) -> None:
        """End the run here. Running out of steps while J climbs counts as divergence."""
        if self.status is Status.RUNNING:
            climbing = self._unstable and self._climbing
            self.status = Status.DIVERGED if out_of_steps and climbing else Status.STOPPED

    def snapshot(self) -> Run:
        rule, point = self._rule, self._state.point
        return Run(
            self.status,
            self._method,
            self._solver.scales.scaling,
            Position(self._state, self.step, self._history),
            self._history,
            rule.minimum,
            self._alpha,
            rule.stable_limit,
            rule.condition,
            rule.excess_cost(point),
            None if self._unstable else min(rule.steps_left(point, self._alpha), 1e300),
            rule.obstacle,
        )
