"""The features that the search may try, each with the price that it must earn back.

The best of k useless candidates gains about 2·log k by luck, so that is the price of one of k.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import (
    CATEGORY,
    POLY,
    Binary,
    Call,
    Expression,
    Number,
    Variable,
    columns_of,
)
from ridgelab.engine.features.printing import source
from ridgelab.engine.search.screening import Input
from ridgelab.engine.tables.table import Kind, Table

HIGHEST_DEGREE = 10
_PRICE_OF_A_CURVE = 6.0
_FEW_VALUES = 24


@dataclass(frozen=True)
class Candidate:
    expression: Expression
    price: float = field(compare=False)
    factors: int = field(default=1, compare=False)
    """How many columns it multiplies or divides."""

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.expression)

    def feature(self, table: Table) -> Feature:
        typed = _as_typed(self.expression, table)
        text = source(typed)
        # A column headed "a * b" would be read in place of the product.
        while (column := table.find(text)) and typed != Variable(column.name):
            text = f"({text})"
        return Feature(text, searched=True)


@dataclass(frozen=True)
class Proposal:
    chosen: tuple[Candidate, ...]
    cost: float = 0.0
    """The search's own measure, which settles ties between models of one size."""


def _as_typed(expression: Expression, table: Table) -> Expression:
    """A text column is a category without saying so."""
    match expression:
        case Call("category", (Variable(name),)) if table.by_name[name].kind is Kind.TEXT:
            return Variable(name)
        case Binary(operator, left, right):
            return Binary(operator, _as_typed(left, table), _as_typed(right, table))
    return expression


def _price(choices: float) -> float:
    return 2 + 2 * math.log(choices)


def plain(item: Input, among: int) -> Candidate:
    """`among` is the number of inputs that there were to choose from."""
    column = Variable(item.name)
    return Candidate(Call(CATEGORY, (column,)) if item.is_text else column, _price(among))


def _forms(item: Input) -> list[tuple[Expression, float]]:
    """The column, and the column held level beyond its cap; each with what it adds to a price."""
    x = Variable(item.name)
    return [(x, 0.0)] + ([] if item.cap is None else [(Call("min", (x, Number(item.cap))), 4.0)])


def is_plain_or_capped(candidate: Candidate) -> bool:
    return isinstance(part := candidate.expression, Variable) or (
        isinstance(part, Call) and part.function == "min"
    )


def polynomial(item: Input, degree: int, among: int) -> Candidate:
    return Candidate(Call(POLY, (Variable(item.name), Number(degree))), _price(among) + degree)


def degrees(item: Input, highest: int) -> range:
    """From 2. A high degree through few values swings wildly between and beyond them."""
    supported = min(item.distinct - 1, max(3, item.distinct // 3))
    return range(2, 0 if item.is_text else min(highest, supported) + 1)


def shapes(item: Input, among: int, highest_degree: int) -> Iterator[Candidate]:
    """The column itself and its curves, where they are defined on every row."""
    yield plain(item, among)
    if item.is_text or item.distinct < 3:
        return
    for degree in degrees(item, highest_degree):
        yield polynomial(item, degree, among)
    if item.column.kind is Kind.DATE:  # Its zero is arbitrary, so a root or a log means nothing.
        return
    x = Variable(item.name)
    curves: list[Expression] = [Binary("^", x, Number(2)), Binary("^", x, Number(3))]
    if item.lowest >= 0:
        curves.append(Call("sqrt", (x,)))
    if item.lowest > 0:
        curves += [Call("log", (x,)), Binary("/", Number(1), x)]
    for capped, _ in _forms(item)[1:]:
        curves += [capped, Call(POLY, (capped, Number(2)))]
    if item.distinct <= _FEW_VALUES and item.rarest > 1 and item.lowest.is_integer():
        curves.append(Call(CATEGORY, (x,)))
    yield from (Candidate(curve, _price(among) + _PRICE_OF_A_CURVE) for curve in curves)


def products(base: Candidate, item: Input, among: int) -> Iterator[Candidate]:
    for form, extra in _forms(item):
        price = base.price + _price(among) + extra
        yield Candidate(Binary("*", base.expression, form), price, base.factors + 1)


def ratios(base: Candidate, item: Input, among: int) -> Iterator[Candidate]:
    """`base` over a column that is never 0, and over its square."""
    if item.lowest > 0:
        x, price = Variable(item.name), base.price + _price(among)
        yield Candidate(Binary("/", base.expression, x), price + 2, base.factors + 1)
        square = Binary("^", x, Number(2))
        yield Candidate(Binary("/", base.expression, square), price + 6, base.factors + 2)


def pairings(first: Input, second: Input, among: int) -> Iterator[Candidate]:
    """The product of two columns of numbers, and their ratios."""
    for form, extra in _forms(first):
        yield from products(Candidate(form, _price(among) + extra), second, among)
    yield from ratios(plain(first, among), second, among)
    yield from ratios(plain(second, among), first, among)
