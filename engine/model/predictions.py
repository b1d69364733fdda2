"""A prediction for every row of a table, with its intervals and what is wrong with it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ridgelab.engine.arrays import Indices, Mask
from ridgelab.engine.model.model import Estimates, Model
from ridgelab.engine.model.new_rows import match_rows
from ridgelab.engine.model.original_units import OriginalUnits
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted

UNDETERMINED = "the fitted rows hold no such combination, so they cannot determine the prediction"


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    modelled: Estimates
    units: OriginalUnits | None
    flags: tuple[tuple[str, Mask], ...]
    inputs: tuple[str, ...]

    @property
    def notes(self) -> list[str]:
        read = [note for name in self.inputs for note in self.table.column(name).notes]
        return [f"In {self.table.name}: {note}" for note in (*self.table.notes, *read)] + [
            f"In {counted(int(rows.sum()), 'row')} to predict, {reason}."
            for reason, rows in self.flags
        ]

    def flags_by_row(self) -> tuple[list[list[str]], Indices]:
        """Each combination of flags that occurs, and which of them each row has."""
        combinations: list[list[str]] = [[]]
        which = np.zeros(self.table.row_count, np.intp)
        for reason, rows in self.flags:
            before, place = np.unique(which[rows], return_inverse=True)
            which[rows] = len(combinations) + place
            combinations += [[*combinations[index], reason] for index in before.tolist()]
        return combinations, which


def predict_table(model: Model, table: Table, task: Task, intervals: bool = True) -> Predictions:
    task.report("Predicting")
    schema, rows = model.schema, match_rows(model.schema, table)
    if not intervals:
        model = replace(model, uncertainty=None)
    estimates = model.estimate(rows.inputs, rows.count, task, rows.weights)
    late = {
        "a term is undefined": np.isnan(estimates.values) & ~rows.unusable,
        UNDETERMINED: estimates.undetermined & ~rows.unusable,
    }
    estimates.values[rows.unusable] = np.nan
    for low, high in estimates.intervals.values():
        low[rows.unusable] = high[rows.unusable] = np.nan
    flags = (*rows.flags, *((reason, where) for reason, where in late.items() if where.any()))
    return Predictions(table, estimates, schema.original_units, flags, schema.inputs)


def predict_file(model: Model, path: Path, task: Task, intervals: bool = True) -> Predictions:
    from ridgelab.engine.importing.reader import read_like  # pandas is slow to import.

    table = read_like(path, model.schema.table, model.schema.inputs, task)
    return predict_table(model, table, task, intervals)
