"""The features that the search may try, each with the price that it must earn back.

The best of k useless candidates gains about 2·log k by luck, so that is the price of one of k.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.features.binding import Feature
from engine.features.expression import (
    CATEGORY,
    POLY,
    Binary,
    Call,
    Expression,
    Number,
    Variable,
    columns_of,
)
from engine.features.printing import source
from engine.selection.searching.inputs import Input
from engine.tables.table import Kind, Table

HIGHEST_DEGREE = 10
_SHAPES = 6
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


def polynomial(item: Input, degree: int, among: int) -> Candidate:
    return Candidate(Call(POLY, (Variable(item.name), Number(degree))), _price(among) + degree)


def shapes(item: Input, among: int, highest_degree: int) -> Iterator[Candidate]:
    """The column itself and its curves, where they are defined on every row."""
    yield plain(item, among)
    if item.is_text or item.distinct < 3:
        return
    for degree in range(2, min(highest_degree, item.distinct - 1) + 1):
        yield polynomial(item, degree, among)
    if item.column.kind is Kind.DATE:  # Its zero is arbitrary, so a root or a log means nothing.
        return
    x = Variable(item.name)
    curves: list[Expression] = [Binary("^", x, Number(2)), Binary("^", x, Number(3))]
    if item.lowest >= 0:
        curves.append(Call("sqrt", (x,)))
    if item.lowest > 0:
        curves += [Call("log", (x,)), Binary("/", Number(1), x)]
    if item.distinct <= _FEW_VALUES and item.lowest.is_integer():
        curves.append(Call(CATEGORY, (x,)))
    yield from (Candidate(curve, _price(among * _SHAPES)) for curve in curves)


def extensions(base: Candidate, item: Input, among: int) -> Iterator[Candidate]:
    """`base` times a column of numbers, over it, and over its square."""
    x, factors = Variable(item.name), base.factors + 1
    price = base.price + _price(among)
    yield Candidate(Binary("*", base.expression, x), price, factors)
    if item.lowest > 0:
        yield Candidate(Binary("/", base.expression, x), price + 2, factors)
        square = Binary("^", x, Number(2))
        yield Candidate(Binary("/", base.expression, square), price + 6, factors + 1)


def pairings(first: Input, second: Input, among: int) -> Iterator[Candidate]:
    """The product of two columns of numbers, and their ratios."""
    yield from extensions(plain(first, among), second, among)
    _, *ratios = extensions(plain(second, among), first, among)
    yield from ratios


def surface(first: Input, second: Input, among: int) -> Candidate:
    """For a product about the columns' means, of which no single term shows anything."""
    arguments = (Variable(first.name), Variable(second.name), Number(2))
    return Candidate(Call(POLY, arguments), 2 * _price(among) + 4, 2)


def slopes(category: Input, item: Input, among: int) -> Candidate:
    """A slope of its own for each level."""
    return next(extensions(plain(category, among), item, among))
