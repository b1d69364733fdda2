"""A solved reading on the main plot: across from its value, down to the input, and its interval."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.views.answers import Solved
from ridgelab.engine.views.canvas import Canvas
from ridgelab.engine.views.ranges import Polyline, chained, drawable, strokes, widened


class ReadingMarks(NamedTuple):
    guides: Polyline
    ends: Polyline
    """Of each interval, from the bottom of the view to its top."""
    x: Floats
    edges: Floats
    """With `x`, the intervals as a band."""


def reading_marks(solved: Solved, canvas: Canvas) -> ReadingMarks | None:
    """None unless the plot runs along the input that was solved for."""
    scene, view = canvas.scene, canvas.viewport
    sweep, column, values = scene.sweep, scene.x_axis.column, solved.solutions.values
    if not (sweep and column and column.name == solved.unknown.name and values):
        return None
    left, (bottom, top) = widened(view.x, 1)[0], widened(view.y, 1)
    places = drawable(scene.x_axis.place(np.array(values)), view.x)
    if _on_the_curve(solved.held, sweep.still):
        height = drawable(scene.y_axis.place(np.array([solved.goal])), view.y)[0]
        guides = [(np.array([left, x, x]), np.array([height, height, bottom])) for x in places]
    else:
        guides = [(np.array([x, x]), np.array([bottom, top])) for x in places]
    bounds = [
        (-np.inf if each.low is None else each.low, np.inf if each.high is None else each.high)
        for each in solved.intervals or ()
    ]
    across = drawable(scene.x_axis.place(np.array(bounds).reshape(-1, 2)), view.x)
    x, _ = strokes(across, across)
    ends = strokes(
        across.reshape(-1, 1).repeat(2, axis=1), np.tile([bottom, top], (across.size, 1))
    )
    return ReadingMarks(chained(guides), ends, x, np.outer([top, bottom], np.ones(len(x))))


def _on_the_curve(held: Mapping[str, float], still: Mapping[str, float]) -> bool:
    """With other inputs than the plot's, the solution is on a curve that is not drawn."""
    return all(held.get(name) == value for name, value in still.items())
