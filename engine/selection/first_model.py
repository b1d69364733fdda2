"""A sensible model for a table that has just been opened."""

import re

import numpy as np

from engine.arrays import Floats, thinned
from engine.errors import InputError
from engine.experiment import Experiment, features_from
from engine.features.binding import bind_target
from engine.features.expression import columns_of, evaluate
from engine.features.printing import quoted
from engine.tables.table import Column, Kind, Table

_SAMPLE_ROWS = 5_000
_ID_NAME = re.compile(
    r"(?i:(^|[^a-z])(p?id|index|idx|order|row|no|unnamed)\W*\d*$)|[a-z]I[dD]$|^#$"
)
_TARGET_NAME = re.compile(r"(?i)^y$|target|response|outcome|price|^mpg$|count$")


def _is_row_id(column: Column) -> bool:
    if _ID_NAME.search(column.name):
        return True
    start = column.values[:1000]
    return column.kind is Kind.NUMBER and start[0] in (0, 1) and bool((np.diff(start) == 1).all())


def _varies(column: Column) -> bool:
    finite = column.values[np.isfinite(column.values)]
    return len(finite) > 1 and finite.min() < finite.max()


def plausible_inputs(table: Table, target: str) -> list[Column]:
    """Columns that could explain the target. Row ids count only if there is nothing else."""
    taken = columns_of(bind_target(target, table))
    usable = [c for c in table.columns if c.name not in taken and not c.doubt and _varies(c)]
    wanted = [column for column in usable if not _is_row_id(column)]
    return wanted if any(column.kind is not Kind.TEXT for column in wanted) else usable


def plausible_target(table: Table) -> str:
    """A column named like a result; failing that, the last column of measurements."""
    numbers = [
        column
        for column in table.columns
        if column.kind is Kind.NUMBER and np.isfinite(column.values).any()
    ]
    if not numbers:
        raise InputError(f"{table.name} has no column of numbers to fit.")

    def merit(column: Column) -> tuple[bool, ...]:
        sample = thinned(column.values, _SAMPLE_ROWS)
        finite = sample[np.isfinite(sample)]
        distinct = len(np.unique(finite))
        return (
            not column.doubt,
            distinct > 1 and bool(_TARGET_NAME.search(column.name)),
            distinct > 1 and not _is_row_id(column),
            2 * len(finite) > len(sample),
            distinct >= min(10, len(finite) / 2),
        )

    return max(reversed(numbers), key=merit).name


def _explained_share(inputs: Floats, targets: Floats) -> float:
    """How much of the target a cubic in the input's ranks explains, less its missing rows."""
    both = np.isfinite(inputs) & np.isfinite(targets)
    if both.sum() < 3 or targets[both].min() == targets[both].max():
        return 0.0
    x, y = (np.sort(values).searchsorted(values) * 1.0 for values in (inputs[both], targets[both]))
    powers = np.vander(x / len(x), 4 if len(x) > 12 else 2)
    residuals = y - powers @ np.linalg.lstsq(powers, y)[0]
    return float((1 - residuals.var() / y.var()) * both.mean())


def strongest_input(table: Table, target: str) -> Column | None:
    """The number or date column that tells most about the target, preferring continuous ones."""
    expression = bind_target(target, table)
    sample = {name: thinned(table.by_name[name].values, _SAMPLE_ROWS) for name in table.by_name}
    targets = evaluate(expression, sample, len(next(iter(sample.values()))))

    def merit(column: Column) -> float:
        values = sample[column.name]
        continuous = len(np.unique(values)) > min(12, len(values) / 2)
        return _explained_share(values, targets) * (1.0 if continuous else 0.6)

    numeric = [column for column in plausible_inputs(table, target) if column.kind is not Kind.TEXT]
    return max(numeric, key=merit, default=None)


def first_line(table: Table, target: str | None = None) -> Experiment:
    """A straight line through the strongest input."""
    target = target or plausible_target(table)
    column = strongest_input(table, target)
    return Experiment(table, target, features_from(quoted(column.name)) if column else ())
