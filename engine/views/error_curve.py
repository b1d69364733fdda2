"""Training and validation error on the slider's axis, as shares of the strip's width and height."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.views.lambda_scale import LambdaScale
from ridgelab.engine.views.ranges import span_of, widened


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    scale: LambdaScale
    x: Floats
    train: Floats
    validation: Floats
    upper: Floats
    lower: Floats
    best: int


def error_curve(validation: Validation) -> ErrorCurve:
    """The height is logarithmic, and levels off not far above the flat model's error."""
    scale = LambdaScale(*validation.solver.lambda_decades)
    errors, spread = validation.errors, validation.standard_error
    best, flat = float(errors.min()), float(max(errors[-1], validation.train[-1]))
    top = min(float(errors.max()), 4 * max(best, min(flat, 1e290)))
    bottom = max(min(float(validation.train.min()), best), best / 10, top * 1e-12, 1e-300)
    span = widened(span_of(np.log10([bottom, max(top, bottom)])), 0.1)

    def height(values: Floats) -> Floats:
        logs = np.log10(np.maximum(values, 1e-305))
        return np.clip((logs - span[0]) / (span[1] - span[0]), 0.03, 0.97)

    return ErrorCurve(
        scale,
        np.array([scale.fraction(lam) for lam in validation.lams.tolist()]),
        height(validation.train),
        height(errors),
        height(errors + spread),
        height(errors - spread),
        validation.best,
    )
