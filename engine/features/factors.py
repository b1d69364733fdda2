"""Sees a term as a constant times a product of (atom − root) factors.

An atom is whatever cannot be taken apart like that: a column, √size, a sum of two columns.
"""

import math
from typing import NamedTuple

from ridgelab.engine.features.expression import (
    COMPARISONS,
    Binary,
    Component,
    Expression,
    Named,
    Negate,
    Number,
)
from ridgelab.engine.limits import MAX_DEGREE

_MOST_COLUMNS_FOR_A_TERM = 128


class Factors(NamedTuple):
    constant: float
    roots: dict[Expression, tuple[float, ...]]


def factorise(expression: Expression, in_poly: bool) -> Factors:
    factors = _factorise(expression)
    # A product of k atoms needs 2ᵏ basis columns. A poly's terms share theirs; a lone one cannot.
    columns = math.prod(len(roots) + 1 for roots in factors.roots.values())
    return factors if in_poly or columns <= _MOST_COLUMNS_FOR_A_TERM else _atom(expression)


def _atom(expression: Expression) -> Factors:
    return Factors(1.0, {expression: (0.0,)})


def _factorise(expression: Expression) -> Factors:
    match expression:
        case Number(value):
            return Factors(value, {})
        case Component(smoother, index, scale):
            return Factors(scale, {Component(smoother, index): (0.0,)})
        case Named(_, body):
            return _factorise(body)
        case Negate(operand):
            inner = _factorise(operand)
            return Factors(-inner.constant, inner.roots)
        case Binary(operator, left, right) if operator not in COMPARISONS:
            sides = _factorise(left), _factorise(right)
            if operator in "+-":  # In a·b − 5, the atom is a·b.
                sides = _as_line(left, sides[0]), _as_line(right, sides[1])
            combined = _combined(operator, *sides)
            if combined and all(len(roots) <= MAX_DEGREE for roots in combined.roots.values()):
                return combined
    return _atom(expression)


def _as_line(expression: Expression, factors: Factors) -> Factors:
    return _atom(expression) if sum(map(len, factors.roots.values())) > 1 else factors


def _combined(operator: str, left: Factors, right: Factors) -> Factors | None:
    if operator == "*":
        roots = dict(left.roots)
        for atom, more in right.roots.items():
            roots[atom] = roots.get(atom, ()) + more
        return Factors(left.constant * right.constant, roots)
    if operator in "+-":
        right = Factors(right.constant * (-1 if operator == "-" else 1), right.roots)
        line, offset = (right, left) if right.roots else (left, right)
        if offset.roots or not line.constant or not line.roots:
            return None
        ((atom, (root,)),) = line.roots.items()
        return Factors(line.constant, {atom: (root - offset.constant / line.constant,)})
    if right.roots or not right.constant:
        return None
    if operator == "/":
        return Factors(left.constant / right.constant, left.roots)
    if right.constant % 1 or not 1 <= right.constant <= MAX_DEGREE:
        return None
    power = int(right.constant)
    constant = math.prod([left.constant] * power)
    return Factors(constant, {atom: roots * power for atom, roots in left.roots.items()})
