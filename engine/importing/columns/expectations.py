"""What is known about a column from outside its file: the options, or the fitted table."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Column, Kind, Table, match_name


class Precedent(NamedTuple):
    """The table that a model was fitted to, and the columns that the model needs."""

    table: Table
    inputs: Collection[str]

    @property
    def options(self) -> ReadOptions:
        origin = self.table.origin
        return origin.options if isinstance(origin, Source) else ReadOptions()


@dataclass(frozen=True)
class Expectation:
    chosen: str = ""
    """One of `COLUMN_TYPES`."""
    like: Column | None = None
    """The fitted column of the same name."""
    setting: str = ""
    """What that turned out to have."""
    carried: bool = False
    """Whether it is only copied to the output, beside the predictions."""

    @property
    def kind(self) -> Kind | None:
        return self.like.kind if self.like else None


def expectations(
    names: list[str], options: ReadOptions, fitted: Precedent | None
) -> list[Expectation]:
    if fitted is None:
        chosen = {}
        for typed, kind in options.types:
            if not (name := match_name(typed, names)):
                raise InputError(f"--type names no column “{typed}”. {suggestion(typed, names)}")
            chosen[name] = kind
        return [Expectation(chosen.get(name, "")) for name in names]
    table, found = fitted.table, dict(fitted.options.found)
    dated = {table.find(name) for name, kind in fitted.options.types if kind == Kind.DATE}
    return [
        Expectation(
            "date" if like in dated else "",
            like,
            found.get(like.name, ""),
            carried=like.name not in fitted.inputs,
        )
        if like
        else Expectation(carried=True)
        for like in map(table.find, names)
    ]
