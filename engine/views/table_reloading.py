"""Puts a table that has been read again under the model that was fitted to it."""

from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.experiment import Experiment
from engine.features.expression import columns_of
from engine.fitting.design import build_design
from engine.selection.first_model import first_model, plausible_target
from engine.tables.doubts import answers_to
from engine.tables.table import Table
from engine.task import Task


def with_table(experiment: Experiment, table: Table) -> Experiment:
    """Rows stay excluded as long as they are the same rows."""
    old = experiment.table
    if old.excluded is not None and table.row_count >= old.row_count:
        places = np.flatnonzero(old.excluded)
        shared = [c for c in old.columns if c.name in table.by_name and not c.levels]
        if shared and all(
            np.array_equal(c.values[places], table.by_name[c.name].values[places], equal_nan=True)
            for c in shared
        ):
            table = replace(
                table, excluded=np.pad(old.excluded, (0, table.row_count - old.row_count))
            )
    return replace(experiment, table=table)


def with_settled_columns(experiment: Experiment, table: Table) -> Experiment:
    """Only the columns that were in doubt change, so that edits to the others are kept."""
    old = experiment.table
    if not old.edited:
        return with_table(experiment, table)
    if old.row_count != table.row_count:
        raise InputError("Rows were added or removed since the table was read. Reload it first.")
    columns = tuple(table.by_name.get(c.name, c) if c.doubt else c for c in old.columns)
    return replace(experiment, table=replace(old, columns=columns, origin=table.origin))


def with_table_or_new_model(experiment: Experiment, table: Table, task: Task) -> Experiment:
    """Other import options can give other columns, to which the model may not apply."""
    kept = with_table(experiment, table)
    try:
        build_design(kept.specification, task)
    except InputError as error:
        if not answers_to(str(error)):
            return fresh_model(table, task)
    return kept


def fresh_model(table: Table, task: Task, target: str | None = None) -> Experiment:
    return first_model(Experiment(table, target or plausible_target(table)), task)


def first_doubt(table: Table, target: str | None, task: Task) -> str:
    """About a column that the first model would use, were it not in doubt."""
    if not any(column.doubt for column in table.columns):
        return ""
    trusting = replace(table, columns=tuple(replace(c, doubt="") for c in table.columns))
    design = build_design(fresh_model(trusting, task, target).specification, task)
    names = [*columns_of(design.target), *design.inputs]
    return next(filter(None, (table.by_name[name].doubt for name in names)), "")
