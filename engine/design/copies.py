"""Finds rows that are copies of one another. A copy held out from its twin is not a new row."""

import math
import weakref
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ridgelab.engine.arrays import Indices, Selector
from ridgelab.engine.design.column_roles import counts_rows, is_named_as_id
from ridgelab.engine.tables.table import Column, Kind, Table

Fingerprints = NDArray[np.uint64]

_ALL_CHECKED_UP_TO = 100_000
_SAMPLE_PER_ROOT = 25
"""A sample of this many times √rows holds some 300 twins if every row has one."""
_FEWEST_DISTINCT = 5
_CHANCE_BY_NATURE = 0.05
_TIMES_CHANCE = 5.0
_ROWS_GLANCED_AT = 1_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_known: "weakref.WeakKeyDictionary[Table, dict[tuple[str, ...], Indices | None]]" = (
    weakref.WeakKeyDictionary()
)


def first_copies(table: Table, target: Sequence[str]) -> Indices | None:
    """For each row, the first that equals it in every column but ids and timestamps.

    None if there are no copies, or if rows repeat by nature, as pairs of few levels must.
    """
    known, key = _known.setdefault(table, {}), tuple(target)
    if key not in known:
        known[key] = _first_copies(table, [table.by_name[name] for name in target])
    return known[key]


def fingerprints(columns: Sequence[Column], rows: Selector = slice(None)) -> Fingerprints:
    """A 64-bit hash of each row."""
    hashes = np.zeros(len(columns[0].values[rows]), np.uint64)
    for column in columns:
        values = column.values[rows]
        hashes ^= np.where(np.isnan(values), np.nan, values + 0.0).view(np.uint64)
        for _ in range(2):
            hashes ^= hashes >> np.uint64(32)
            hashes *= _MIXER
    return hashes


def _first_copies(table: Table, target: list[Column]) -> Indices | None:
    rows = _screened_rows(table.row_count)
    if not _has_ties(target[0].values[rows]):
        return None
    others = [column for column in table.columns if column not in target]
    inputs = [column for column in others if not _is_id(column)]
    # A row that is exported twice often gets a new timestamp or a new number.
    unstamped = [column for column in inputs if not _is_stamp(column)]
    trials = [(inputs, 0.0)]
    if len(unstamped) < len(inputs):
        trials.append((unstamped, _TIMES_CHANCE))
    for columns, times_chance in trials:
        if columns and _has_ties(fingerprints([*target, *columns], rows)):
            firsts = _firsts_among(columns, target, rows, times_chance)
            if firsts is None or isinstance(rows, slice):
                return firsts
            return _firsts_among(columns, target, slice(None), times_chance)
    return None


def _screened_rows(count: int) -> Selector:
    """Copies too rare to meet in this sample are too rare to sway a score."""
    if count <= _ALL_CHECKED_UP_TO:
        return slice(None)
    stride = math.isqrt(count) // _SAMPLE_PER_ROOT
    starts = np.arange(0, count - stride, stride)
    return starts + np.random.default_rng(0).integers(stride, size=len(starts))


def _has_ties(values: np.ndarray) -> bool:
    ordered = np.sort(values)
    return bool((ordered[1:] == ordered[:-1]).any())


def _is_id(column: Column) -> bool:
    """A copy that was given an id of its own is still a copy."""
    first = np.arange(min(len(column.values), _ROWS_GLANCED_AT))
    if column.kind is Kind.TEXT:
        return len(column.levels) == len(column.values)
    return _is_stamp(column) and (is_named_as_id(column, first) or counts_rows(column, first))


def _is_stamp(column: Column) -> bool:
    """Whether it gives each row a time or a whole number of its own."""
    first = column.values[:_ROWS_GLANCED_AT]
    counted = column.kind is Kind.DATE or column.clock or (first == np.round(first)).all()
    return bool(counted) and not _has_ties(first)


def _firsts_among(
    inputs: list[Column], target: list[Column], rows: Selector, times_chance: float
) -> Indices | None:
    """None unless twins are unlikely by chance, and this many times commoner than it explains."""
    of_inputs, of_target = fingerprints(inputs, rows), fingerprints(target, rows)
    whole, count = of_inputs * _MIXER + of_target, len(of_target)
    _, firsts, groups = np.unique(whole, return_index=True, return_inverse=True)
    strangers = count * (count - 1) - _pairs_alike(of_inputs)
    if len(firsts) < _FEWEST_DISTINCT or not strangers:
        return None
    # A twin by chance is a row with the same inputs that happens on the same target.
    same_inputs = _pairs_alike(of_inputs[firsts]) / len(firsts)
    chance = same_inputs * (_pairs_alike(of_target) - _pairs_alike(whole)) / strangers
    lookup = not same_inputs and all(column.kind is Kind.TEXT for column in inputs)
    if lookup or chance >= _CHANCE_BY_NATURE:
        return None
    return firsts[groups] if count - len(firsts) >= times_chance * (1 + chance * count) else None


def _pairs_alike(hashes: Fingerprints) -> int:
    """The number of ordered pairs of rows that have the same value."""
    _, counts = np.unique(hashes, return_counts=True)
    return int(counts @ (counts - 1))
