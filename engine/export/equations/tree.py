"""The tree that every format prints: sums of products of the feature language's expressions.

A sum is flat, so that thousands of terms need no deep recursion.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ridgelab.engine.arrays import Inputs
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Named,
    Negate,
    Number,
    compute,
)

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


def rounded(tree: Sum, digits: int) -> Sum:
    """The tree with the numbers that a reader would see."""

    def factor(node: Node) -> Node:
        return rounded(node, digits) if isinstance(node, Sum) else _rounded(node, digits)

    return Sum(
        tuple(
            Summand(to_digits(part.coefficient, digits), tuple(map(factor, part.factors)))
            for part in tree.parts
        )
    )


def _rounded(expression: Expression, digits: int) -> Expression:
    """Numbers that were typed or chosen stay whole; a computed one, such as a mean, does not."""
    match expression:
        case Number(value) if value != np.pi and value != to_digits(value, SURE_DIGITS):
            return Number(to_digits(value, digits))
        case Negate(operand):
            return Negate(_rounded(operand, digits))
        case Binary(operator, left, right):
            return Binary(operator, _rounded(left, digits), _rounded(right, digits))
        case Call(_, arguments):
            return replace(expression, arguments=tuple(_rounded(a, digits) for a in arguments))
        case Named(name, body):
            return Named(name, _rounded(body, digits))
    return expression
