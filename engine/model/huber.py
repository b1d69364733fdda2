"""Huber's loss: squared error near the curve, and a straight line beyond."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ridgelab.engine.arrays import Floats, thinned
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.model.scores import RobustScore, Score

BEND = 1.345
"""In units of s. With normal noise, this keeps 95% of least squares' efficiency."""
EFFICIENCY = 0.95
NORMAL_MEDIAN = 0.6744897501960817
"""The median size of a standard normal value."""
_LEAST_CURVATURE = 1e-13


@dataclass(frozen=True)
class Huber(Loss):
    name = "huber"
    title = "Huber's loss"
    formula = "(1/m)·Σ {w}huber(h − y)"
    score_names: ClassVar[Mapping[str, str]] = {"mae": "MAE", "rmse": "RMSE", "r2": "R²"}
    learns_scale = True

    def value(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        slope = self.slope(h, y, scale)
        return slope * (h - y - slope / 2)

    def slope(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        residuals = h - y
        return np.clip(residuals, -BEND * scale, BEND * scale, out=residuals)

    def derivatives(
        self, h: Floats, y: Floats, scale: Floats | float = 1.0, caution: Floats | float = 1.0
    ) -> tuple[Floats, Floats]:
        bend, slopes = BEND * scale, h - y
        sizes = np.abs(slopes)
        within = sizes <= bend
        curvatures = np.divide(caution * bend, np.maximum(sizes, bend, out=sizes), out=sizes)
        np.maximum(curvatures, _LEAST_CURVATURE, out=curvatures)
        np.maximum(curvatures, within, out=curvatures)
        return np.clip(slopes, -bend, bend, out=slopes), curvatures

    def scale(self, h: Floats, y: Floats, counts: Floats | None = None) -> Floats:
        """s, from the median residual. It is never 0, even if most rows are fitted exactly."""
        return np.maximum(_median(np.abs(h - y), counts) / NORMAL_MEDIAN, least_scale(y))

    def row_errors(self, h: Floats, y: Floats) -> Floats:
        return np.abs(h - y)

    def score(self, h: Floats, y: Floats, weights: Floats | None = None) -> Score:
        plain = Score.of_rows(h, y, weights)
        mae = float(np.average(self.row_errors(h, y), weights=weights))
        return RobustScore(plain.rows, plain.mse, plain.r2, mae)

    def shown_error(self, errors: Floats) -> Floats:
        return errors

    def robust_weights(self, h: Floats, y: Floats, scale: Floats | float) -> Floats:
        bend = BEND * scale
        return bend / np.maximum(np.abs(h - y), bend)


def least_scale(y: Floats) -> float:
    """A hundred times the rounding in a residual. Far rows have no say in it."""
    sample = np.sort(thinned(y, 100))
    middle = sample[len(sample) // 2]
    spread = np.sort(np.abs(sample - middle))[len(sample) // 2] or np.abs(y - middle).mean()
    return float(1e-9 * spread + 2e-13 * abs(middle)) or 1e-9


def _median(values: Floats, counts: Floats | None) -> Floats:
    """Along the last axis, which stays. It reorders `values`."""
    if counts is None:
        half = values.shape[-1] // 2
        values.partition(half)
        upper = values[..., half : half + 1]
        if values.shape[-1] % 2:
            return upper
        middle: Floats = (values[..., :half].max(axis=-1, keepdims=True) + upper) / 2
        return middle
    order = np.argsort(values)
    below = np.cumsum(counts[order], axis=-1)
    # Where the copies split evenly, the median lies between two rows.
    first, second = (
        np.take_along_axis(order, (below < share * below[..., -1:]).sum(-1, keepdims=True), -1)
        for share in (0.5 - 1e-12, 0.5 + 1e-12)
    )
    return (np.take_along_axis(values, first, -1) + np.take_along_axis(values, second, -1)) / 2
