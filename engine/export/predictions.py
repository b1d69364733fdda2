"""A prediction for every row of a table, with its intervals and what is wrong with it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ridgelab.engine.analysis import Fit
from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.model.original_units import OriginalUnits, original_units
from ridgelab.engine.model.prediction import match_rows, predict_rows
from ridgelab.engine.model.uncertainty import Uncertainty
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted


@dataclass(frozen=True, eq=False)
class Estimates:
    """NaN where there is none."""

    values: Floats
    intervals: dict[str, tuple[Floats, Floats]]
    """The ends of the 95% `prediction` and `confidence` intervals, if the fit has any."""

    def undone(self, units: OriginalUnits) -> "Estimates":
        with np.errstate(all="ignore"):
            intervals = {name: units.interval(*ends) for name, ends in self.intervals.items()}
        return Estimates(units.values(self.values), intervals)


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


def predict_table(fit: Fit, table: Table, task: Task, intervals: bool = True) -> Predictions:
    task.report("Predicting")
    rows = match_rows(fit.design, table)
    values = predict_rows(fit.design, fit.run.point.curve, rows, task)
    ends = {}
    if intervals and (uncertainty := Uncertainty.of(fit)):
        with np.errstate(all="ignore"):
            narrow, wide = uncertainty.half_widths_at(rows.inputs, rows.count, task)
            for name, reach in (("prediction", wide), ("confidence", narrow)):
                ends[name] = (values - reach, values + reach)
    flags = rows.flags
    if (undefined := np.isnan(values) & ~rows.unusable).any():
        flags += (("a term is undefined", undefined),)
    return Predictions(
        table, Estimates(values, ends), original_units(fit.design), flags, fit.design.inputs
    )


def rows_without_target(design: Design) -> Indices:
    """The fitted table's rows that have every input but no target."""
    columns, lacking = design.table.by_name, np.zeros(design.table.row_count, dtype=bool)
    if not design.usable.left_out:
        return np.empty(0, np.intp)
    for name in columns_of(design.target):
        lacking |= np.isnan(columns[name].values)
    rows = np.flatnonzero(lacking)
    for name in design.inputs:
        rows = rows[np.isfinite(columns[name].values[rows])]
    return rows


def predict_file(fit: Fit, path: Path, task: Task, intervals: bool = True) -> Predictions:
    from ridgelab.engine.importing.reader import read_like  # pandas is slow to import.

    table = read_like(path, fit.design.table, fit.design.inputs, task)
    return predict_table(fit, table, task, intervals)
