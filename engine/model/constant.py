"""A `?constant` as a model reports it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ConstantEstimate:
    name: str
    """Without the ?."""
    value: float
    standard_error: float | None = None
    held: bool = False
    determined: bool = True
    """False where quite other values fit the rows as well. Its digits then mean nothing."""
