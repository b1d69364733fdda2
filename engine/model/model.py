"""A fitted model. It holds no rows, so it is small, and any thread may read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs, Mask
from ridgelab.engine.model.constant import ConstantEstimate
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.model.original_units import OriginalUnits
from ridgelab.engine.model.schema import Schema
from ridgelab.engine.model.uncertainty import Uncertainty
from ridgelab.engine.task import Task

Intervals: TypeAlias = dict[str, tuple[Floats, Floats]]
"""The low and high ends of the 95% `prediction` and `confidence` intervals, where there are any."""

_CELLS_A_BLOCK = 200_000
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Estimates:
    """NaN where there is none."""

    values: Floats
    intervals: Intervals
    undetermined: Mask
    """Rows about which the fitted rows say nothing. They have no intervals."""

    def undone(self, units: OriginalUnits) -> "Estimates":
        with np.errstate(all="ignore"):
            intervals = {name: units.interval(*ends) for name, ends in self.intervals.items()}
        return Estimates(units.values(self.values), intervals, self.undetermined)


@dataclass(frozen=True, eq=False)
class Model:
    schema: Schema
    loss: Loss
    curve: Floats
    """h, as coefficients of the basis. With powers of a year, `coefficients` lose the curve."""
    intercept: float
    coefficients: Floats
    """In the data's units, one for each term."""
    uncertainty: Uncertainty | None = None
    blind_directions: Floats | None = None
    """Some changes of `curve` that would fit the rows just as well."""
    constants: tuple[ConstantEstimate, ...] = ()

    def at(self, basis: Floats) -> Floats:
        """The prediction at rows of the basis."""
        with np.errstate(all="ignore"):
            return self.loss.inverse_link(basis @ self.curve)

    def undetermined_at(self, basis: Floats) -> Mask:
        if self.blind_directions is None:
            return np.zeros(basis.shape[:-1], dtype=bool)
        with np.errstate(all="ignore"):
            blind = np.linalg.norm(basis @ self.blind_directions, axis=-1)
            undetermined: Mask = blind > _ROUNDING * np.linalg.norm(basis, axis=-1)
        return undetermined

    def intervals_at(
        self, basis: Floats, weights: Floats | None = None, squared: Floats | None = None
    ) -> Intervals:
        """Pass `Uncertainty.squared` of the basis if it is known."""
        if self.uncertainty is None:
            return {}
        squared = self.uncertainty.squared(basis) if squared is None else squared
        link = self.loss.inverse_link
        with np.errstate(all="ignore"):
            h = np.where(self.undetermined_at(basis), np.nan, basis @ self.curve)
            widths = self.uncertainty.half_widths(squared, weights)
            return {name: (link(h - width), link(h + width)) for name, width in widths.items()}

    def predict(self, inputs: Inputs, count: int, task: Task | None = None) -> Floats:
        """For each row, in the target's units; NaN where a term is undefined."""
        values = np.empty(count)
        for rows, block in self._blocks(inputs, count, task or Task()):
            with np.errstate(all="ignore"):
                h = self.schema.basis.values(self.curve, block, rows.stop - rows.start)
                values[rows] = self.loss.inverse_link(h)
        values[np.isinf(values)] = np.nan
        return values

    def estimate(
        self, inputs: Inputs, count: int, task: Task, weights: Floats | None = None
    ) -> Estimates:
        """`predict`, with intervals for rows of these weights."""
        if self.uncertainty is None and self.blind_directions is None:
            return Estimates(self.predict(inputs, count, task), {}, np.zeros(count, dtype=bool))
        values, undetermined = np.empty(count), np.empty(count, dtype=bool)
        intervals: Intervals = {}
        for rows, block in self._blocks(inputs, count, task):
            basis = self.schema.basis.at(block, rows.stop - rows.start)
            values[rows], undetermined[rows] = self.at(basis), self.undetermined_at(basis)
            own = None if weights is None else weights[rows]
            for name, ends in self.intervals_at(basis, own).items():
                if name not in intervals:
                    intervals[name] = np.empty(count), np.empty(count)
                intervals[name][0][rows], intervals[name][1][rows] = ends
        values[np.isinf(values)] = np.nan
        return Estimates(values, intervals, undetermined)

    def _blocks(self, inputs: Inputs, count: int, task: Task) -> Iterator[tuple[slice, Inputs]]:
        basis = self.schema.basis
        length = max(_CELLS_A_BLOCK // basis.size, 1024)
        for start in range(0, count, length):
            task.report("Predicting", start / count)
            rows = slice(start, min(start + length, count))
            yield rows, {name: inputs[name][rows] for name in basis.columns}
