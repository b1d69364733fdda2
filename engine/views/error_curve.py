"""Training and validation error on the slider's axis, as shares of the strip's width and height."""

import math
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
    """The height is logarithmic near the best error and ever flatter away from it.

    An overfit error can be a million times the best, which would flatten the valley.
    """
    scale = LambdaScale(*validation.solver.lambda_decades)
    errors, spread = validation.errors, validation.standard_error
    best = max(float(errors.min()), float(np.nanmax(validation.train)) * 1e-24, 1e-300)

    def distance(values: Floats) -> Floats:
        return np.arcsinh(np.log(np.clip(values, best / 100, 1e300)) - math.log(best))

    low, high = widened(span_of(distance(errors), distance(validation.train)), 0.07)

    def height(values: Floats) -> Floats:
        return (distance(values) - low) / (high - low)

    return ErrorCurve(
        scale,
        np.array([scale.fraction(lam) for lam in validation.lams.tolist()]),
        height(validation.train),
        height(errors),
        height(errors + spread),
        height(errors - spread),
        validation.best,
    )
