"""Looks between the rows, where a curve can swing far off without raising any score."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.design import Design
from ridgelab.engine.selection.trying import fitted_rows, sampled, weighted_target

_ROWS = 20_000
_MOST_INPUTS = 8
_CELLS_A_FRAME = 150_000
_GAPS = 8
_STEPS = np.linspace(0, 1, 7)
_FAR = 0.5
"""As a share of the target's range."""


@dataclass(frozen=True)
class Swing:
    input: str
    reached: float


@dataclass(frozen=True, eq=False)
class Gaps:
    """Straight paths across the widest gaps of each input, from one row to the next."""

    design: Design
    inputs: list[str]
    """One for each path."""
    basis: Floats
    """By path, then by step."""
    low: float
    high: float

    @classmethod
    def of(cls, design: Design) -> "Gaps":
        rows = sampled(fitted_rows(design), _ROWS)
        columns, y = design.table.inputs(design.inputs, rows), weighted_target(design, rows)[0]
        numeric = design.schema.numeric_inputs
        names, pairs = [], [np.empty((2, 0), np.intp)]
        affordable = _CELLS_A_FRAME // (_GAPS * len(_STEPS) * design.basis.size)
        for name in numeric[: min(max(affordable, 1), _MOST_INPUTS)]:
            order = np.argsort(columns[name])
            widths = np.nan_to_num(np.diff(columns[name][order] / 2))
            widest = np.argsort(-widths)[: min(_GAPS, np.count_nonzero(widths))]
            if np.count_nonzero(widths) > 1:  # Nothing lies between a flag's 0 and 1.
                pairs.append(order[[widest, widest + 1]])
                names += [name for _ in widest]
        starts, ends = np.hstack(pairs)
        paths = {}
        for name, values in columns.items():
            steps = _STEPS if name in numeric else _STEPS.round()
            paths[name] = (values[starts, None] * (1 - steps) + values[ends, None] * steps).ravel()
        basis = design.basis.at(paths, len(names) * len(_STEPS))
        shaped = basis.reshape(len(names), len(_STEPS), design.basis.size)
        return cls(design, names, shaped, float(y.min()), float(y.max()))

    def swing(self, curve: Floats) -> Swing | None:
        """The furthest that the curve strays, both from the path's ends and from every row."""
        with np.errstate(all="ignore"):
            values = self.design.loss.inverse_link(self.basis @ curve)
            ends = values[:, [0, -1]]
            low = np.minimum(ends.min(axis=1, keepdims=True), self.low)
            high = np.maximum(ends.max(axis=1, keepdims=True), self.high)
            beyond = np.nan_to_num(np.maximum(low - values, values - high), posinf=0.0)
        if not beyond.size or not 0 < _FAR * (self.high - self.low) < beyond.max():
            return None
        path, step = np.unravel_index(beyond.argmax(), beyond.shape)
        return Swing(self.inputs[path], float(values[path, step]))
