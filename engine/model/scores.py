"""How well a model does on some rows."""

import math
from dataclasses import asdict, dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats


@dataclass(frozen=True)
class Score:
    rows: int
    mse: float
    r2: float | None
    """None where the target does not vary."""

    @classmethod
    def of(cls, rows: int, mse: float, variance: float) -> "Score":
        return Score(rows, mse, 1 - mse / variance if variance else None)

    @classmethod
    def of_rows(cls, predicted: Floats, y: Floats, weights: Floats | None) -> "Score":
        mse = np.average(np.square(predicted - y), weights=weights)
        variance = np.average(np.square(y - np.average(y, weights=weights)), weights=weights)
        return Score.of(len(y), float(mse), float(variance) if y.min() < y.max() else 0.0)

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @property
    def error(self) -> float:
        """The figure that validation lowers."""
        return self.mse

    def restated(self, rows: int, error: float) -> "Score":
        """A sample's score, for all the rows, whose error is known."""
        return replace(self, rows=rows, mse=error)

    @property
    def figures(self) -> dict[str, float | None]:
        """By their names in the JSON record. `Loss.score_names` has the names for people."""
        return asdict(self) | {"rmse": self.rmse}


@dataclass(frozen=True)
class RobustScore(Score):
    mae: float
    """The mean absolute error. A far row adds about the same to it for every model."""

    @property
    def error(self) -> float:
        return self.mae

    def restated(self, rows: int, error: float) -> Score:
        return replace(self, rows=rows, mae=error)


@dataclass(frozen=True)
class ClassScore(Score):
    """`mse` is that of the probabilities: the Brier score."""

    log_loss: float
    accuracy: float
    auc: float | None
    """None where the rows are all of one class."""

    @property
    def error(self) -> float:
        return self.log_loss

    def restated(self, rows: int, error: float) -> Score:
        return replace(self, rows=rows, log_loss=error)
