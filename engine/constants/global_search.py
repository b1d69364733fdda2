"""Finds the lowest of a cost's many minima."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.constants.polishing import Tries, polished
from ridgelab.engine.constants.projection import Projection
from ridgelab.engine.constants.starts import Draws, is_periodic
from ridgelab.engine.errors import InputError
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

_DRAWS_A_CONSTANT, _DRAWS_FOR_A_WAVE = 120, 1_500
_POLISHED_A_CONSTANT = 5
_CELLS_A_BATCH = 150_000
_PASSES, _MOST_RESTARTS = 4, 4
_SAME_COST = 1e-7


def lowest_minimum(problem: Projection, hints: Mapping[str, float], task: Task) -> Tries:
    """The same every time. Of equal minima it takes the hinted one, or else the plainest."""
    shapes = problem.shapes
    draws = Draws(shapes, problem.inputs, np.random.default_rng(0))
    everything = range(len(shapes.names))

    def attempt(values: Floats, group: Sequence[int]) -> Tries:
        count = _DRAWS_A_CONSTANT * len(group)
        if is_periodic(shapes, group):
            count += _DRAWS_FOR_A_WAVE
        starts = _promising(problem, draws.around(values, group, max(count, 1)), len(group), task)
        rough = polished(problem, starts, 1e-5, 15, task)
        return polished(problem, rough.best(len(group) + 1), 1e-9, 60, task).best()

    def afresh() -> Tries:
        best = attempt(np.ones(len(everything)), everything)
        # With the rest in place, a term that went astray can find what is left to explain.
        for _ in range(_PASSES if len(shapes.groups) > 1 else 0):
            before = best.costs[0]
            for group in shapes.groups:
                if best.costs[0] > problem.rounding:
                    best = best.joined(attempt(best.values[0], group)).best()
            if not best.costs[0] < before * (1 - 1e-4):
                break
        return best

    task.report("Searching for the constants")
    best = afresh()
    for _ in range(_MOST_RESTARTS if len(everything) > 1 else 0):
        again = afresh()
        confirmed = np.isclose(again.costs, best.costs, 1e-4, problem.rounding)[0]
        best = best.joined(again).best()
        if confirmed:
            break
    if np.isfinite(best.costs[0]):
        best = _plainest(problem, best)
    if hints:
        hinted = np.array([hints.get(name, 1.0) for name in shapes.names])
        near = attempt(hinted, [at for at in everything if shapes.names[at] not in hints])
        best = near if _as_good(problem, near.costs[0], best.costs[0]) else best
    if not np.isfinite(best.costs[0]):
        names = listed([f"?{name}" for name in shapes.names])
        raise InputError(f"No value of {names} was found at which every row's terms are defined.")
    return best


def _promising(problem: Projection, values: Floats, constants: int, task: Task) -> Tries:
    """The best draws, and a few others, since the best tend to crowd into one valley."""
    size = max(_CELLS_A_BATCH // (problem.count * len(problem.shapes.expressions)), 1)
    costs = []
    for start in range(0, len(values), size):
        task.check()
        costs.append(problem.fit(values[start : start + size]).costs)
    tries = Tries.at(values, np.concatenate(costs))
    ranks, count = np.argsort(tries.costs), _POLISHED_A_CONSTANT * constants + 1
    kept = np.concatenate(
        [ranks[:count], ranks[count : len(ranks) // 2][:: _DRAWS_A_CONSTANT // 6][: 3 * constants]]
    )
    return Tries.at(values[kept], tries.costs[kept])


def _as_good(problem: Projection, cost: float, best: float) -> bool:
    return bool(cost <= best * (1 + _SAME_COST) + problem.rounding)


def _plainest(problem: Projection, best: Tries) -> Tries:
    """Where it makes no difference, a width is positive, and like terms come in rising order."""
    values, steps = best.values[0].copy(), best.steps[0].copy()

    def same(other: Floats) -> bool:
        return _as_good(problem, problem.fit(other[None]).costs[0], best.costs[0])

    for at in np.flatnonzero(values < 0):
        flipped = np.where(np.arange(len(values)) == at, -values, values)
        values = flipped if same(flipped) else values
    for first, second in itertools.combinations(problem.shapes.groups, 2):
        if len(first) == len(second) and values[first[0]] > values[second[0]]:
            order = np.arange(len(values))
            order[[*first, *second]] = [*second, *first]
            if same(values[order]):
                values, steps = values[order], steps[order]
    return Tries(values[None], steps[None], best.costs)
