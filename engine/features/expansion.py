"""Expands features into the model's terms: one for each power of a poly and level of a category."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.features.binding import Feature, is_group
from ridgelab.engine.features.coding import Cell, uncovered
from ridgelab.engine.features.date_parts import word_for
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Indicator,
    Named,
    Number,
    Variable,
    constants_of,
)
from ridgelab.engine.features.printing import label
from ridgelab.engine.features.smooths.whitening import whitened
from ridgelab.engine.features.terms import FittedRows, Term, shifted
from ridgelab.engine.limits import MAX_LEVELS, MAX_TERMS
from ridgelab.engine.task import Task

_ONE = Number(1.0)
# Dropping covered levels removes at most this share of a model that is anywhere near the limit.
_MOST_CELLS = 4 * MAX_TERMS


@dataclass(frozen=True)
class _Candidate:
    """A term, before it is known whether the rest of the model covers it."""

    term: Term
    cell: Cell


def expand(
    features: Sequence[Feature],
    bound: Mapping[int, Expression],
    rows: FittedRows,
    centred: bool,
    task: Task | None = None,
) -> tuple[Term, ...]:
    """`centred` says that the model has an intercept."""
    candidates: list[_Candidate] = []
    for position, expression in bound.items():
        expander = _Expander(position, rows, centred)
        if is_group(expression):
            candidates += expander.candidates(expression)
        else:
            candidates.append(expander.single(expression, features[position].text))
        _check_count(len(candidates), _MOST_CELLS)
    needed = uncovered([candidate.cell for candidate in candidates], centred)
    kept = [candidate.term for candidate in itertools.compress(candidates, needed)]
    _check_count(len(kept), MAX_TERMS)
    terms = whitened(kept, rows, task or Task())
    _check_count(len(terms), MAX_TERMS)
    return terms


def _check_count(count: int, most: int) -> None:
    if count > most:
        raise InputError(f"These features make {count:,} terms; the limit is {MAX_TERMS:,}.")


@dataclass(frozen=True)
class _Expander:
    feature: int
    rows: FittedRows
    centred: bool

    def single(self, expression: Expression, typed: str = "") -> _Candidate:
        filled = self.rows.filling(expression)
        return _Candidate(Term(filled, expression, self.feature, typed), Cell(filled))

    def candidates(self, expression: Expression) -> list[_Candidate]:
        match expression:
            case Call("poly", (*arguments, Number(degree))):
                return self._powers(arguments, int(degree))
            case Call("category", (subject,)):
                return self._levels(self.rows.filling(subject))
            case Call("smooth" | "season"):
                # A free-form curve has a free height, unless the rest of the model gives it one.
                height, curve = self.single(_ONE), self.single(expression)
                curve = replace(curve, term=replace(curve.term, standardised=False))
                return [_optional(height), curve]
            case Call("all", columns):
                each = (self.candidates(column) for column in columns)
                return [_optional(candidate) for own in each for candidate in own]
            case Named(_, body) if is_group(body):
                return self.candidates(body)
            case Binary(operator, left, right) if is_group(expression):
                lefts, rights = self.candidates(left), self.candidates(right)
                _check_count(len(lefts) * len(rights), _MOST_CELLS)
                return [_joined(operator, *pair) for pair in itertools.product(lefts, rights)]
        return [self.single(expression)]

    def _levels(self, subject: Expression) -> list[_Candidate]:
        present = np.unique(self.rows.values(subject)).tolist()
        if len(present) > MAX_LEVELS:
            raise InputError(
                f"“{label(subject)}” has {len(present):,} different values; "
                f"a category can have {MAX_LEVELS}."
            )
        own = frozenset([subject])
        first, later = Cell(_ONE, own), Cell(_ONE, own, past_first=own)
        tests = (self._test(subject, value) for value in present)
        return [
            _Candidate(Term(test, test, self.feature), later if place else first)
            for place, test in enumerate(tests)
        ]

    def _test(self, subject: Expression, value: float) -> Expression:
        if isinstance(subject, Call):
            return Binary("==", subject, Number(value, word_for(subject.function, value)))
        assert isinstance(subject, Variable)
        return Indicator(subject.name, self.rows.table.by_name[subject.name].describe(value), value)

    def _powers(self, arguments: Sequence[Expression], degree: int) -> list[_Candidate]:
        _check_count(math.comb(len(arguments) + degree, degree) - 1, MAX_TERMS)
        bases = [self.rows.filling(argument) for argument in arguments]
        if self.centred and not constants_of(*bases):
            bases = [shifted(base, self.rows.mean(base)) for base in bases]
        choices = (
            itertools.combinations_with_replacement(range(len(arguments)), total)
            for total in range(1, degree + 1)
        )
        terms = (
            Term(_product(bases, own), _product(arguments, own), self.feature, degree=own.total())
            for own in map(Counter, itertools.chain.from_iterable(choices))
        )
        return [_Candidate(term, Cell(term.expression)) for term in terms]


def _optional(candidate: _Candidate) -> _Candidate:
    return replace(candidate, cell=replace(candidate.cell, optional=True))


def _joined(operator: str, left: _Candidate, right: _Candidate) -> _Candidate:
    first, second = left.term, right.term
    term = Term(
        _binary(operator, first.expression, second.expression),
        _binary(operator, first.uncentred, second.uncentred),
        first.feature,
        degree=max(first.degree, second.degree),
        standardised=first.standardised and second.standardised,
    )
    cell = Cell(
        Binary(operator, left.cell.numeric, right.cell.numeric),
        left.cell.categories | right.cell.categories,
        left.cell.past_first | right.cell.past_first,
        left.cell.optional or right.cell.optional,
    )
    return _Candidate(term, cell)


def _binary(operator: str, left: Expression, right: Expression) -> Expression:
    if operator == "*" and (left is _ONE or right is _ONE):
        return right if left is _ONE else left
    return Binary(operator, left, right)


def _product(bases: Sequence[Expression], powers: Mapping[int, int]) -> Expression:
    factors = (
        bases[which] if power == 1 else Binary("^", bases[which], Number(power))
        for which, power in powers.items()
    )
    return functools.reduce(lambda left, right: Binary("*", left, right), factors)
