"""The first half of J: what it costs to predict h where the truth is y."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.expression import Expression
from ridgelab.engine.model.scores import Score


@dataclass(frozen=True)
class Loss(ABC):
    """In every method the last axis of h is the rows, and `scale` is what `Loss.scale` gave."""

    name: ClassVar[str]
    """As `--loss` takes it."""
    title: ClassVar[str]
    formula: ClassVar[str]
    """The fit's part of J, with {w} where a row's weight would stand."""
    score_names: ClassVar[Mapping[str, str]]
    """The keys of `Score.figures` that are worth showing, the chief one first, and their titles."""
    greatest_curvature: ClassVar[float] = 1.0
    safe_move: ClassVar[float] = 0.0
    """A Newton step that moves no h further than this is sure to lower J."""
    learns_scale: ClassVar[bool] = False
    """Whether `scale` depends on the fit. More than one fit can then agree with its own scale."""
    error_is_value: ClassVar[bool] = False
    """Whether `row_errors` is the loss itself."""

    @abstractmethod
    def value(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        """For each row."""

    @abstractmethod
    def slope(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        """The derivative of `value` by h."""

    @abstractmethod
    def derivatives(
        self, h: Floats, y: Floats, scale: Floats | float = 1.0, caution: Floats | float = 1.0
    ) -> tuple[Floats, Floats]:
        """The slope, and a curvature above 0 for Newton's method.

        Where the loss is straight, `caution` is the share taken of a curvature that is always safe.
        """

    def scale(self, h: Floats, y: Floats, counts: Floats | None = None) -> Floats:
        """The unit of residuals, for a loss that learns one. Its last axis has length 1."""
        return np.ones((*h.shape[:-1], 1))

    def working(self, h: Floats, y: Floats) -> tuple[Floats, Floats]:
        """The response and the weights of a least-squares fit that improves on h."""
        slope, curvature = self.derivatives(h, y, self.scale(h, y))
        return h - slope / curvature, curvature

    def row_errors(self, h: Floats, y: Floats) -> Floats:
        """What `Score.error` is the mean of."""
        return (h - y) ** 2

    def score(self, h: Floats, y: Floats, weights: Floats | None = None) -> Score:
        return Score.of_rows(h, y, weights)

    def inverse_link(self, h: Floats) -> Floats:
        """The prediction that h stands for. It rises with h."""
        return h

    def inverse_link_of(self, h: Expression) -> Expression:
        """`inverse_link` as an expression, for equations."""
        return h

    @property
    def chief_score(self) -> str:
        """The title of the first of the `score_names`."""
        return next(iter(self.score_names.values()))

    def shown_error(self, errors: Floats) -> Floats:
        """`Score.error` as the chief of the `score_names`."""
        return errors**0.5

    # What follows is optional: a view that gets nothing shows nothing.

    @property
    def classes(self) -> tuple[str, str] | None:
        """For a yes-or-no target, the names of what 0 and 1 stand for."""
        return None

    def log_likelihood(self, error: float, rows: float) -> float | None:
        """From `Score.error` on the fitted rows."""
        return None

    def odds_ratios(self, coefficients: Floats) -> Floats | None:
        """What one more unit of each term multiplies the odds by."""
        return None

    def robust_weights(self, h: Floats, y: Floats, scale: Floats | float) -> Floats | None:
        """The share of its full weight that each row keeps."""
        return None


@dataclass(frozen=True)
class SquaredError(Loss):
    name = "squared"
    title = "squared error"
    formula = "(1/2m)·Σ {w}(h − y)²"
    score_names: ClassVar[Mapping[str, str]] = {"rmse": "RMSE", "r2": "R²"}

    def value(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        return (h - y) ** 2 / 2

    def slope(self, h: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
        return h - y

    def derivatives(
        self, h: Floats, y: Floats, scale: Floats | float = 1.0, caution: Floats | float = 1.0
    ) -> tuple[Floats, Floats]:
        return h - y, np.ones(h.shape)

    def log_likelihood(self, error: float, rows: float) -> float | None:
        return -rows / 2 * (math.log(2 * math.pi * error) + 1) if error else None
