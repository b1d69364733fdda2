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
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_known: "weakref.WeakKeyDictionary[Table, dict[tuple[str, ...], Indices | None]]" = (
    weakref.WeakKeyDictionary()
)


def first_copies(table: Table, target: Sequence[str]) -> Indices | None:
    """For each row, the first that equals it in every column but the ids.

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
    inputs = _inputs(table, target)
    if not inputs or not _has_ties(fingerprints([*target, *inputs], rows)):
        return None
    firsts = _firsts_among(inputs, target, rows)
    if firsts is None or isinstance(rows, slice):
        return firsts
    return _firsts_among(inputs, target, slice(None))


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


def _inputs(table: Table, target: list[Column]) -> list[Column]:
    """A copy that was given an id of its own is still a copy."""
    first = np.arange(min(table.row_count, 1_000))

    def labels_rows(column: Column) -> bool:
        unique = not _has_ties(column.values[first])
        if column.kind is Kind.TEXT:
            return unique and len(column.levels) == table.row_count
        return unique and (is_named_as_id(column, first) or counts_rows(column, first))

    return [column for column in table.columns if column not in target and not labels_rows(column)]


def _firsts_among(inputs: list[Column], target: list[Column], rows: Selector) -> Indices | None:
    of_inputs, of_target = fingerprints(inputs, rows), fingerprints(target, rows)
    _, firsts, groups = np.unique(
        of_inputs * _MIXER + of_target, return_index=True, return_inverse=True
    )
    if len(firsts) < _FEWEST_DISTINCT:
        return None
    alike_inputs, alike_targets = _others_alike(of_inputs[firsts]), _others_alike(of_target[firsts])
    chance_of_a_twin = alike_inputs * alike_targets / len(firsts)
    lookup = not alike_inputs and all(column.kind is Kind.TEXT for column in inputs)
    return None if lookup or chance_of_a_twin >= _CHANCE_BY_NATURE else firsts[groups]


def _others_alike(hashes: Fingerprints) -> float:
    """How many other rows share a row's value, on average."""
    _, counts = np.unique(hashes, return_counts=True)
    return float(counts @ (counts - 1) / len(hashes))
