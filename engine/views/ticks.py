"""Where ticks go on date and logarithmic axes, and how tick values are written."""

import math
from collections.abc import Sequence

import numpy as np

from ridgelab.engine.tables.table import SECONDS_A_DAY
from ridgelab.engine.views.ranges import Span
from ridgelab.engine.wording import short

_DATE_STEPS = {
    "s": (1, 5, 15, 30),
    "m": (1, 5, 15, 30),
    "h": (1, 3, 6, 12),
    "D": (1, 2, 7, 14),
    "M": (1, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 500, 1000, 10_000),
}


def log_ticks(span: Span, most: int) -> list[tuple[float, str]]:
    """Round values on an axis that holds logarithms, as those logarithms and their text."""
    low, high = (min(max(end, -307.0), 307.0) for end in span)
    if math.floor(high) > math.ceil(low):
        stride = math.ceil((math.floor(high) - math.ceil(low) + 1) / max(most, 2))
        powers = range(math.ceil(low / stride) * stride, math.floor(high) + 1, stride)
        return [(power, short(10.0**power)) for power in powers]
    spaced = np.linspace(low, high, 2 * most + 1)[1::2]
    digits = min(max(math.ceil(-math.log10(max(high - low, 1e-15) / most)), 1), 15)
    values = sorted({float(f"{10**place:.{digits}g}") for place in spaced})
    return [(math.log10(value), short(value, digits + 2)) for value in values]


def tick_labels(values: Sequence[float], step: float | None) -> list[str]:
    largest = max(map(abs, values), default=0.0)
    if not largest or not step:
        return [short(value) for value in values]
    digits = min(max(math.ceil(math.log10(largest / step)) + 2, 3), 16)
    labels = [short(value if abs(value) > step * 1e-6 else 0.0, digits) for value in values]
    # Years read better without a thousands mark.
    return [label.replace(",", "") for label in labels] if largest < 1e4 else labels


def date_ticks(span: Span, most: int) -> list[tuple[float, str]]:
    """At most about `most` round dates, as days since 1970 and their text."""
    ends = (np.clip(span, -1e7, 1e7) * SECONDS_A_DAY).astype(np.int64).astype("datetime64[s]")
    for unit, steps in _DATE_STEPS.items():
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        for step in steps:
            if last - first <= step * most:
                start = first - (first + 1970 * (unit == "Y")) % step
                moments = np.arange(start, last + 1, step).astype(f"datetime64[{unit}]")
                days = moments.astype("datetime64[s]").astype(np.int64) / SECONDS_A_DAY
                texts = [str(m).replace("T", " ") + ":00" * (unit == "h") for m in moments]
                return list(zip(days.tolist(), texts, strict=True))
    return []
