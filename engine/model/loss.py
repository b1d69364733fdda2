"""The first half of J: what it costs to predict h where the truth is y."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.expression import Expression


@dataclass(frozen=True)
class Loss(ABC):
    name: ClassVar[str]
    """As `--loss` takes it."""
    title: ClassVar[str]
    formula: ClassVar[str]
    """The fit's part of J, with {w} where a row's weight would stand."""
    score_names: ClassVar[Mapping[str, str]]
    """The keys of `Score.figures` that are worth showing, the chief one first, and their titles."""

    @abstractmethod
    def value(self, h: Floats, y: Floats) -> Floats:
        """For each row."""

    def inverse_link(self, h: Floats) -> Floats:
        """The prediction that h stands for. It rises with h."""
        return h

    def inverse_link_of(self, h: Expression) -> Expression:
        """`inverse_link` as an expression, for equations."""
        return h

    def shown_error(self, errors: Floats) -> Floats:
        """`Score.error` as the chief of the `score_names`."""
        return errors**0.5


@dataclass(frozen=True)
class SquaredError(Loss):
    name = "squared"
    title = "squared error"
    formula = "(1/2m)·Σ {w}(h − y)²"
    score_names: ClassVar[Mapping[str, str]] = {"rmse": "RMSE", "r2": "R²"}

    def value(self, h: Floats, y: Floats) -> Floats:
        return (h - y) ** 2 / 2
