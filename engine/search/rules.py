"""Finds boxes of rows, such as (hour > 6) * (rain < 0.5), in which the target differs.

Small regression trees are boosted, and each of their nodes is a candidate. No curve is as good at
a step, or at an effect that holds only under some condition.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.features.expression import Binary, Expression, Indicator, Number
from ridgelab.engine.search.rounding import roundest
from ridgelab.engine.task import Task

_BINS = 256
_DEPTH = 3
_LEARNING_RATE = 0.35
_FEWEST_ROWS = 15


@dataclass(frozen=True, eq=False)
class _Node:
    conditions: tuple[Expression, ...]
    rows: Indices
    """Those that meet them all."""


class _Bins:
    """Each input's values, by which of its thresholds they pass."""

    def __init__(self, inputs: Mapping[Expression, Floats]) -> None:
        self.inputs, values = list(inputs), list(inputs.values())
        self.thresholds = [_thresholds(own) for own in values]
        codes = [
            own.searchsorted(column) for own, column in zip(self.thresholds, values, strict=True)
        ]
        self.codes = np.column_stack(codes) + _BINS * np.arange(len(inputs))

    def passed(self, rows: Indices, amounts: Floats | None) -> Floats:
        """The sum of `amounts` up to each threshold, by input."""
        count = len(self.inputs)
        repeated = None if amounts is None else np.repeat(amounts[rows], count)
        sums = np.bincount(self.codes[rows].ravel(), repeated, count * _BINS)
        return sums.reshape(count, _BINS).cumsum(axis=1, dtype=float)

    def condition(self, which: int, place: int, above: bool) -> Expression:
        subject = self.inputs[which]
        if isinstance(subject, Indicator):
            return subject if above else Binary("-", Number(1.0), subject)
        return Binary(">" if above else "<", subject, Number(float(self.thresholds[which][place])))


def _thresholds(values: Floats) -> Floats:
    """Round numbers between neighbouring values, with about as many rows between each."""
    distinct = np.unique(values)
    lows = distinct[:-1]
    if len(distinct) > _BINS:
        quantiles = np.quantile(values, np.arange(1, _BINS) / _BINS, method="lower")
        lows = np.intersect1d(quantiles, lows)
    highs = distinct[distinct.searchsorted(lows, side="right")]
    middles, halves = (lows / 2 + highs / 2).tolist(), (highs / 2 - lows / 2).tolist()
    return np.array([roundest(m, 0.9 * half) for m, half in zip(middles, halves, strict=True)])


def boosted_rules(
    inputs: Mapping[Expression, Floats], residuals: Floats, weights: Floats, trees: int, task: Task
) -> list[tuple[Expression, ...]]:
    """The conditions of each rule. `inputs` holds the values of each on the rows."""
    bins, residuals = _Bins(inputs), residuals.copy()
    found: dict[frozenset[Expression], tuple[Expression, ...]] = {}
    for _ in range(trees):
        task.check()
        for rule in _grown(bins, _Node((), np.arange(len(weights))), residuals, weights):
            found.setdefault(frozenset(rule.conditions), rule.conditions)
    return list(found.values())


def _grown(bins: _Bins, node: _Node, residuals: Floats, weights: Floats) -> Iterator[_Node]:
    """The nodes under this one. Each leaf takes some of its mean off the `residuals`."""
    rows = node.rows
    if len(node.conditions) < _DEPTH and len(rows) >= 2 * _FEWEST_ROWS:
        counts, sizes = bins.passed(rows, None), bins.passed(rows, weights)
        sums = bins.passed(rows, weights * residuals)
        size, total = sizes[0, -1], sums[0, -1]
        with np.errstate(all="ignore"):
            gains = np.square(sums - sizes * total / size) / (sizes * (size - sizes))
        gains[(np.minimum(counts, len(rows) - counts) < _FEWEST_ROWS) | ~np.isfinite(gains)] = 0
        if gains.any():
            which, place = divmod(int(gains.argmax()), _BINS)
            passes = bins.codes[rows, which] > which * _BINS + place
            for above in (True, False):
                conditions = (*node.conditions, bins.condition(which, place, above))
                child = _Node(conditions, rows[passes == above])
                yield child
                yield from _grown(bins, child, residuals, weights)
            return
    residuals[rows] -= _LEARNING_RATE * np.average(residuals[rows], weights=weights[rows])
