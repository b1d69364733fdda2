"""Each θ as λ runs along the slider's axis."""

import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.views.lambda_scale import LambdaScale
from ridgelab.engine.views.ranges import Polyline, Span, span_of, widened, with_gaps
from ridgelab.engine.views.ticks import Ticks, even_ticks
from ridgelab.engine.wording import short

_NAMED, _MOST_DRAWN = 6, 200


@dataclass(frozen=True, eq=False)
class Paths:
    scale: LambdaScale
    x: Floats
    named: dict[int, Floats]
    """Heights of the terms that stay largest as λ grows, by their θ's number."""
    others: Polyline
    """The next largest, as one line with gaps."""
    entries: dict[int, float]
    """Where on the axis each term leaves 0 as λ falls, earliest first. Ridge has no such place."""
    y_span: Span
    y_ticks: Ticks


def coefficient_paths(solver: Solver, task: Task) -> Paths:
    """Heights are linear in θ near 0 and logarithmic far from it, where an overfit θ lives."""
    scale = LambdaScale(*solver.lambda_decades)
    x = np.linspace(0, 1, 161)
    thetas = solver.path(np.array([scale.value(share) for share in x]), task).theta[:, 1:]
    late = np.abs(thetas[len(x) * 11 // 20 :]).max(axis=0)
    unit = 10.0 ** math.floor(math.log10(late.max(initial=0) or 1))
    with np.errstate(over="ignore"):
        heights = np.arcsinh(thetas / unit).T
    alive = thetas != 0
    lifetimes = np.where(alive.any(axis=0), len(x) - alive[::-1].argmax(axis=0), 0)
    order = np.lexsort((-late, -lifetimes))[:_MOST_DRAWN]
    entering = [
        term for term in order.tolist() if solver.penalty.l1 and 0 < lifetimes[term] < len(x)
    ]
    rest = heights[order[_NAMED:]]
    span = widened(span_of(heights.ravel(), np.zeros(1)), 0.05)
    return Paths(
        scale,
        x,
        {int(term) + 1: heights[term] for term in np.sort(order[:_NAMED])},
        with_gaps(x, rest),
        {term + 1: float(x[lifetimes[term]]) for term in entering},
        span,
        _ticks(span, unit),
    )


def _ticks(span: Span, unit: float) -> Ticks:
    reach = max(map(abs, span))
    if reach < 3.3:
        even = even_ticks((unit * math.sinh(span[0]), unit * math.sinh(span[1])), 6)
        return [(math.asinh(value / unit), text) for value, text in even]
    decades = min(math.ceil(reach / math.log(10)), 300)
    sizes = [10.0**power for power in range(0, decades, math.ceil(decades / 5))]
    marks = sorted([0.0, *sizes, *(-size for size in sizes)])
    return [(math.asinh(mark), short(mark * unit).replace("-", "−")) for mark in marks]
