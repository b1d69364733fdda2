"""Walks the tree and places the brackets. Each format says only how its own signs are spelled."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ridgelab.engine.export.equations.tree import Node, Sum, Summand, holds_smooth
from ridgelab.engine.features.expression import (
    COMPARISONS,
    Binary,
    Bumps,
    Call,
    Expression,
    Indicator,
    Named,
    Negate,
    Number,
    Spline,
    Variable,
)
from ridgelab.engine.features.printing import ATOM, POWER, PRODUCT, SUM

Printed = tuple[str, int]
"""Text, and how tightly its outermost operation binds."""


class Printer(ABC):
    plus, minus, times, over, negative = " + ", " - ", " * ", " / ", "-"

    @abstractmethod
    def number(self, value: float) -> Printed:
        """Never negative."""

    @abstractmethod
    def variable(self, name: str) -> str: ...

    @abstractmethod
    def indicator(self, indicator: Indicator) -> str: ...

    @abstractmethod
    def power(self, base: Expression, exponent: Expression) -> Printed: ...

    @abstractmethod
    def call(self, function: str, arguments: Sequence[Expression]) -> Printed: ...

    @abstractmethod
    def comparison(self, operator: str, left: Expression, right: Expression) -> str:
        """1 or 0, as a number."""

    @abstractmethod
    def spline(self, spline: Spline) -> Printed: ...

    @abstractmethod
    def bumps(self, bumps: Bumps) -> Printed: ...

    def named(self, named: Named) -> Printed:
        return self.printed(named.body)

    def quotient(self, above: Expression, below: Expression) -> Printed:
        return self.text(above, PRODUCT) + self.over + self.text(below, POWER), PRODUCT

    def chain(self, first: str, links: Sequence[tuple[str, str]]) -> str:
        """`first`, then each (sign, operand), worked from left to right."""
        return first + "".join(sign + operand for sign, operand in links)

    def omits_one(self, part: Summand) -> bool:
        last = part.factors[-1]
        return part.coefficient == 1 and (isinstance(last, Sum) or holds_smooth(last))

    def text(self, node: Node, needed: int = SUM) -> str:
        text, own = self.printed(node)
        return f"({text})" if own < needed else text

    def printed(self, node: Node) -> Printed:
        match node:
            case Sum():
                return self.sum(node), SUM
            case Number(value):
                return self.printed(Negate(Number(-value))) if value < 0 else self.number(value)
            case Variable(name):
                return self.variable(name), ATOM
            case Indicator():
                return self.indicator(node), ATOM
            case Named():
                return self.named(node)
            case Negate(operand):
                # Always in brackets: a spreadsheet reads -x^2 as (-x)^2, and C has its own --x.
                return self.negative + self.text(operand, ATOM), SUM
            case Call(function, arguments):
                return self.call(function, arguments)
            case Spline():
                return self.spline(node)
            case Bumps():
                return self.bumps(node)
            case Binary(operator, left, right) if operator in COMPARISONS:
                return self.comparison(operator, left, right), ATOM
            case Binary("^", base, exponent):
                return self.power(base, exponent)
            case Binary("/", above, below):
                return self.quotient(above, below)
            case Binary(operator, left, right):
                own = PRODUCT if operator == "*" else SUM
                sign = {"+": self.plus, "-": self.minus, "*": self.times}[operator]
                return self.text(left, own) + sign + self.text(right, own + 1), own
        raise TypeError(f"A fitted model holds no {type(node).__name__}.")

    def sum(self, tree: Sum, line_break: str = "") -> str:
        """With a `line_break`, each part after the first starts a line."""
        first, *rest = tree.parts or [Summand(0.0)]
        opening = (self.negative if first.coefficient < 0 else "") + self.unsigned(first)
        plus, minus = (
            line_break + sign.lstrip() if line_break else sign for sign in (self.plus, self.minus)
        )
        links = [(minus if part.coefficient < 0 else plus, self.unsigned(part)) for part in rest]
        return self.chain(opening, links)

    def unsigned(self, part: Summand) -> str:
        texts = [self.text(factor, POWER) for factor in part.factors]
        if not (texts and self.omits_one(part)):
            texts.insert(0, self.number(abs(part.coefficient))[0])
        return self.chain(texts[0], [(self.times, text) for text in texts[1:]])
