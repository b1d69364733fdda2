"""The points at which an equation is compared with the model."""

import weakref
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.design.design import Design
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.task import Task

_ROWS = 400
_STEPS = 201
_SHARES = np.linspace(0, 1, _STEPS)


@dataclass(frozen=True, eq=False)
class Probe:
    inputs: Inputs
    rows: int
    """How many of the points, from the first, are fitted rows."""

    @property
    def count(self) -> int:
        return self.rows + _STEPS


_known: "weakref.WeakKeyDictionary[Design, Probe]" = weakref.WeakKeyDictionary()


def probe_of(design: Design, task: Task) -> Probe:
    """A sample of the fitted rows, then even steps from every input's lowest to its highest."""
    if design not in _known:
        rows = np.linspace(0, design.partition.count - 1, min(_ROWS, design.partition.count))
        sample, fitted = rows.astype(np.intp), design.partition.fitted
        if not isinstance(fitted, slice):
            sample = fitted[sample]
        inputs = {
            given.name: np.concatenate(
                [design.table.by_name[given.name].values[sample], _sweep(given)]
            )
            for given in design.schema.ranges
        }
        _known[design] = Probe(inputs, len(sample))
    return _known[design]


def _sweep(given: Input) -> Floats:
    if given.levels:
        return np.resize(given.levels, _STEPS)
    return given.low * (1 - _SHARES) + given.high * _SHARES
