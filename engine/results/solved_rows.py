"""Solves for an input at every reading in a table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.conclusions.calibration import Calibration
from ridgelab.engine.document.configuring import read_new_rows
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.features.expression import columns_of, evaluate
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.new_rows import match_rows
from ridgelab.engine.tables.frames import unique_names
from ridgelab.engine.tables.matching import values_like
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted

MOST_SETTINGS = 1_000
"""Of the other inputs. Each costs a search along the curve of its own."""


@dataclass(frozen=True, eq=False)
class SolvedRows:
    """NaN where there is no answer. An open end is infinite."""

    table: Table
    unknown: Input
    values: Floats
    low: Floats
    high: Floats
    flags: tuple[tuple[str, Mask], ...]

    @property
    def notes(self) -> list[str]:
        return [f"In {counted(int(rows.sum()), 'reading')}, {flag}." for flag, rows in self.flags]

    def flags_by_row(self) -> list[list[str]]:
        by_row: list[list[str]] = [[] for _ in self.values]
        for flag, rows in self.flags:
            for row in np.flatnonzero(rows):
                by_row[row].append(flag)
        return by_row

    @property
    def columns(self) -> list[Column]:
        """The table's own, then the answers, for a CSV file."""
        name, given = self.unknown.name, self.table.columns
        answers = [
            replace(self.unknown.column, values=np.where(np.isinf(values), np.nan, values))
            for values in (self.values, self.low, self.high)
        ]
        answers.append(Column.of("flags", [*map("; ".join, self.flags_by_row())]))
        titles = [*self.table.by_name, name, f"{name}_low", f"{name}_high", "flags"]
        named = zip([*given, *answers], unique_names(titles), strict=True)
        return [replace(column, name=title) for column, title in named]


def solve_rows(
    fit: Fit,
    unknown: Input,
    source: object,
    held: Mapping[str, float],
    task: Task,
    readings: int = 1,
) -> SolvedRows:
    """Each row is the mean of so many `readings`. `held` serves for the inputs that it lacks."""
    schema = fit.model.schema
    table = read_new_rows(source, schema.table, (*schema.inputs, *columns_of(schema.target)), task)
    goals = _goals(fit, table)
    own = tuple(g for g in schema.ranges if g.name != unknown.name and table.find(g.name))
    rows = match_rows(replace(schema, ranges=own), table)
    usable = np.flatnonzero(np.isfinite(goals) & ~rows.unusable)
    inputs = np.array([rows.inputs[given.name][usable] for given in own]).reshape(
        len(own), len(usable)
    )
    settings, which = np.unique(inputs.T, axis=0, return_inverse=True)
    if len(settings) > MOST_SETTINGS:
        raise InputError(
            f"{table.name} gives the other inputs {len(settings):,} different values; the limit is "
            f"{MOST_SETTINGS:,}. Round them, or solve for part of the file at a time."
        )
    seen = fit.design.table.by_name[unknown.name].values[fit.design.partition.fitted]
    values, low, high = np.full((3, table.row_count), np.nan)
    counts, split = np.full(table.row_count, -1), np.zeros(table.row_count, dtype=bool)
    for number, setting in enumerate(settings.tolist()):
        others = {**held, **{given.name: value for given, value in zip(own, setting, strict=True)}}
        these = usable[which.ravel() == number]
        calibration = Calibration(fit.model, unknown.name, seen, others, task, readings)
        found = calibration.of_readings(goals[these])
        values[these], low[these], high[these] = found.values, found.low, found.high
        counts[these], split[these] = found.solutions, found.split
    flags = (
        ("the reading is missing", ~np.isfinite(goals)),
        *rows.flags,
        (f"no {unknown.name} gives the reading", counts == 0),
        (f"another {unknown.name} gives the reading too", counts > 1),
        (
            f"{unknown.name} is outside the fitted range",
            (values < unknown.low) | (values > unknown.high),
        ),
        ("the interval is open", np.isinf(low) | np.isinf(high)),
        ("the interval is split", split),
    )
    raised = tuple((flag, where) for flag, where in flags if where.any())
    return SolvedRows(table, unknown, values, low, high, raised)


def _goals(fit: Fit, table: Table) -> Floats:
    """The readings as the target is modelled. A table's only column needs no name."""
    design, inputs = fit.design, {}
    if design.loss.classes:
        raise InputError("A yes-or-no target has no readings. Give a probability to --solve.")
    for name in columns_of(design.target):
        known, given = design.table.by_name[name], table.find(name)
        only = table.columns[0] if len(table.columns) == 1 else None
        if given is None and only and only.kind is Kind.NUMBER and not design.table.find(only.name):
            given = only
        if given is None:
            hint = suggestion(name, table.by_name)
            raise InputError(f"{table.name} has no column “{name}” of readings. {hint}")
        fitted_range = float(np.nanmin(known.values)), float(np.nanmax(known.values))
        inputs[name] = values_like(given, known, fitted_range)
    return evaluate(design.target, inputs, table.row_count)
