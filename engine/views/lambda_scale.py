"""The slider's axis: exactly 0 at the left end, then logarithmic."""

import math
from dataclasses import dataclass

POSITIONS = 1_000


@dataclass(frozen=True)
class LambdaScale:
    low: float = -3
    high: float = 3
    """Powers of ten."""

    def value(self, fraction: float) -> float:
        """λ at a share of the axis, rounded to digits that a person would type."""
        if fraction <= 0:
            return 0.0
        return float(f"{10 ** (self.low + min(fraction, 1) * (self.high - self.low)):.3g}")

    def fraction(self, lam: float) -> float:
        if lam <= 0:
            return 0.0
        along = (math.log10(lam) - self.low) / (self.high - self.low)
        return min(max(along, 1 / POSITIONS), 1.0)

    def ticks(self, most: int) -> list[float]:
        """0, and at most `most` powers of ten that stand clear of it."""
        stride = math.ceil((self.high - self.low) / max(most, 1))
        powers = range(math.ceil(self.low + stride * 0.7), math.floor(self.high) + 1)
        return [0.0, *(10.0**power for power in powers if power % stride == 0)]
