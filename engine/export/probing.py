"""Takes from a fit all that its equations need: the model, and points at which to check them."""

import weakref

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.design.design import Design
from ridgelab.engine.export.equations.choosing import ProbedModel
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input

_ROWS = 400
_STEPS = 201
_SHARES = np.linspace(0, 1, _STEPS)

_known: "weakref.WeakKeyDictionary[Design, Inputs]" = weakref.WeakKeyDictionary()


def probed(fit: Fit) -> ProbedModel:
    design, fitted = fit.design, fit.solver.summary.fitted
    if design not in _known:
        _known[design] = _points(design)
    return ProbedModel(fit.model, _known[design], fitted.target_mean, fitted.spread, fit.caveat)


def _points(design: Design) -> Inputs:
    """A sample of the fitted rows, then even steps from every input's lowest to its highest."""
    count, fitted = design.partition.count, design.partition.fitted
    sample = np.linspace(0, count - 1, min(_ROWS, count)).astype(np.intp)
    rows = design.table.inputs(
        design.inputs, sample if isinstance(fitted, slice) else fitted[sample]
    )
    return {
        given.name: np.concatenate([rows[given.name], _sweep(given)])
        for given in design.schema.ranges
    }


def _sweep(given: Input) -> Floats:
    if given.levels:
        return np.resize(given.levels, _STEPS)
    return given.low * (1 - _SHARES) + given.high * _SHARES
