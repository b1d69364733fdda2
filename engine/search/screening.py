"""Which rows and columns a choice of model may look at. Test rows are never read here."""

from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, thinned
from ridgelab.engine.design.column_roles import counts_rows, is_named_as_id, is_sigma_of
from ridgelab.engine.design.construction import build_design
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.specification import reserved_columns
from ridgelab.engine.design.split_column import names_a_side
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.expression import (
    CATEGORY,
    FILLED,
    Call,
    Expression,
    Number,
    Variable,
    columns_of,
)
from ridgelab.engine.limits import MAX_LEVELS
from ridgelab.engine.search.restatements import restates
from ridgelab.engine.search.rounding import roundest
from ridgelab.engine.selection.trying import fitted_rows, sampled, weighted_target
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task

SAMPLE_ROWS = 4_000
_FAR = 4.5
"""In standard deviations."""
_VALUES_FOR_A_TAIL = 30


@dataclass(frozen=True, eq=False)
class Predictor:
    """A column that may be an input."""

    column: Column
    position: int
    """In the table, so that a product names its columns in the order of the file."""
    lowest: float
    highest: float
    offset: float
    """A round number near its mean, if 0 is far from all its values; otherwise 0."""
    gaps: int
    """The number of rows on which it is missing."""
    relevance: float
    """The share of the target's variance that it explains alone."""
    distinct: int
    rarest: int
    """The number of rows that hold its rarest value. Both are counted on the sample."""
    cap: float | None
    """Where a far upper tail begins, if it has one."""
    floor: float | None
    """A round number between 0 and its values, if a new row might well hold 0."""
    filled: bool = False

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_text(self) -> bool:
        return self.column.kind is Kind.TEXT

    @property
    def is_date(self) -> bool:
        return self.column.kind is Kind.DATE

    @property
    def expression(self) -> Expression:
        if self.is_text or self.filled:
            return Call(CATEGORY if self.is_text else FILLED, (Variable(self.name),))
        return Variable(self.name)

    @property
    def above_zero(self) -> Expression:
        """For a logarithm or a divisor. It equals `expression` on every row that was seen."""
        if self.floor is None:
            return self.expression
        return Call("max", (self.expression, Number(self.floor)))


@dataclass(frozen=True, eq=False)
class Screening:
    constant: Design
    """The model with no terms, which knows the target, the loss, the weights and the folds."""
    predictors: tuple[Predictor, ...]
    """The most relevant first."""
    restating: tuple[str, ...]
    """The columns that were passed over for being the target in another form."""

    @property
    def fitted(self) -> Indices:
        return fitted_rows(self.constant)


def complete(rows: Indices, predictors: list[Predictor]) -> Indices:
    """Those of `rows` on which each of the predictors has a value."""
    for predictor in predictors:
        if predictor.gaps and not predictor.filled:
            rows = rows[np.isfinite(predictor.column.values[rows])]
    return rows


def screened(experiment: Experiment, task: Task) -> Screening:
    design = build_design(replace(experiment.specification, features=(), intercept=True), task)
    table, fitted = design.table, fitted_rows(design)
    rows = np.concatenate([fitted, design.partition.validation])
    sample = sampled(fitted, SAMPLE_ROWS)
    target, weights = weighted_target(design, sample)
    target = standardised(target, weights)
    taken = reserved_columns(experiment.specification)
    outcome = table.by_name[columns_of(design.target)[0]]
    predictors = []
    for position, column in enumerate(table.columns):
        task.report("Looking at the columns", 0.05 * position / len(table.columns))
        if column.name in taken or column.doubt or is_named_as_id(column, sample):
            continue
        if found := _described(column, position, rows, column.values[sample], target, weights):
            predictors.append(found)
    predictors = [p for p in predictors if p.distinct > 2 or not names_a_side(p.name)]
    predictors = [p for p in predictors if not is_sigma_of(p.column, outcome)] or predictors
    # In a table of x = 1, 2, 3 … and y, the count is the input, whatever its name.
    measured = [p for p in predictors if not counts_rows(p.column, sample)]
    if any(not predictor.is_text for predictor in measured):
        predictors = measured
    alone = len(predictors) == 1
    restating = [p.name for p in predictors if restates(p.column, outcome, sample[:200], alone)]
    predictors = [predictor for predictor in predictors if predictor.name not in restating]
    return Screening(
        design, tuple(sorted(predictors, key=lambda p: -p.relevance)), tuple(restating)
    )


def standardised(values: Floats, weights: Floats) -> Floats:
    """Weighted mean 0 and variance 1 at any magnitude; all 0 if the values are equal."""
    unit = (values / 2 - values[0] / 2) / (np.ptp(values / 2) or 1.0)
    unit -= weights @ unit / weights.sum()
    result: Floats = unit / (np.sqrt(weights @ unit**2 / weights.sum()) or 1.0)
    return result


def _described(
    column: Column, position: int, rows: Indices, sample: Floats, target: Floats, weights: Floats
) -> Predictor | None:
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
        if column.kind is Kind.NUMBER and unit.max() > _FAR and len(distinct) > _VALUES_FOR_A_TAIL:
            cap = _cap(distinct, counts)
        correlation = weights @ (unit * target) / weights.sum()
        share = max(share, float(correlation**2) - 1 / len(sample))
    lowest = float(values.min())
    needs_floor = column.kind is Kind.NUMBER and lowest > 0 and _runs_down_to_zero(distinct, counts)
    return Predictor(
        column,
        position,
        lowest=lowest,
        highest=float(values.max()),
        offset=_offset(distinct),
        gaps=len(rows) - len(values),
        relevance=share * float(present.mean()),
        distinct=len(distinct),
        rarest=int(counts.min()),
        cap=cap,
        floor=roundest(lowest / 2, lowest / 4) if needs_floor else None,
    )


def _offset(distinct: Floats) -> float:
    middle, reach = float(distinct[len(distinct) // 2]), float(distinct[-1] / 2 - distinct[0] / 2)
    return 0.0 if abs(middle) < 5 * reach else roundest(middle, reach / 4)


def _cap(distinct: Floats, counts: Indices) -> float | None:
    """A round number that about one row in 200 exceeds."""
    start = distinct[counts.cumsum().searchsorted(0.995 * counts.sum() - 1)]
    cap = float(f"{start:.2g}")
    return cap if distinct[len(distinct) // 2] < cap < distinct[-1] else None


def _runs_down_to_zero(distinct: Floats, counts: Indices) -> bool:
    """Whether positive values miss 0 only by chance, as a count or a day's rain can."""
    steps = np.diff(distinct)
    if counts.min() == counts.max() and np.allclose(steps, steps[0], rtol=0.01, atol=0):
        return False  # An even grid was chosen, and so was its start.
    if distinct[0] == 1 and (distinct == distinct.round()).all():
        return True
    if len(distinct) <= _VALUES_FOR_A_TAIL:
        return False
    low, middle, high = np.log(distinct[[0, len(distinct) // 2, -1]])
    # Values spread evenly over decades, as a thermistor's resistances are, never reach 0.
    is_geometric = middle - low < 2 * (high - middle)
    return bool(distinct[0] <= steps[:3].sum() and not is_geometric)


def _share_between(bins: Indices, target: Floats, weights: Floats) -> float:
    """The adjusted R² of one mean for each bin."""
    sizes, sums = np.bincount(bins, weights), np.bincount(bins, weights * target)
    filled = sizes > 0
    share = (sums[filled] ** 2 / sizes[filled]).sum() / weights.sum()
    return float(1 - (1 - share) * (len(bins) - 1) / max(len(bins) - filled.sum(), 1))
