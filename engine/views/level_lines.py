"""Lines along which a grid of values is level, by marching squares."""

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.views.ranges import Polyline, strokes

# A cell's corners, anticlockwise. Edge k runs from corner k to the next.
_ACROSS, _UP = np.array([0, 1, 1, 0]), np.array([0, 0, 1, 1])


def level_line(x: Floats, y: Floats, values: Floats, level: float) -> Polyline:
    """`values` is by x, then y. A cell with an undefined corner is left blank."""
    above = (values > level).astype(np.int8)
    count = above[:-1, :-1] + above[1:, :-1] + above[1:, 1:] + above[:-1, 1:]
    across, up = np.nonzero((count > 0) & (count < 4))
    across, up = across[:, None] + _ACROSS, up[:, None] + _UP
    gaps = values[across, up] - level
    following = np.roll(gaps, -1, axis=1)
    # Each cell has two crossed edges, or four at a saddle; in order, they pair up.
    crossed = (gaps > 0) != (following > 0)
    with np.errstate(all="ignore"):
        share = (gaps / (gaps - following))[crossed]

    def crossings(corners: Floats) -> Floats:
        start, end = corners[crossed], np.roll(corners, -1, axis=1)[crossed]
        places: Floats = start + share * (end - start)
        return places.reshape(-1, 2)

    return strokes(crossings(x[across]), crossings(y[up]))
