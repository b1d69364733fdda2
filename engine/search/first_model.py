"""A sensible model for a table that has just been opened."""

import re
from dataclasses import replace

import numpy as np

from ridgelab.engine.design.column_roles import counts_rows, is_named_as_id
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.search.candidates import Proposal, degrees, plain, polynomial
from ridgelab.engine.search.ranking import ranked
from ridgelab.engine.search.screening import (
    SAMPLE_ROWS,
    Input,
    sampled,
    scope_of,
)
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task

_HIGHEST_DEGREE = 8
_INPUTS_TRIED = 3
_TARGET_NAME = re.compile(r"(?i)^y$|target|response|outcome|price|^mpg$|(^|[^a-z])count$")


def plausible_target(table: Table) -> str:
    """A column named like a result; failing that, the last column of measurements."""
    numbers = [
        column
        for column in table.columns
        if column.kind is Kind.NUMBER and np.isfinite(column.values).any()
    ]
    if not numbers:
        raise InputError(f"{table.name} has no column of numbers to fit.")
    rows = sampled(np.arange(table.row_count), SAMPLE_ROWS)

    def merit(column: Column) -> tuple[bool, ...]:
        sample = column.values[rows]
        finite = sample[np.isfinite(sample)]
        distinct = len(np.unique(finite))
        named = distinct > 1 and not is_named_as_id(column, rows)
        return (
            not column.doubt,
            named and bool(_TARGET_NAME.search(column.name)),
            named and not counts_rows(column, rows),
            2 * len(finite) > len(sample),
            distinct >= min(10, len(finite) / 2),
        )

    return max(reversed(numbers), key=merit).name


def first_model(experiment: Experiment, task: Task) -> Experiment:
    """A curve through the most telling input, with its degree and λ chosen by validation."""
    scope = scope_of(experiment, task)
    rows = len(scope.rows)

    def merit(item: Input) -> tuple[bool, bool, float]:
        continuous = item.distinct > min(12, rows / 2)
        return 2 * item.gaps < rows, not item.is_text, item.relevance * (1 if continuous else 0.6)

    inputs = sorted(scope.inputs, key=merit, reverse=True)[:_INPUTS_TRIED]
    for item in inputs:
        highest = min(_HIGHEST_DEGREE, (rows - item.gaps) // 3)
        curves = [polynomial(item, d, 1) for d in degrees(item, highest)]
        proposals = [Proposal((candidate,)) for candidate in (plain(item, 1), *curves)]
        if choices := ranked(experiment, scope, proposals, task):
            best = choices[0]
            return replace(experiment, features=best.features, lam=LambdaRule.AUTO)
    return replace(experiment, features=(), lam=LambdaRule.AUTO)
