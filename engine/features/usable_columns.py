"""Decides which columns `all` stands for."""

import weakref

import numpy as np

from ridgelab.engine.limits import MAX_LEVELS
from ridgelab.engine.tables.table import Column

_FEW_LEVELS = 10
_known: "weakref.WeakKeyDictionary[Column, str]" = weakref.WeakKeyDictionary()


def why_unusable(column: Column) -> str:
    """Why a column cannot be an input as it stands; empty if it can."""
    if column not in _known:
        _known[column] = _reason(column)
    return _known[column]


def _reason(column: Column) -> str:
    if column.doubt:
        return "can be read in two ways"
    finite = np.isfinite(column.values)
    known = column.values if finite.all() else column.values[finite]
    if 2 * len(known) < len(finite) or not len(known):
        return "mostly missing"
    if known.min() == known.max():
        return "constant"
    levels = len(column.levels)
    if levels > min(MAX_LEVELS, max(len(known) / 2, _FEW_LEVELS)) or levels >= len(known):
        return "too many different values"
    return ""
