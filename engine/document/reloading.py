"""Puts a table that has been read again under the model that was fitted to it."""

from dataclasses import replace

import numpy as np

from ridgelab.engine.design.construction import build_design
from ridgelab.engine.document.configuring import first_experiment
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.tables.ambiguity import AmbiguousColumn
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted


def with_table(experiment: Experiment, table: Table) -> Experiment:
    """An excluded row stays so if its numbers are unchanged, also where it has moved."""
    old = experiment.table
    names = [c.name for c in old.columns if c.name in table.by_name and not c.levels]
    if old.excluded is None or not names:
        return replace(experiment, table=table)
    places = np.flatnonzero(old.excluded)
    before, now = _fingerprints(old.part(places), names), _fingerprints(table, names)
    stayed = (places < len(now)) & (now.take(places, mode="clip") == before)
    excluded = np.zeros(table.row_count, bool)
    excluded[places[stayed]] = True
    moved = np.flatnonzero(np.isin(now, before[~stayed]))
    _, first, copies = np.unique(now[moved], return_index=True, return_counts=True)
    excluded[moved[first[copies == 1]]] = True
    kept = replace(table, excluded=excluded, edited=True) if excluded.any() else table
    return replace(experiment, table=kept)


def _fingerprints(table: Table, names: list[str]) -> np.ndarray:
    """One number for each row, equal for equal rows."""
    import pandas as pd  # Slow to import, but the reader has just done so.

    return pd.util.hash_pandas_object(pd.DataFrame(table.inputs(names)), index=False).to_numpy()


def with_reloaded_table(experiment: Experiment, table: Table, task: Task) -> Experiment:
    kept = with_table(experiment, table)
    if fault := _fault(kept, task):
        raise InputError(
            f"The changed file does not suit the model, so nothing was reloaded. {fault}"
        )
    return kept


def what_became_of_edits(old: Table, new: Table) -> str:
    if not old.edited:
        return ""
    before, now = (0 if t.excluded is None else int(t.excluded.sum()) for t in (old, new))
    excluded = (
        f"{now:,} of {counted(before, 'excluded row')} found and kept out. " if before else ""
    )
    return f"Read again. {excluded}Any points edited by hand are as in the file; Undo goes back."


def _fault(experiment: Experiment, task: Task) -> str:
    """Why the model cannot be fitted. A doubt is no fault: the user will be asked."""
    try:
        build_design(experiment.specification, task)
    except AmbiguousColumn:
        return ""
    except InputError as error:
        return str(error)
    return ""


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
    return first_experiment(table, task) if _fault(kept, task) else kept
