"""The log-loss, for a target of 0 and 1. h is the logarithm of the odds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.expression import Binary, Call, Expression, Negate, Number
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.model.scores import ClassScore, Score

_LEAST_CURVATURE = 1e-26
_LEAST_CURVATURE_IF_WRONG = 1e-10
"""A row that is sure and wrong would otherwise have a working response too large to fit."""


@dataclass(frozen=True)
class Logistic(Loss):
    negative: str = "0"
    positive: str = "1"

    name = "logistic"
    title = "log-loss"
    formula = "−(1/m)·Σ {w}[y·log g(h) + (1 − y)·log(1 − g(h))]"
    score_names: ClassVar[Mapping[str, str]] = {
        "log_loss": "log-loss",
        "accuracy": "accuracy",
        "auc": "AUC",
    }
    greatest_curvature = 0.25
    safe_move = 0.5
    error_is_value = True

    def value(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        against = h * (1 - 2 * y)
        values: Floats = np.log1p(np.exp(-np.abs(against)))
        values += np.maximum(against, 0, out=against)
        return values

    def slope(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        # g(h) − y would lose the digits of a probability near 1.
        signs = 1 - 2 * y
        return signs * self.inverse_link(signs * h)

    def derivatives(
        self, h: Floats, y: Floats, scale: Floats | float = 1.0, caution: Floats | float = 1.0
    ) -> tuple[Floats, Floats]:
        signs = 1 - 2 * y
        wrong = self.inverse_link(signs * h)
        curvature = np.maximum(1 - wrong, _LEAST_CURVATURE_IF_WRONG)
        curvature *= wrong
        wrong *= signs
        return wrong, np.maximum(curvature, _LEAST_CURVATURE, out=curvature)

    def row_errors(self, h: Floats, y: Floats) -> Floats:
        return self.value(h, y)

    def score(self, h: Floats, y: Floats, weights: Floats | None = None) -> Score:
        plain = Score.of_rows(self.inverse_link(h), y, weights)
        return ClassScore(
            plain.rows,
            plain.mse,
            plain.r2,
            float(np.average(self.value(h, y), weights=weights)),
            float(np.average((h >= 0) == (y == 1), weights=weights)),
            area_under_roc(h, y, weights),
        )

    def inverse_link(self, h: Floats) -> Floats:
        with np.errstate(over="ignore"):
            probabilities: Floats = 1 / (1 + np.exp(-h))
        return probabilities

    def inverse_link_of(self, h: Expression) -> Expression:
        return Binary("/", Number(1.0), Binary("+", Number(1.0), Call("exp", (Negate(h),))))

    def shown_error(self, errors: Floats) -> Floats:
        return errors

    @property
    def classes(self) -> tuple[str, str]:
        return self.negative, self.positive

    def log_likelihood(self, error: float, rows: float) -> float:
        return -rows * error

    def odds_ratios(self, coefficients: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(coefficients)


def area_under_roc(h: Floats, y: Floats, weights: Floats | None) -> float | None:
    """The chance that a row of class 1 has a higher h than one of class 0. A tie counts half."""
    yes = y == 1
    if yes.all() or not yes.any():
        return None
    (low, low_weights), (high, high_weights) = (
        _in_order(np.compress(rows, h), None if weights is None else weights[rows])
        for rows in (~yes, yes)
    )
    below = np.append(0.0, np.cumsum(low_weights))
    beaten = below[low.searchsorted(high, "left")] + below[low.searchsorted(high, "right")]
    return float(beaten @ high_weights / high_weights.sum() / below[-1] / 2)


def _in_order(values: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
    if weights is None:
        return np.sort(values), np.ones(len(values))
    order = np.argsort(values)
    return values[order], weights[order]
