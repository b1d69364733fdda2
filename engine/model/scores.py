"""How well a model does on some rows."""

import math
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Score:
    rows: int
    mse: float
    r2: float | None
    """None where the target does not vary."""

    @classmethod
    def of(cls, rows: int, mse: float, variance: float) -> "Score":
        return Score(rows, mse, 1 - mse / variance if variance else None)

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @property
    def error(self) -> float:
        """The figure that validation lowers."""
        return self.mse

    @property
    def figures(self) -> dict[str, float | None]:
        """By their names in the JSON record. `Loss.score_names` has the names for people."""
        return asdict(self) | {"rmse": self.rmse}
