"""A sensible model for a table that has just been opened."""

import itertools
import re
from dataclasses import replace

import numpy as np

from ridgelab.engine.design.column_roles import (
    counts_rows,
    is_named_as_id,
    is_named_as_sigma,
    words_of,
)
from ridgelab.engine.design.split import names_a_side
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.search import candidates
from ridgelab.engine.search.candidates import Proposal
from ridgelab.engine.search.ranking import Contest, simplest_good
from ridgelab.engine.search.restatements import TRANSFORM_WORDS
from ridgelab.engine.search.screening import SAMPLE_ROWS, Predictor, complete, survey_of
from ridgelab.engine.selection.trying import restricted, sampled
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task

_HIGHEST_DEGREE = 6
_INPUTS_TRIED = 3
_VALUES_FOR_A_SMOOTH = 8
_TARGET_NAME = re.compile(r"(?i)^y$|target|response|outcome|price|^mpg$|(^|[^a-z])count$")
_CLASS_NAME = re.compile(r"(?i)^(class|label|diagnosis|survived|churn|default|spam)$")
_YES_AND_NO = ({"no", "yes"}, {"n", "y"}, {"false", "true"}, {"fail", "pass"})


def plausible_target(table: Table) -> str:
    """A column named like a result; failing that, a last yes or no, or the last measurement."""
    rows = sampled(np.arange(table.row_count), SAMPLE_ROWS)
    possible = [
        column
        for column in table.columns
        if (column.kind is Kind.NUMBER and np.isfinite(column.values).any()) or _is_answer(column)
    ]
    if not possible:
        raise InputError(f"{table.name} has no column of numbers to fit.")

    def merit(column: Column) -> tuple[bool, ...]:
        sample = column.values[rows]
        finite = sample[np.isfinite(sample)]
        values = np.unique(finite)
        two_classes = values.tolist() == [0, 1]
        helper = is_named_as_id(column, rows) or is_named_as_sigma(column)
        named = len(values) > 1 and not helper and not (two_classes and names_a_side(column.name))
        result = _TARGET_NAME.search(column.name) or (
            two_classes and _CLASS_NAME.search(column.name)
        )
        return (
            not column.doubt,
            named and bool(result),
            named and not counts_rows(column, rows),
            2 * len(finite) > len(sample),
            len(values) >= min(10, len(finite) / 2)
            or (two_classes and column is table.columns[-1]),
            not TRANSFORM_WORDS & set(words_of(column.name)),
        )

    return max(reversed(possible), key=merit).name


def _is_answer(column: Column) -> bool:
    """Text of two levels that is a result, not merely a group."""
    if len(column.levels) != 2:
        return False
    named = _TARGET_NAME.search(column.name) or _CLASS_NAME.search(column.name)
    return bool(named) or {level.lower() for level in column.levels} in _YES_AND_NO


def first_model(experiment: Experiment, task: Task) -> Experiment:
    """A curve along the most telling input, with its shape chosen by validation."""
    survey = survey_of(experiment, task)
    fitted, marked = survey.fitted, survey.constant.partition.validation

    def merit(x: Predictor) -> tuple[bool, bool, float]:
        continuous = x.distinct > min(12, len(fitted) / 2)
        return 2 * x.gaps < len(fitted), not x.is_text, x.relevance * (1 if continuous else 0.6)

    for x in sorted(survey.predictors, key=merit, reverse=True)[:_INPUTS_TRIED]:
        sides = (sampled(complete(rows, [x]), SAMPLE_ROWS) for rows in (fitted, marked))
        contest = Contest(restricted(experiment, *sides))
        contest.enter(curves_along(x, 1), task)
        if contest.contenders:
            features = simplest_good(contest.contenders).features
            return replace(experiment, features=features, lam=LambdaRule.AUTO)
    return replace(experiment, features=(), lam=LambdaRule.AUTO)


def curves_along(x: Predictor, among: int) -> list[Proposal]:
    """A line, polynomials and a smooth; for a date, also with its cycles."""
    line = candidates.plain(x, among)
    polynomials = candidates.polynomials(
        x, among, _HIGHEST_DEGREE if x.distinct > 8 else x.distinct // 3
    )
    smooth = list(candidates.smooths(x, among))[:1] if x.distinct >= _VALUES_FOR_A_SMOOTH else []
    curves = [(curve,) for curve in (line, *polynomials, *smooth)]
    cycles = list(candidates.cycles(x, among))
    sets = (itertools.combinations(cycles, count + 1) for count in range(len(cycles)))
    cyclic = [(trend, *own) for own in itertools.chain(*sets) for trend in (line, *smooth)]
    return [candidates.proposal_of(chosen) for chosen in (*curves, *cyclic)]
