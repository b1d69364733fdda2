"""The degree × λ map as a picture."""

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.building import first_poly
from ridgelab.engine.features.expression import Variable
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.selection.degree_map import DegreeMap
from ridgelab.engine.views.ranges import Span, logarithms, span_of
from ridgelab.engine.views.surface import numeric_inputs


def has_degrees(fit: Fit) -> bool:
    """Whether the model is a cell of the map: it has a poly, or its first input as it stands."""
    if first_poly(fit.experiment.features) is not None:
        return True
    return any(Variable(name) in fit.design.features for name in numeric_inputs(fit)[:1])


def shading(degrees: DegreeMap, loss: Loss) -> tuple[Floats, Span]:
    """The error's log by λ then degree, and colour levels that dwell on errors near the best."""
    best = degrees.errors.min()
    worst_shown = np.clip(degrees.errors[:, -1].min(), 1.05 * best, 9 * best)
    logs = logarithms(loss.shown_error(np.minimum(degrees.errors, worst_shown))).T
    return logs, span_of(logs.ravel())
