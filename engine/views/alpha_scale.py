"""The α slider's axis: logarithmic, and relative to the largest stable α."""

import math

POSITIONS = 100
LIMIT = 80
"""Where the stable limit sits."""
_POSITIONS_A_DECADE = 25


def alpha_at(position: int, limit: float) -> float:
    return float(f"{limit * 10 ** ((position - LIMIT) / _POSITIONS_A_DECADE):.3g}")


def position_of(alpha: float, limit: float) -> int:
    position = LIMIT + _POSITIONS_A_DECADE * (math.log10(alpha) - math.log10(limit))
    return min(max(round(position), 0), POSITIONS)
