"""Expands features into the model's terms: one for each power of a poly and level of a category."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Selector
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.binding import Feature, is_group
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Indicator,
    Named,
    Number,
    Variable,
    columns_of,
    evaluate,
)
from ridgelab.engine.features.printing import label, source
from ridgelab.engine.limits import MAX_LEVELS, MAX_TERMS
from ridgelab.engine.tables.table import Table


@dataclass(frozen=True)
class Term:
    expression: Expression
    uncentred: Expression
    """The expression without a poly's centring, which changes with the rows."""
    feature: int
    """The position, in the feature list, of the entry that this term came from."""
    typed: str = ""
    degree: int = 0
    """The total power within a poly; 0 for any other term."""

    @property
    def name(self) -> str:
        """Exact: the term's coefficient multiplies just what this says."""
        if isinstance(self.expression, Variable | Named):
            return self.expression.name
        return self.typed or source(self.expression)

    @functools.cached_property
    def label(self) -> str:
        return label(self.expression)

    @functools.cached_property
    def key(self) -> str:
        """What a penalty weight is filed under."""
        return source(self.uncentred)


@dataclass(frozen=True)
class FittedRows:
    """The rows from which centres, levels and ranges are learned."""

    table: Table
    rows: Selector
    count: int
    weights: Floats | None

    def values(self, expression: Expression) -> Floats:
        inputs = self.table.inputs(columns_of(expression), self.rows)
        return evaluate(expression, inputs, self.count)

    def mean(self, expression: Expression) -> float:
        with np.errstate(all="ignore"):
            return float(np.average(self.values(expression), weights=self.weights))


def expand(
    features: Sequence[Feature], bound: Mapping[int, Expression], rows: FittedRows, centred: bool
) -> tuple[Term, ...]:
    terms: list[Term] = []
    for position, expression in bound.items():
        if is_group(expression):
            terms += _expand(expression, position, rows, centred)
        else:
            terms.append(Term(expression, expression, position, features[position].text))
        _check_count(len(terms))
    return tuple(terms)


def _check_count(count: int) -> None:
    if count > MAX_TERMS:
        raise InputError(f"These features make {count:,} terms; the limit is {MAX_TERMS:,}.")


def _expand(expression: Expression, feature: int, rows: FittedRows, centred: bool) -> list[Term]:
    match expression:
        case Call("poly", (*arguments, Number(degree))):
            return _powers(arguments, int(degree), feature, rows, centred)
        case Call("category", (Variable(name),)):
            return [Term(level, level, feature) for level in _indicators(name, rows)[1:]]
        case Named(_, body) if is_group(body):
            return _expand(body, feature, rows, centred)
        case Binary(operator, left, right) if is_group(expression):
            lefts, rights = (_expand(side, feature, rows, centred) for side in (left, right))
            _check_count(len(lefts) * len(rights))
            return [
                Term(
                    Binary(operator, first.expression, second.expression),
                    Binary(operator, first.uncentred, second.uncentred),
                    feature,
                    degree=max(first.degree, second.degree),
                )
                for first, second in itertools.product(lefts, rights)
            ]
    return [Term(expression, expression, feature)]


def _indicators(name: str, rows: FittedRows) -> list[Indicator]:
    column = rows.table.by_name[name]
    present = np.unique(column.values[rows.rows])
    if len(present) > MAX_LEVELS:
        raise InputError(
            f"“{name}” has {len(present):,} different values; a category can have {MAX_LEVELS}."
        )
    return [Indicator(name, column.describe(value), float(value)) for value in present]


def _powers(
    arguments: Sequence[Expression], degree: int, feature: int, rows: FittedRows, centred: bool
) -> list[Term]:
    _check_count(math.comb(len(arguments) + degree, degree) - 1)
    bases = [shifted(base, rows.mean(base)) if centred else base for base in arguments]
    choices = (
        itertools.combinations_with_replacement(range(len(arguments)), total)
        for total in range(1, degree + 1)
    )
    return [
        Term(_product(bases, powers), _product(arguments, powers), feature, degree=powers.total())
        for powers in map(Counter, itertools.chain.from_iterable(choices))
    ]


def shifted(base: Expression, centre: float) -> Expression:
    """base − centre, written without a double sign."""
    return Binary("-" if centre > 0 else "+", base, Number(abs(centre))) if centre else base


def _product(bases: Sequence[Expression], powers: Mapping[int, int]) -> Expression:
    factors = (
        bases[which] if power == 1 else Binary("^", bases[which], Number(power))
        for which, power in powers.items()
    )
    return functools.reduce(lambda left, right: Binary("*", left, right), factors)
