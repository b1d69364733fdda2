"""A merged label reaches a text file as one cell over blank ones."""

from dataclasses import replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.wording import counted

_FEWEST_ROWS = 6


def with_labels_filled_down(column: Column, known_as_labels: bool) -> Column:
    """For a leading column. `known_as_labels` says that the fitted table's was filled down."""
    labelled = ~np.isnan(column.values)
    if labelled.all() or not labelled[0] or np.isinf(column.values).any():
        return column
    heads = np.flatnonzero(labelled)
    labels, sizes = column.values[heads], np.diff(heads, append=len(labelled))
    head_groups = _words_head_groups if column.kind is Kind.TEXT else _values_head_groups
    if not (known_as_labels or (len(heads) > 1 and head_groups(labels, sizes))):
        return column
    blanks = len(labelled) - len(heads)
    note = (
        f"“{column.name}” labels only the first row of each group, so "
        f"{counted(blanks, 'blank cell')} took the label above. "
        f"Set its type to {column.kind} to leave them blank."
    )
    values = np.repeat(labels, sizes)
    return replace(column, values=values, notes=(*column.notes, note), merged_cells=blanks)


def _words_head_groups(labels: Floats, sizes: Indices) -> bool:
    """Some groups may have one row, if most have more and no label comes twice."""
    if sizes.min() > 1:
        return bool(np.diff(labels).all())
    return len(np.unique(labels)) == len(labels) and bool(
        np.mean(sizes > 1) > 0.5 and sizes.mean() >= 2
    )


def _values_head_groups(labels: Floats, sizes: Indices) -> bool:
    """Years, doses or days, in order. But 1, blank, 3, blank is a count with gaps."""
    steps = np.diff(labels)
    in_order = (steps > 0).all() or (steps < 0).all()
    counts_rows = (np.abs(steps) == sizes[:-1]).all()
    return bool(in_order and not counts_rows and sizes.min() > 1 and sizes.sum() >= _FEWEST_ROWS)
