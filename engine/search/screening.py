"""Which rows and columns a choice of model may look at. Test rows are never read here."""

from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, thinned
from ridgelab.engine.design.column_roles import counts_rows, is_named_as_id
from ridgelab.engine.design.design import Design, build_design
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.expression import columns_of, evaluate
from ridgelab.engine.limits import MAX_LEVELS
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task

SAMPLE_ROWS = 5_000
_FAR = 4.5
"""In standard deviations."""
_VALUES_FOR_A_CAP = 30


@dataclass(frozen=True, eq=False)
class Input:
    column: Column
    position: int
    """In the table, so that a product names its columns in the order of the file."""
    lowest: float
    gaps: int
    """The number of rows on which it is missing."""
    relevance: float
    """The share of the target's variance that it explains alone."""
    distinct: int
    rarest: int
    """The number of rows that hold its rarest value. Both are counted on the sample."""
    cap: float | None
    """Where a far upper tail begins, if it has one."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_text(self) -> bool:
        return self.column.kind is Kind.TEXT


@dataclass(frozen=True, eq=False)
class Scope:
    constant: Design
    """The model with no terms, which knows the target, the weights and the folds."""
    rows: Indices
    """The fitted and the validation rows."""
    inputs: tuple[Input, ...]
    """The most relevant first."""

    @property
    def fitted(self) -> Indices:
        return _fitted_rows(self.constant)

    def complete(self, rows: Indices, names: set[str]) -> Indices:
        """Those of `rows` that have a value in each of the named inputs."""
        for item in self.inputs:
            if item.gaps and item.name in names:
                rows = rows[np.isfinite(item.column.values[rows])]
        return rows


def _fitted_rows(design: Design) -> Indices:
    return np.arange(design.table.row_count)[design.partition.fitted]


def sampled(rows: Indices, most: int) -> Indices:
    """At most `most` rows, in order. Random, since a fixed step could match a cycle in the data."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def weighted_target(design: Design, rows: Indices) -> tuple[Floats, Floats]:
    """The target and the row weights."""
    inputs = design.table.inputs(columns_of(design.target), rows)
    weights = np.ones(len(rows)) if design.weights is None else design.weights[rows]
    return evaluate(design.target, inputs, len(rows)), weights / weights.mean()


def scope_of(experiment: Experiment, task: Task) -> Scope:
    design = build_design(replace(experiment.specification, features=(), intercept=True), task)
    table, fitted = design.table, _fitted_rows(design)
    rows = np.sort(np.concatenate([fitted, design.partition.validation]))
    sample = sampled(fitted, SAMPLE_ROWS)
    target, weights = weighted_target(design, sample)
    target = standardised(target, weights)
    helpers = [
        *(design.row_weights.columns if design.row_weights else ()),
        *experiment.split.columns,
    ]
    taken = {*columns_of(design.target), *(table.column(name).name for name in helpers)}
    inputs = []
    for position, column in enumerate(table.columns):
        task.report("Looking at the columns", 0.05 * position / len(table.columns))
        if column.name in taken or column.doubt or is_named_as_id(column, sample):
            continue
        if item := _described(column, position, rows, column.values[sample], target, weights):
            inputs.append(item)
    # In a table of x = 1, 2, 3 … and y, the count is the input, whatever its name.
    measured = [item for item in inputs if not counts_rows(item.column, sample)]
    if any(not item.is_text for item in measured):
        inputs = measured
    return Scope(design, rows, tuple(sorted(inputs, key=lambda item: -item.relevance)))


def standardised(values: Floats, weights: Floats) -> Floats:
    """Weighted mean 0 and variance 1 at any magnitude; all 0 if the values are equal."""
    unit = (values / 2 - values[0] / 2) / (np.ptp(values / 2) or 1.0)
    unit -= weights @ unit / weights.sum()
    result: Floats = unit / (np.sqrt(weights @ unit**2 / weights.sum()) or 1.0)
    return result


def _described(
    column: Column, position: int, rows: Indices, sample: Floats, target: Floats, weights: Floats
) -> Input | None:
    """None for a column that is constant, or text with too many levels to fit."""
    present = np.isfinite(sample)
    sample = sample[present]
    distinct, counts = np.unique(sample, return_counts=True)
    if len(distinct) < 2:
        return None
    values = column.values if len(rows) == len(column.values) else column.values[rows]
    finite = np.isfinite(values)
    values = values if finite.all() else values[finite]
    if column.kind is Kind.TEXT:
        levels = np.count_nonzero(np.bincount(values.astype(np.intp)))
        if levels > min(MAX_LEVELS, len(values) / 2):
            return None
        bins = distinct.searchsorted(sample)
    else:
        count = int(np.clip(np.sqrt(len(sample)) / 2, 2, 12))
        ordered = np.sort(thinned(sample, 200))
        bins = ordered[np.arange(1, count) * len(ordered) // count].searchsorted(sample)
    weights = weights[present]
    target = standardised(target[present], weights)
    share = _share_between(bins, target, weights)
    cap = None
    if column.kind is not Kind.TEXT:
        unit = standardised(sample, weights)
        if column.kind is Kind.NUMBER and unit.max() > _FAR and len(distinct) > _VALUES_FOR_A_CAP:
            cap = _cap(distinct, counts)
        correlation = weights @ (unit * target) / weights.sum()
        share = max(share, float(correlation**2) - 1 / len(sample))
    relevance = share * float(present.mean())
    gaps = len(rows) - len(values)
    lowest, rarest = float(values.min()), int(counts.min())
    return Input(column, position, lowest, gaps, relevance, len(distinct), rarest, cap)


def _cap(distinct: Floats, counts: Indices) -> float | None:
    """A round number that about one row in 200 exceeds."""
    start = distinct[counts.cumsum().searchsorted(0.995 * counts.sum() - 1)]
    cap = float(f"{start:.2g}")
    return cap if distinct[len(distinct) // 2] < cap < distinct[-1] else None


def _share_between(bins: Indices, target: Floats, weights: Floats) -> float:
    """The adjusted R² of one mean for each bin."""
    sizes, sums = np.bincount(bins, weights), np.bincount(bins, weights * target)
    filled = sizes > 0
    share = (sums[filled] ** 2 / sizes[filled]).sum() / weights.sum()
    return float(1 - (1 - share) * (len(bins) - 1) / max(len(bins) - filled.sum(), 1))
