"""Finds the rows that a model can use, and says why the others are left out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Mask
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.binding import is_group
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Number,
    Variable,
    children,
    columns_of,
    compute,
)
from ridgelab.engine.features.printing import label
from ridgelab.engine.model.weights import RowWeights, Weighting
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted


@dataclass(frozen=True, eq=False)
class UsableRows:
    mask: Mask
    left_out: tuple[tuple[str, Mask], ...]
    """Each reason with its rows. A row counts under the first reason that applies to it."""

    @property
    def notes(self) -> list[str]:
        return [
            f"{counted(int(np.count_nonzero(rows)), 'row')} left out: {reason}."
            for reason, rows in self.left_out
        ]


def usable_rows(
    table: Table, expressions: Iterable[Expression], weights: RowWeights | None, task: Task
) -> UsableRows:
    mask = np.ones(table.row_count, dtype=bool)
    left_out = []
    for reason, faulty in _faults(table, list(expressions), weights, mask):
        task.check()
        if faulty.any() and (faulty := faulty & mask).any():
            left_out.append((reason, faulty))
            mask ^= faulty
    usable = UsableRows(mask, tuple(left_out))
    if not mask.any():
        raise InputError(" ".join(["No rows are left to fit.", *usable.notes]))
    return usable


def _faults(
    table: Table, expressions: list[Expression], weights: RowWeights | None, remaining: Mask
) -> Iterator[tuple[str, Mask]]:
    if table.excluded is not None:
        yield "excluded by hand", table.excluded
    if weights:
        expressions = [*expressions, weights.expression]
    for name in columns_of(*expressions):
        column = table.by_name[name]
        column.check_settled()
        if not np.isfinite(column.values).all():
            yield f"{name} is missing", np.isnan(column.values)
            yield f"{name} is infinite", np.isinf(column.values)
    for expression in expressions:
        for part in _computed_parts(expression):
            yield f"{label(part)} is undefined", _undefined(part, table, remaining)
    if weights:
        name = label(weights.expression)
        given = weights.given(table.inputs(weights.columns), table.row_count)
        if weights.kind is Weighting.SIGMA and (given[remaining] <= 0).any():
            row = np.flatnonzero((given <= 0) & remaining)[0] + 1
            raise InputError(f"σ must be above 0, but “{name}” is not in row {row:,}.")
        if (given[remaining] < 0).any():
            raise InputError(f"Row weights cannot be negative, but “{name}” has such values.")
        yield f"{name} is 0", given == 0


def _computed_parts(expression: Expression) -> Iterator[Expression]:
    if not is_group(expression):
        if not isinstance(expression, Variable):
            yield expression
    elif isinstance(expression, Call):
        for argument in expression.arguments[:-1]:
            yield from _computed_parts(argument)
    elif isinstance(expression, Binary) and expression.operator == "/":
        group, divisor = children(expression)
        yield from _computed_parts(group)
        yield Binary("/", Number(1.0), divisor)
    else:
        for child in children(expression):
            yield from _computed_parts(child)


def _undefined(expression: Expression, table: Table, remaining: Mask) -> Mask:
    rows = slice(None) if remaining.all() else np.flatnonzero(remaining)
    try:
        # An overflow has a true value, so dropping its row would bend the fit.
        with np.errstate(all="ignore", over="raise"):
            values = compute(expression, table.inputs(columns_of(expression), rows))
    except FloatingPointError:
        raise InputError(
            f"{label(expression)} is too large to compute. Change its units, as in x / 1000."
        ) from None
    faulty = np.zeros(table.row_count, dtype=bool)
    faulty[rows] = ~np.isfinite(values)
    return faulty
