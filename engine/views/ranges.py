"""Axis ranges, and values made safe to draw."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ridgelab.engine.arrays import Floats

Span: TypeAlias = tuple[float, float]
Polyline: TypeAlias = tuple[Floats, Floats]
"""x and y. It breaks where either is NaN."""

NO_LINE: Polyline = (np.empty(0), np.empty(0))


class Viewport(NamedTuple):
    x: Span
    y: Span


def span_of(*arrays: Floats) -> Span:
    """From the lowest to the highest finite value; never empty."""
    low, high = np.inf, -np.inf
    for values in arrays:
        ends = values.min(initial=np.inf), values.max(initial=-np.inf)
        if not np.isfinite(ends).all():
            finite = values[np.isfinite(values)]
            ends = finite.min(initial=np.inf), finite.max(initial=-np.inf)
        low, high = min(low, float(ends[0])), max(high, float(ends[1]))
    if low > high:
        return 0.0, 1.0
    if high - low > 1e-14 * abs(high):
        return low, high
    room = abs(low) / 10 or 1.0
    return low - room, high + room


def widened(span: Span, share: float) -> Span:
    room = span[1] * share - span[0] * share
    return span[0] - room, span[1] + room


def drawable(values: Floats, span: Span) -> Floats:
    """Cut off far outside `span`: Qt takes seconds to dash a line a million screens long."""
    return np.clip(values, *widened(span, 8))


def with_gaps(x: Floats, curves: Floats) -> Polyline:
    """Many curves over the same x as one line with gaps, which draws far faster."""
    return strokes(np.broadcast_to(x, curves.shape), curves)


def strokes(x: Floats, y: Floats) -> Polyline:
    """Separate strokes as one line with gaps, from a row of x and of y for each."""
    gaps = np.full((len(x), 1), np.nan)
    return np.hstack([x, gaps]).ravel(), np.hstack([y, gaps]).ravel()


def chained(lines: Sequence[Polyline]) -> Polyline:
    x, y = ([np.append(line[side], np.nan) for line in lines] for side in range(2))
    return (np.concatenate(x), np.concatenate(y)) if lines else NO_LINE


def logarithms(values: Floats) -> Floats:
    """For a log axis. 0 is drawn twenty decades below the largest value, not at minus infinity."""
    finite = values[np.isfinite(values)]
    return np.log10(np.maximum(values, max(finite.max(initial=0) * 1e-20, 1e-300)))


def unbroken_runs(x: Floats, y: Floats) -> list[slice]:
    """The stretches of two or more points in which x and y are both finite."""
    breaks = [-1, *np.flatnonzero(~(np.isfinite(x) & np.isfinite(y))).tolist(), len(x)]
    return [slice(a + 1, b) for a, b in itertools.pairwise(breaks) if b - a > 2]
