"""The tree that every format prints: sums of products of the feature language's expressions.

A sum is flat, so that thousands of terms need no deep recursion.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.features.expression import (
    Bumps,
    Component,
    Expression,
    Number,
    Spline,
    Variable,
    compute,
    rewritten,
    walk,
)

ALL_DIGITS = 17
SURE_DIGITS = 15
"""A double holds any decimal of this length, and a spreadsheet reads no more."""


@dataclass(frozen=True)
class Summand:
    coefficient: float
    factors: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Sum:
    parts: tuple[Summand, ...]


Node: TypeAlias = Expression | Sum


def value_of(node: Node | Summand, inputs: Inputs) -> Any:
    """In the order of operations that is printed. The caller sets the floating-point errors."""
    if isinstance(node, Sum):
        return sum((value_of(part, inputs) for part in node.parts), np.float64(0))
    if isinstance(node, Summand):
        product = node.coefficient
        for factor in node.factors:
            product = product * value_of(factor, inputs)
        return product
    return compute(node, inputs)


def leaves(tree: Sum) -> Iterator[Expression]:
    for part in tree.parts:
        for factor in part.factors:
            if isinstance(factor, Sum):
                yield from leaves(factor)
            else:
                yield factor


def to_digits(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def holds_smooth(expression: Expression) -> bool:
    return any(isinstance(part, Spline | Bumps | Component) for part, _ in walk(expression))


def rounded(tree: Sum, digits: int, table_digits: int) -> Sum:
    """The tree with the numbers that a reader would see."""

    def table(values: Floats) -> Floats:
        return np.reshape([to_digits(value, table_digits) for value in values.flat], values.shape)

    def number(part: Expression) -> Expression:
        """A typed or chosen number stays whole; a computed one, such as a mean, does not."""
        match part:
            case Number(value, "") if value != np.pi and value != to_digits(value, SURE_DIGITS):
                return Number(to_digits(value, digits))
            case Spline() if table_digits < ALL_DIGITS:
                return replace(part, knots=table(part.knots), pieces=table(part.pieces))
            case Bumps() if table_digits < ALL_DIGITS:
                return replace(part, centres=table(part.centres), weights=table(part.weights))
        return part

    def factor(node: Node) -> Node:
        if isinstance(node, Sum):
            return rounded(node, digits, table_digits)
        return node if isinstance(node, Variable) else rewritten(node, number)

    return Sum(
        tuple(
            Summand(to_digits(part.coefficient, digits), tuple(map(factor, part.factors)))
            for part in tree.parts
        )
    )
