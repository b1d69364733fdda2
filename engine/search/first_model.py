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
from ridgelab.engine.design.split_column import names_a_side
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.features.expression import POLY, Call, Number
from ridgelab.engine.search import candidates
from ridgelab.engine.search.candidates import Candidate, proposal_of
from ridgelab.engine.search.ranking import Contender, Contest, simplest_good
from ridgelab.engine.search.restatements import TRANSFORM_WORDS
from ridgelab.engine.search.screening import SAMPLE_ROWS, Predictor, complete, screened
from ridgelab.engine.selection.trying import restricted, sampled
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task

_HIGHEST_DEGREE = 6
_BOUNDARY_DEGREES = (1, 2, 3)
_EASY_SIZE = 3
_ROWS = 2_000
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
    screening = screened(experiment, task)
    fitted, marked = screening.fitted, screening.constant.partition.validation

    def merit(x: Predictor) -> tuple[bool, bool, float]:
        continuous = x.distinct > min(12, len(fitted) / 2)
        return 2 * x.gaps < len(fitted), not x.is_text, x.relevance * (1 if continuous else 0.6)

    leading = sorted(screening.predictors, key=merit, reverse=True)[:_INPUTS_TRIED]
    plane = [x for x in leading if not x.is_text and x.distinct > 2][:2]
    if screening.constant.loss.classes and len(plane) == 2:  # Two inputs show the boundary.
        rows = [sampled(complete(side, plane), _ROWS) for side in (fitted, marked)]
        if best := _best_boundary(restricted(experiment, *rows), plane, task):
            return replace(experiment, features=best.features, lam=LambdaRule.AUTO)
    for x in leading:
        rows = [sampled(complete(side, [x]), _ROWS) for side in (fitted, marked)]
        if best := _best_curve(restricted(experiment, *rows), x, task):
            return replace(experiment, features=best.features, lam=LambdaRule.AUTO)
    return replace(experiment, features=(), lam=LambdaRule.AUTO)


def _best_boundary(experiment: Experiment, plane: list[Predictor], task: Task) -> Contender | None:
    contest = Contest(experiment)
    both = [x.expression for x in sorted(plane, key=lambda x: x.position)]
    polys = (Call(POLY, (*both, Number(degree))) for degree in _BOUNDARY_DEGREES)
    contest.enter([proposal_of([Candidate(poly)]) for poly in polys], task)
    return simplest_good(contest.contenders) if contest.contenders else None


def _best_curve(experiment: Experiment, x: Predictor, task: Task) -> Contender | None:
    """Chosen without any far rows, whose errors would hide the differences between shapes."""
    contest = Contest(experiment)
    enter_curves(contest, x, 1, task)
    if not contest.contenders:
        return None
    best = simplest_good(contest.contenders)
    if len(far := best.leftovers(task).far_rows):
        excluded = np.isin(np.arange(experiment.table.row_count), far)
        contest = Contest(replace(experiment, table=replace(experiment.table, excluded=excluded)))
        enter_curves(contest, x, 1, task)
    return simplest_good(contest.contenders) if contest.contenders else best


def enter_curves(contest: Contest, x: Predictor, among: int, task: Task) -> None:
    """A line and polynomials, a date's cycles, and a smooth if those strain to follow the rows."""
    line, cycles = candidates.plain(x, among), list(candidates.cycles(x, among))
    highest = min(_HIGHEST_DEGREE, max(x.distinct // 3, contest.experiment.table.row_count // 4))
    curves = [line, *candidates.polynomials(x, among, highest)]
    sets = (itertools.combinations(cycles, count + 1) for count in range(len(cycles)))
    cyclic = [(line, *own) for own in itertools.chain(*sets)]
    contest.enter([proposal_of(own) for own in (*((curve,) for curve in curves), *cyclic)], task)
    smooth = next(candidates.smooths(x, among), None)
    if smooth is None or x.distinct < _VALUES_FOR_A_SMOOTH:
        return
    best = contest.contenders[0] if contest.contenders else None
    if best is None or not 0 < best.size <= _EASY_SIZE or best.leftovers(task).pattern:
        kept = [cycle for cycle in cycles if best and cycle in best.proposal.chosen]
        contest.enter([proposal_of([smooth, *kept])], task)
