"""Expression trees, and their evaluation with NumPy."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Variable:
    """A name as typed; after binding, a column of the table."""

    name: str
    position: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Negate:
    operand: "Expression"


@dataclass(frozen=True)
class Binary:
    operator: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Expression", ...]
    position: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Named:
    """`name = body`, and each later use of that name."""

    name: str
    body: "Expression"


@dataclass(frozen=True)
class Indicator:
    """1 where `column` holds `value`, which people know as `level`; else 0."""

    column: str
    level: str
    value: float


Expression: TypeAlias = Number | Variable | Negate | Binary | Call | Named | Indicator

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": np.sqrt,
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "min": lambda *values: functools.reduce(np.minimum, values),
    "max": lambda *values: functools.reduce(np.maximum, values),
}
POLY = "poly"
CATEGORY = "category"


def children(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Negate(inner) | Named(_, inner):
            return (inner,)
        case Binary(_, left, right):
            return (left, right)
        case Call(_, arguments):
            return arguments
    return ()


def walk(expression: Expression) -> Iterator[tuple[Expression, int]]:
    """Every part and its depth, left to right. No recursion, so it can measure any tree."""
    waiting = [(expression, 1)]
    while waiting:
        part, depth = waiting.pop()
        yield part, depth
        waiting += [(child, depth + 1) for child in reversed(children(part))]


def columns_of(*expressions: Expression) -> tuple[str, ...]:
    """The columns that the expressions read, in order of appearance."""
    names = (
        part.name if isinstance(part, Variable) else part.column
        for expression in expressions
        for part, _ in walk(expression)
        if isinstance(part, Variable | Indicator)
    )
    return tuple(dict.fromkeys(names))


def evaluate(expression: Expression, inputs: Inputs, count: int) -> Floats:
    """`count` values, NaN or infinite where undefined. Read-only: it may be an input itself."""
    if isinstance(expression, Variable):
        return inputs[expression.name]
    with np.errstate(all="ignore"):
        return np.broadcast_to(compute(expression, inputs), count)


def compute(expression: Expression, inputs: Inputs) -> Any:
    """An array, or a scalar for a constant, under the caller's floating-point error settings."""
    match expression:
        case Number(value):
            return np.float64(value)
        case Variable(name):
            return inputs[name]
        case Negate(operand):
            return -compute(operand, inputs)
        case Binary(operator, left, right):
            return OPERATORS[operator](compute(left, inputs), compute(right, inputs))
        case Call(function, arguments):
            return FUNCTIONS[function](*(compute(argument, inputs) for argument in arguments))
        case Named(_, body):
            return compute(body, inputs)
        case Indicator(column, _, value):
            return (inputs[column] == value).astype(float)
