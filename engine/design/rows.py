"""Finds the rows that a model can use, and says why the others are left out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Mask
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.binding import bind_value, categories_of, is_group
from ridgelab.engine.features.expression import (
    Binary,
    Expression,
    Number,
    Variable,
    children,
    columns_of,
    compute,
    constants_of,
    evaluate,
    required_columns,
)
from ridgelab.engine.features.printing import label, quoted
from ridgelab.engine.model.weights import RowWeights, Weighting
from ridgelab.engine.tables.table import Kind, Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted

_COSTLY_SHARE, _COSTLY_ROWS = 0.05, 2


@dataclass(frozen=True, eq=False)
class UsableRows:
    mask: Mask
    left_out: tuple[tuple[str, Mask], ...]
    """Each reason with its rows. A row counts under the first reason that applies to it."""
    fillable: tuple[str, ...] = ()
    """The inputs whose missing cells cost many rows, which `filled` would keep."""

    @property
    def notes(self) -> list[str]:
        remedies = {_missing(n): f" To keep them, use filled({quoted(n)})." for n in self.fillable}
        return [
            f"{counted(int(np.count_nonzero(rows)), 'row')} left out: {reason}."
            + remedies.get(reason, "")
            for reason, rows in self.left_out
        ]


def usable_rows(
    table: Table,
    outcomes: list[Expression],
    features: list[Expression],
    weights: RowWeights | None,
    where: str | None,
    task: Task,
) -> UsableRows:
    """`outcomes` are what a row needs apart from its features: the target, the split's columns."""
    mask = np.ones(table.row_count, dtype=bool)
    left_out = []
    for reason, faulty in _faults(table, [*outcomes, *features], weights, where, mask):
        task.check()
        if faulty.any() and (faulty := faulty & mask).any():
            left_out.append((reason, faulty))
            mask ^= faulty
    least = max(_COSTLY_SHARE * np.count_nonzero(mask), _COSTLY_ROWS)
    # A column that is missing in every row has nothing to be filled with.
    costly = {reason for reason, rows in left_out if least <= np.count_nonzero(rows) < len(rows)}
    fixed = (
        {*categories_of(*features), *columns_of(*outcomes), *(weights.columns if weights else ())}
        if costly
        else set()
    )
    numeric = (n for n in columns_of(*features) if table.by_name[n].kind is not Kind.TEXT)
    fillable = (name for name in numeric if _missing(name) in costly and name not in fixed)
    usable = UsableRows(mask, tuple(left_out), tuple(fillable) if costly else ())
    if not mask.any():
        raise InputError(" ".join(["No rows are left to fit.", *usable.notes]))
    return usable


def _missing(name: str) -> str:
    return f"{name} is missing"


def _faults(
    table: Table,
    expressions: list[Expression],
    weights: RowWeights | None,
    where: str | None,
    remaining: Mask,
) -> Iterator[tuple[str, Mask]]:
    if table.excluded is not None:
        yield "excluded by hand", table.excluded
    if where:
        yield (
            f"{where.strip()} does not hold",
            _failing(bind_value(where, table, "condition"), table),
        )
    if weights:
        expressions = [*expressions, weights.expression]
    required = set(required_columns(*expressions))
    for name in columns_of(*expressions):
        column = table.by_name[name]
        column.check_settled()
        if not np.isfinite(column.values).all():
            if name in required:
                yield _missing(name), np.isnan(column.values)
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


def _failing(condition: Expression, table: Table) -> Mask:
    """A condition does not hold on a row that lacks something that it reads."""
    for name in columns_of(condition):
        table.by_name[name].check_settled()
    values = evaluate(condition, table.inputs(columns_of(condition)), table.row_count)
    failing: Mask = np.isnan(values) | (values == 0)
    for name in required_columns(condition):
        failing |= np.isnan(table.by_name[name].values)
    return failing


def _computed_parts(expression: Expression) -> Iterator[Expression]:
    if constants_of(expression):  # Their values must suit the rows, not the reverse.
        for child in children(expression):
            yield from _computed_parts(child)
    elif not is_group(expression):
        if not isinstance(expression, Variable | Number):
            yield expression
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
