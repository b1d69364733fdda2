"""Finds inputs that carry much the same information, so that either could do the other's job."""

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.design.design import Design

_SHARED = 0.7
"""Of one input's variance, that the other explains."""
_FEWEST_ROWS = 8
_MOST_FOR_SEVERAL = 400


def stand_in_groups(design: Design, rows: Indices) -> list[tuple[str, ...]]:
    """Every input, in groups. Most groups hold just one."""
    names, categories = design.inputs, set(design.categories)
    if len(names) < 2 or len(rows) < _FEWEST_ROWS:
        return [(name,) for name in names]
    inputs = design.table.inputs(names, rows)
    blocks = [_unit_columns(inputs[name], name in categories) for name in names]
    starts = np.cumsum([0, *(block.shape[1] for block in blocks[:-1])])
    columns = np.hstack(blocks)
    correlations = columns.T @ columns
    # Summed over a category's levels, these are the squared canonical correlations.
    squares = np.add.reduceat(np.add.reduceat(correlations**2, starts), starts, axis=1)
    ranks = np.maximum(squares.diagonal(), 1.0)
    by_chance = np.outer(ranks, ranks) / (len(rows) - 1)
    linked = squares - by_chance > _SHARED * np.minimum.outer(ranks, ranks)
    numbers = np.flatnonzero([name not in categories for name in names])
    if 2 < len(numbers) <= min(len(rows) / 3, _MOST_FOR_SEVERAL):
        own = starts[numbers]
        linked[np.ix_(numbers, numbers)] |= _linked_through_sums(correlations[np.ix_(own, own)])
    return [tuple(names[at] for at in group) for group in _connected(linked)]


def _unit_columns(values: Floats, is_category: bool) -> Floats:
    if is_category:
        levels = (values[:, None] == np.unique(values)).astype(float)
        counts = levels.sum(axis=0)
        columns: Floats = (levels - counts / len(values)) / np.sqrt(np.maximum(counts, 1))
        return columns
    known = values[np.isfinite(values)] / 2
    centred = np.nan_to_num(values / 2 - known.mean()) if len(known) else np.zeros(len(values))
    centred /= np.abs(centred).max() or 1.0
    return (centred / (np.linalg.norm(centred) or 1.0))[:, None]


def _linked_through_sums(correlations: Floats) -> Mask:
    """A total and its parts stand in for each other, though no two of them need be alike."""
    precision = np.linalg.inv(correlations + 1e-6 * np.eye(len(correlations)))
    inflation = precision.diagonal()
    redundant = (inflation > 10) & (correlations.diagonal() > 0)
    partial = precision**2 / np.outer(inflation, inflation)
    linked: Mask = np.outer(redundant, redundant) & (partial > 0.5)
    return linked


def _connected(linked: Mask) -> list[list[int]]:
    groups, waiting = [], np.ones(len(linked), dtype=bool)
    for first in range(len(linked)):
        if waiting[first]:
            group, waiting[first] = [first], False
            for member in group:
                found = np.flatnonzero(linked[member] & waiting)
                waiting[found] = False
                group += found.tolist()
            groups.append(sorted(group))
    return groups
