"""How the window shows a fitted constant, and how far a drag moves it."""

import math

from ridgelab.engine.model.constant import ConstantEstimate
from ridgelab.engine.wording import short

_ERRORS_IN_REACH = 100
_SHARE_IN_REACH = 0.8


def shown_value(estimate: ConstantEstimate) -> float | None:
    """Rounded to the second digit of its error. None if the data cannot determine it."""
    error = estimate.standard_error
    if estimate.held:
        return estimate.value
    if not estimate.determined:
        return None
    return _rounded(estimate.value, error or abs(estimate.value) / 1e4)


def error_text(estimate: ConstantEstimate) -> str:
    if estimate.held:
        return "held"
    if not estimate.determined:
        return "undetermined"
    return "" if estimate.standard_error is None else f"± {short(estimate.standard_error, 2)}"


def reach_of(estimate: ConstantEstimate) -> float:
    """Most of its size, or less for one such as a peak's place, which the data pin down."""
    size, error = _SHARE_IN_REACH * abs(estimate.value), estimate.standard_error or 0.0
    if not 0 < error < math.inf:
        return size or 1.0
    return max(min(size, _ERRORS_IN_REACH * error), 5 * error, size / 100)


def dragged_value(centre: float, reach: float, share: float) -> float:
    """`share` is from −1 to 1."""
    return _rounded(centre + share * reach, reach / 100)


def _rounded(value: float, step: float) -> float:
    """To the second digit of `step`."""
    return round(value, 1 - math.floor(math.log10(step))) if 0 < step < math.inf else value
