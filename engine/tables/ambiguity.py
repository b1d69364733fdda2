"""The question to ask when a column can be read two ways, and its answers."""

from dataclasses import dataclass, replace
from typing import Any

from ridgelab.engine.errors import InputError
from ridgelab.engine.tables.read_options import ReadOptions


@dataclass(frozen=True)
class Reading:
    """One way to read a cell, and the option that chooses it."""

    cell: str
    value: str
    option: str
    """The field of `ReadOptions` to set."""
    setting: str | int

    def applied_to(self, options: ReadOptions) -> ReadOptions:
        change: dict[str, Any] = {self.option: self.setting}
        return replace(options, **change)


class AmbiguousColumn(InputError):
    """A model needs a column that can be read more than one way. The message names the options."""

    def __init__(self, message: str, column: str = "", readings: tuple[Reading, ...] = ()) -> None:
        super().__init__(message)
        self.column, self.readings = column, readings

    @property
    def question(self) -> str:
        cell = self.readings[0].cell
        return f"“{self.column}” can be read more than one way. Its cell “{cell}” is:"
