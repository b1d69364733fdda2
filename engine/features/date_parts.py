"""The parts of a date, which is a number of days since 1970-01-01."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import numpy as np

from ridgelab.engine.tables.table import SECONDS_A_DAY

DAYS_A_YEAR = 365.2425
_FARTHEST_DAY = 1e9

WORDS = {
    "month": (
        *("January", "February", "March", "April", "May", "June"),
        *("July", "August", "September", "October", "November", "December"),
    ),
    "weekday": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
}
"""The parts that are categories, with the names of their values from 1."""


def _part(of_moment: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def part(days: Any) -> Any:
        known = np.abs(days) < _FARTHEST_DAY
        # As a share of a day, 10:00 can fall just short of ten hours.
        seconds = np.rint(np.where(known, days, 0.0) * SECONDS_A_DAY)
        return np.where(known, of_moment(seconds.astype("datetime64[s]")), np.nan)

    return part


def _whole(moments: Any, unit: str) -> Any:
    """Whole units since 1970 began."""
    return moments.astype(f"datetime64[{unit}]").astype(np.int64)


DATE_PARTS = {
    "year": _part(lambda moments: _whole(moments, "Y") + 1970),
    "month": _part(lambda moments: _whole(moments, "M") % 12 + 1),
    "weekday": _part(lambda moments: (_whole(moments, "D") + 3) % 7 + 1),  # It began on a Thursday.
    "hour": _part(lambda moments: _whole(moments, "h") % 24),
}


def word_for(part: str, value: float) -> str:
    """Such as Feb or Mon; empty for a part that has only numbers."""
    return WORDS[part][int(value) - 1][:3] if part in WORDS else ""


def days_of(text: str) -> float:
    """A date written as 2024-03-31, perhaps with a time. Raises ValueError for other text."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / SECONDS_A_DAY
