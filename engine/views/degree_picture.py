"""The degree × λ map as a picture."""

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.selection.degree_map import DegreeMap
from ridgelab.engine.views.ranges import Span, logarithms, span_of


def shading(degrees: DegreeMap) -> tuple[Floats, Span]:
    """log MSE by λ then degree, and colour levels that dwell on errors near the best."""
    best = degrees.mse.min()
    logs = logarithms(
        np.minimum(degrees.mse, np.clip(degrees.mse[:, -1].min(), 1.05 * best, 3 * best))
    ).T
    return logs, span_of(logs.ravel())
