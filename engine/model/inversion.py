"""Solves for one input: where does the model reach a given value?"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Indices, thinned
from ridgelab.engine.model.model import Model
from ridgelab.engine.task import Task

BEYOND = 0.25
"""How far past each end of the data the search goes, as a share of the data's range."""
_STEPS = 3_000
_PARTS = 32
_ROUNDS = 14
# These two are shares of the curve's usual distance from the goal.
_TOUCHING = 1e-10
_CLOSED = 1e-4


@dataclass(frozen=True)
class Solutions:
    values: tuple[float, ...]
    """In rising order."""
    searched: tuple[float, float]
    flat: bool
    """Whether the curve stays at the goal over a stretch, which `values` then leaves out."""


def solve(
    model: Model, name: str, seen: Floats, goal: float, held: Mapping[str, float], task: Task
) -> Solutions:
    """Every value of the input `name`, in or near the values `seen`, that gives `goal`."""

    def gap(x: Floats) -> Floats:
        inputs = {other: np.broadcast_to(value, x.size) for other, value in held.items()}
        values = model.predict(inputs | {name: x.ravel()}, x.size, task)
        return values.reshape(x.shape) - goal

    with np.errstate(all="ignore"):
        x = search_grid(seen)
        gaps, typical = gap(x), np.abs(gap(thinned(seen, 200)))
        size = np.median(typical[np.isfinite(typical)]) if np.isfinite(typical).any() else 0.0
        rounding = _TOUCHING * size + 64 * EPSILON * abs(goal)

        # Between neighbours the curve may end, as a root does at 0, or turn and hide two solutions.
        ends = np.flatnonzero(np.isnan(gaps[:-1]) != np.isnan(gaps[1:]))
        edges = _narrowed(gap, x[ends], x[ends + 1], _where_definition_changes)
        near = np.abs(gaps)
        dips = np.flatnonzero((near[1:-1] < near[:-2]) & (near[1:-1] <= near[2:]))
        dips = dips[np.sign(gaps[dips]) == np.sign(gaps[dips + 2])]
        side = np.sign(gaps[dips])[:, None]
        turns = _narrowed(lambda x: side * gap(x), x[dips], x[dips + 2], _around_lowest)

        searched = float(x[0]), float(x[-1])
        x = np.unique(np.concatenate([x, *edges, *turns]))
        gaps = gap(x)
        touching, flat = _touching(x, np.abs(gaps), rounding)
        signs = np.where(np.abs(gaps) > rounding, np.sign(gaps), 0.0)
        crossed = np.flatnonzero(signs[:-1] * signs[1:] < 0)
        crossings, _ = _narrowed(gap, x[crossed], x[crossed + 1], _where_sign_changes)
        # The sign changes at a pole or a jump too, but there the gap does not close.
        closed = np.abs(gap(crossings)) <= _CLOSED * size + rounding
    return Solutions(tuple(sorted([*touching, *crossings[closed].tolist()])), searched, flat)


def search_grid(seen: Floats) -> Floats:
    """Even steps, and more where the rows crowd together."""
    low, high = seen.min(), seen.max()
    margin = (high * BEYOND - low * BEYOND) or abs(low) * BEYOND or 1.0
    even = np.linspace(low - margin, high + margin, _STEPS)
    return np.unique(np.concatenate([even, thinned(seen, _STEPS // 6), [low, high]]))


def _touching(x: Floats, near: Floats, rounding: float) -> tuple[list[float], bool]:
    """The best point of each short run that is at the goal, and whether any run is long."""
    at_goal = np.flatnonzero(near <= rounding)
    runs = [run for run in np.split(at_goal, np.flatnonzero(np.diff(at_goal) > 1) + 1) if len(run)]
    brief = [run for run in runs if x[run[-1]] - x[run[0]] < (x[-1] - x[0]) / 100]
    return [float(x[run[near[run].argmin()]]) for run in brief], len(brief) < len(runs)


def _narrowed(
    gap: Callable[[Floats], Floats],
    low: Floats,
    high: Floats,
    pick: Callable[[Floats], tuple[Indices, Indices]],
) -> tuple[Floats, Floats]:
    """Shrinks all the brackets at once: cuts each into parts, and keeps those `pick` names."""
    each = np.arange(len(low))
    for _ in range(_ROUNDS if len(low) else 0):
        x = np.linspace(low, high, _PARTS + 1, axis=1)
        first, last = pick(gap(x))
        low, high = x[each, first], x[each, last]
    return low, high


def _where_sign_changes(gaps: Floats) -> tuple[Indices, Indices]:
    before = (np.sign(gaps[:, 1:]) != np.sign(gaps[:, :1])).argmax(axis=1)
    exact = gaps[np.arange(len(gaps)), before + 1] == 0
    return np.where(exact, before + 1, before), before + 1


def _where_definition_changes(gaps: Floats) -> tuple[Indices, Indices]:
    before = (np.isnan(gaps[:, 1:]) != np.isnan(gaps[:, :1])).argmax(axis=1)
    return before, before + 1


def _around_lowest(gaps: Floats) -> tuple[Indices, Indices]:
    lowest = np.where(np.isnan(gaps), np.inf, gaps).argmin(axis=1)
    return np.maximum(lowest - 1, 0), np.minimum(lowest + 1, _PARTS)
