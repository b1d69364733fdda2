"""Where an axis's ticks go, and how they are written."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from ridgelab.engine.tables.table import SECONDS_A_DAY, Column, Kind, clock_text
from ridgelab.engine.views.ranges import Span
from ridgelab.engine.wording import clipped, short

Ticks: TypeAlias = list[tuple[float, str]]

_CLOCK_STEPS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_DATE_STEPS = {
    "s": (1, 5, 15, 30),
    "m": (1, 5, 15, 30),
    "h": (1, 3, 6, 12),
    "D": (1, 2, 7, 14),
    "M": (1, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 500, 1000, 10_000),
}


def axis_ticks(span: Span, most: int, column: Column | None = None, log: bool = False) -> Ticks:
    """At most about `most`, written as the column's cells are."""
    most = max(most, 2)
    if log:
        return log_ticks(span, most)
    if column and column.kind is Kind.TEXT:
        return _level_ticks(span, most, column.levels)
    if column and column.kind is Kind.DATE:
        return date_ticks(span, max(most * 3 // 4, 2))
    if column and column.clock and max(map(abs, span)) < 1e11:
        return _clock_ticks(span, max(most * 3 // 4, 2))
    return even_ticks(span, most)


def even_ticks(span: Span, most: int) -> Ticks:
    step = _round_step(0.8 * (span[1] / most - span[0] / most))
    values = _multiples(span, step)
    return list(zip(values, tick_labels(values, step), strict=True))


def _round_step(least: float) -> float:
    least = max(least, 1e-305)
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= least)


def _multiples(span: Span, step: float) -> list[float]:
    return [n * step for n in range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)]


def _level_ticks(span: Span, most: int, levels: Sequence[str]) -> Ticks:
    seen = range(max(math.ceil(span[0]), 0), min(math.floor(span[1]) + 1, len(levels)))
    longest = min(max((len(levels[at]) for at in seen[:200]), default=1), 14)
    stride = math.ceil(len(seen) * (longest + 1) / (10 * most)) or 1
    return [(at, clipped(levels[at], 14)) for at in seen[::stride]]


def _clock_ticks(span: Span, most: int) -> Ticks:
    least = (span[1] - span[0]) / most
    if least < 0.5:
        step = _round_step(least)
    else:
        days = SECONDS_A_DAY * _round_step(max(least / SECONDS_A_DAY, 1))
        step = next((step for step in _CLOCK_STEPS if step >= least), days)
    return [(seconds, clock_text(seconds)) for seconds in _multiples(span, step)]


def log_ticks(span: Span, most: int) -> Ticks:
    """Round values on an axis that holds logarithms, as those logarithms and their text."""
    low, high = (min(max(end, -307.0), 307.0) for end in span)
    if high - low < 0.8:
        even = even_ticks((10**low, 10**high), most)
        return [(math.log10(value), text) for value, text in even if value > 0]
    stride = math.ceil((high - low) / most)
    leading = (1, 2, 5) if 3 * (high - low) <= most else (1, 3) if high - low < 2 else (1,)
    powers = range(math.floor(low / stride) * stride, math.floor(high) + 1, stride)
    values = [digit * 10.0**power for power in powers for digit in leading]
    return [(math.log10(v), short(v)) for v in values if v and low <= math.log10(v) <= high]


def tick_labels(values: Sequence[float], step: float | None) -> list[str]:
    largest = max(map(abs, values), default=0.0)
    if not largest or not step:
        return [short(value) for value in values]
    digits = min(max(math.ceil(math.log10(largest / step)) + 2, 3), 16)
    labels = [short(value if abs(value) > step * 1e-6 else 0.0, digits) for value in values]
    labels = [label.replace("-", "−") for label in labels]
    # Years read better without a thousands mark.
    return [label.replace(",", "") for label in labels] if largest < 1e4 else labels


def date_ticks(span: Span, most: int) -> Ticks:
    """At most about `most` round dates, as days since 1970 and their text."""
    ends = (np.clip(span, -1e7, 1e7) * SECONDS_A_DAY).astype(np.int64).astype("datetime64[s]")
    for unit, steps in _DATE_STEPS.items():
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        for step in steps:
            if last - first <= step * most:
                start = first - (first + 1970 if unit == "Y" else first) % step
                moments = np.arange(start, last + 1, step).astype(f"datetime64[{unit}]")
                days = moments.astype("datetime64[s]").astype(np.int64) / SECONDS_A_DAY
                minutes = ":00" if unit == "h" else ""
                texts = [str(moment).replace("T", " ") + minutes for moment in moments]
                return list(zip(days.tolist(), texts, strict=True))
    return []
