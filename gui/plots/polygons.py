"""NumPy arrays as Qt polygons, without a Python loop."""

from typing import Any, cast

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPolygonF

from ridgelab.engine.arrays import Floats


def polyline(x: Floats, y: Floats) -> QPolygonF:
    polygon = pg.functions.create_qpolygonf(len(x))
    points = pg.functions.ndarray_from_qpolygonf(polygon)
    points[:, 0], points[:, 1] = x, y
    return cast(QPolygonF, polygon)


def ribbon(x: Floats, upper: Floats, lower: Floats) -> QPolygonF:
    """The outline between two curves."""
    return polyline(np.concatenate([x, x[::-1]]), np.concatenate([upper, lower[::-1]]))


def segments(x: Floats, y: Floats, reused: Any) -> Any:
    """The line's finite segments, for QPainter.drawLines. Pass the last result to reuse it."""
    ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
    ends = ends[np.isfinite(ends).all(axis=1)]
    lines = reused or pg.Qt.internals.PrimitiveArray(QLineF, 4)
    lines.resize(len(ends))
    lines.ndarray()[:] = ends
    return lines
