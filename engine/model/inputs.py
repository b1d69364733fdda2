"""What the fitted rows say about each of a model's inputs, and their values as text."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.features.date_parts import days_of
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.wording import exact


@dataclass(frozen=True)
class Input:
    column: Column
    """With no values."""
    low: float
    high: float
    levels: tuple[float, ...]
    """For a category, the values that the fit saw."""

    @classmethod
    def of(cls, column: Column, seen: Floats, is_category: bool) -> "Input":
        if np.isnan(seen.min()):  # Only a filled input has gaps on the fitted rows.
            seen = seen[~np.isnan(seen)]
        levels = tuple(np.unique(seen).tolist()) if is_category else ()
        return cls(column, float(seen.min()), float(seen.max()), levels)

    @property
    def name(self) -> str:
        return self.column.name

    def outside(self, value: float) -> bool:
        return not self.low <= value <= self.high

    def text(self, value: float) -> str:
        """With enough digits to place it within the fitted range, and no group separators."""
        if self.levels or self.column.kind is not Kind.NUMBER:
            return self.column.describe(value)
        return precisely(value, self.high / 2 - self.low / 2)

    @property
    def range_text(self) -> str:
        return f"{self.text(self.low)} to {self.text(self.high)}"

    def read(self, text: str, read_number: Callable[[str], float | None]) -> float:
        """The value that typed text stands for."""
        text, kind = text.strip(), self.column.kind
        by_text = {self.text(level): level for level in self.levels}
        if text in by_text:
            return by_text[text]
        if self.levels:
            hint = suggestion(text, by_text)
            raise InputError(f"The fit never saw “{text}” in {self.name}. {hint}")
        value = _read_date(text) if kind is Kind.DATE else read_number(text)
        if value is None or not math.isfinite(value):
            wanted = "a date such as 2024-03-31" if kind is Kind.DATE else "a number"
            raise InputError(f"{self.name} must be {wanted}, not “{text}”.")
        return value


def precisely(value: float, spread: float) -> str:
    """`value` to six digits, and more where it is large beside the `spread` of its kind."""
    extra = math.log10(min(abs(value) / spread, 1e9)) if 0 < spread < abs(value) else 0
    return exact(float(f"{value:.{6 + int(extra)}g}"))


def _read_date(text: str) -> float | None:
    try:
        return days_of(text)
    except ValueError:
        return None
