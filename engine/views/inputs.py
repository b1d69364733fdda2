"""What the fitted rows say about each of a model's inputs."""

import weakref
from dataclasses import dataclass

import numpy as np

from engine.fitting.design import Design
from engine.tables.table import Column
from engine.task import Task


@dataclass(frozen=True)
class Input:
    column: Column
    low: float
    high: float
    levels: tuple[float, ...]
    """For a category, the values that the fit saw."""

    @property
    def name(self) -> str:
        return self.column.name


_known: "weakref.WeakKeyDictionary[Design, tuple[Input, ...]]" = weakref.WeakKeyDictionary()


def inputs_of(design: Design, task: Task) -> tuple[Input, ...]:
    """Reads the rows once for each design, so a change of λ costs nothing here."""
    if design not in _known:
        found, categories = [], set(design.categories)
        for name in design.inputs:
            task.check()
            column = design.table.by_name[name]
            seen = column.values[design.partition.fitted]
            levels = tuple(np.unique(seen).tolist()) if name in categories else ()
            found.append(Input(column, float(seen.min()), float(seen.max()), levels))
        _known[design] = tuple(found)
    return _known[design]
