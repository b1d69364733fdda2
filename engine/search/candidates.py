"""The features that the search may try, each with the price that it must earn back.

The best of k useless candidates gains about 2·log k by luck, so that is the price of one of k.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.date_parts import DAYS_A_YEAR
from ridgelab.engine.features.expression import (
    CATEGORY,
    POLY,
    SEASON,
    SMOOTH,
    Binary,
    Call,
    Expression,
    Indicator,
    Named,
    Number,
    Text,
    Variable,
    columns_of,
    rewritten,
)
from ridgelab.engine.features.printing import source
from ridgelab.engine.features.terms import shifted
from ridgelab.engine.search.screening import Predictor
from ridgelab.engine.tables.table import Kind, Table

_PRICE_OF_A_CURVE = 6.0
_LUCKY_SHARE = 0.8
_WAVES = (7, 16, 40)
_SEASON_WAVES = 6
_DECADES_APART = 10


@dataclass(frozen=True)
class Candidate:
    expression: Expression
    price: float = field(default=0.0, compare=False)
    factors: int = field(default=1, compare=False)
    """How many columns it multiplies or divides."""
    shape_of: str = field(default="", compare=False)
    """The column whose whole curve it is, if any."""
    is_plain: bool = field(default=False, compare=False)
    is_rule: bool = field(default=False, compare=False)
    waves: int = 0
    """For a smooth or a season: how many columns stand in for it while it is a candidate."""

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.expression)

    def feature(self, table: Table) -> Feature:
        typed = rewritten(self.expression, functools.partial(_as_typed, table=table))
        text = source(typed)
        if isinstance(typed, Named):  # It only lends its name to a later feature.
            return Feature(f"{text} = {source(typed.body)}", enabled=False, searched=True)
        # A column headed "a * b" would be read in place of the product.
        while (column := table.find(text)) and typed != Variable(column.name):
            text = f"({text})"
        return Feature(text, searched=True)


@dataclass(frozen=True)
class Proposal:
    chosen: tuple[Candidate, ...]
    luck: float = 0.0
    """About how much of its validation score, in rows · log(error), it owes to being chosen."""


def proposal_of(chosen: Sequence[Candidate]) -> Proposal:
    return Proposal(tuple(chosen), _LUCKY_SHARE * sum(candidate.price for candidate in chosen))


def _as_typed(part: Expression, table: Table) -> Expression:
    """Without what goes without saying: that text is a category, and a date's season a year."""
    match part:
        case Call("category", (subject,)):
            is_text = table.by_name[columns_of(subject)[0]].kind is Kind.TEXT
            return subject if is_text or isinstance(subject, Call) else part
        case Call("season", (Variable() as date, Number(period))) if period == DAYS_A_YEAR:
            return Call(SEASON, (date,))
        case Indicator(column, level):
            return Binary("==", Variable(column), Text(level))
        case Binary("-", Number(1.0), Binary("==", column_value, Text() as word)):
            return Binary("!=", column_value, word)
    return part


def _price(choices: float) -> float:
    return 2 + 2 * math.log(choices)


def plain(x: Predictor, among: int) -> Candidate:
    """`among` is the number of predictors that there were to choose from."""
    return Candidate(x.expression, _price(among), shape_of=x.name, is_plain=True)


def _curve(x: Predictor, expression: Expression, price: float, waves: int = 0) -> Candidate:
    return Candidate(expression, price, shape_of=x.name, waves=waves)


def polynomials(x: Predictor, among: int, highest: int) -> Iterator[Candidate]:
    """From degree 2: of the column and, if it spans decades, of its logarithm."""
    # A high degree through few values swings wildly between and beyond them.
    supported = 0 if x.is_text else min(x.distinct - 1, max(3, x.distinct // 3), highest)
    for degree in range(2, supported + 1):
        yield _curve(x, Call(POLY, (x.expression, Number(degree))), _price(among) + degree)
        if x.highest > _DECADES_APART * x.lowest > 0 and not x.is_date:
            logarithm = Call(POLY, (Call("log", (x.above_zero,)), Number(degree)))
            yield _curve(x, logarithm, _price(among) + degree + _PRICE_OF_A_CURVE)


def smooths(x: Predictor, among: int) -> Iterator[Candidate]:
    """The same smooth, with ever more supple stand-ins."""
    for waves, fewer in zip(_WAVES, (3, *_WAVES), strict=False):
        if not x.is_text and x.distinct > fewer + 1:
            yield _curve(x, Call(SMOOTH, (x.expression,)), _price(among) + 8, waves)


def cycles(x: Predictor, among: int) -> Iterator[Candidate]:
    """A date's yearly, weekly and daily patterns, where it covers them more than once."""
    span, price = x.highest - x.lowest, _price(among) + 4
    if not x.is_date:
        return
    if span > 1.5 * DAYS_A_YEAR:
        yield season(x, DAYS_A_YEAR, price)
    if span > 13 and x.distinct > span / 3:
        yield Candidate(Call(CATEGORY, (Call("weekday", (x.expression,)),)), price)
    if span > 2 and x.distinct > 2 * span:
        yield season(x, 1.0, price)


def season(x: Predictor, period: float, price: float) -> Candidate:
    return Candidate(Call(SEASON, (x.expression, Number(period))), price, waves=_SEASON_WAVES)


def _capped(x: Predictor) -> list[Expression]:
    """The column held level beyond its cap, if it has one."""
    return [] if x.cap is None else [Call("min", (x.expression, Number(x.cap)))]


def transforms(x: Predictor, among: int) -> Iterator[Candidate]:
    """Powers, roots and logs, where they are defined on every row and 0 means something."""
    if x.is_text or x.is_date or x.distinct < 3:
        return
    column = x.expression
    curves: list[Expression] = [Binary("^", column, Number(2)), Binary("^", column, Number(3))]
    if x.lowest >= 0:
        curves.append(Call("sqrt", (column,)))
    if x.lowest > 0:
        curves += [Call("log", (x.above_zero,)), Binary("/", Number(1), x.above_zero)]
    yield from (_curve(x, curve, _price(among) + _PRICE_OF_A_CURVE) for curve in curves)


def shapes(x: Predictor, among: int, highest_degree: int) -> Iterator[Candidate]:
    """The column itself and its curves."""
    yield plain(x, among)
    yield from polynomials(x, among, highest_degree)
    yield from transforms(x, among)
    for capped in _capped(x):
        for curve in capped, Call(POLY, (capped, Number(2))):
            yield _curve(x, curve, _price(among) + _PRICE_OF_A_CURVE)
    yield from cycles(x, among)


def _factors(x: Predictor, among: int) -> Iterator[Candidate]:
    """The column's forms for a product. One far from 0 is also centred, lest the terms cancel."""
    yield Candidate(x.expression, _price(among))
    if x.offset:
        yield Candidate(shifted(x.expression, x.offset), _price(among) + 1)
    yield from (Candidate(capped, _price(among) + 4) for capped in _capped(x))


def products(base: Candidate, x: Predictor, among: int) -> Iterator[Candidate]:
    for factor in _factors(x, among):
        product = Binary("*", base.expression, factor.expression)
        yield Candidate(product, base.price + factor.price, base.factors + 1, is_rule=base.is_rule)


def centred_product(first: Predictor, second: Predictor, among: int) -> Candidate:
    factors = (shifted(x.expression, x.offset) for x in (first, second))
    return Candidate(Binary("*", *factors), 2 * _price(among), factors=2)


def ratios(base: Candidate, x: Predictor, among: int) -> Iterator[Candidate]:
    """`base` over a column that is never 0, and over its square."""
    if x.lowest > 0:
        price = base.price + _price(among)
        yield Candidate(Binary("/", base.expression, x.above_zero), price + 2, base.factors + 1)
        square = Binary("^", x.above_zero, Number(2))
        yield Candidate(Binary("/", base.expression, square), price + 6, base.factors + 2)


def pairings(first: Predictor, second: Predictor, among: int) -> Iterator[Candidate]:
    """The product of two columns of numbers, and their ratios."""
    for factor in _factors(first, among):
        yield from products(factor, second, among)
    if not (first.offset and second.offset):  # Such a ratio is all but a difference.
        yield from ratios(plain(first, among), second, among)
        yield from ratios(plain(second, among), first, among)


def rule(conditions: Sequence[Expression], among: int) -> Candidate:
    """Each condition was chosen among the columns and among their thresholds."""
    box = functools.reduce(lambda left, right: Binary("*", left, right), conditions)
    return Candidate(box, len(conditions) * (_price(among) + 6), len(conditions), is_rule=True)
