"""Expression trees, and their evaluation with NumPy."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.cubics import cubic_values
from ridgelab.engine.features.date_parts import DATE_PARTS
from ridgelab.engine.features.matern import bump_values


@dataclass(frozen=True)
class Number:
    value: float
    word: str = field(default="", compare=False)
    """How people know the value, if not by its digits: a date, or a month's name."""


@dataclass(frozen=True)
class Text:
    """A level or a date as typed. Binding leaves none."""

    text: str
    position: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Constant:
    """`?name`: a number to be fitted."""

    name: str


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


@dataclass(frozen=True, eq=False)
class Spline:
    """A piecewise cubic: a + r·(b + r·(c + r·d)), where r runs from 0 to 1 between two knots.

    Past the outer knots the argument stays at them, or wraps round if `periodic`.
    """

    argument: "Expression"
    knots: Floats
    pieces: Floats
    """A row of a, b, c, d for each piece."""
    periodic: bool = False
    name: str = ""
    """The smooth that it is the sum of, if any."""


@dataclass(frozen=True, eq=False)
class Bumps:
    """Σ weight·(1 + d)·e⁻ᵈ, where d is the distance from the arguments to each centre."""

    arguments: tuple["Expression", ...]
    centres: Floats
    weights: Floats
    name: str = ""


@dataclass(frozen=True, eq=False)
class Smoother:
    """The curves or surfaces that one smooth adds up."""

    name: str
    family: Spline | Bumps
    """Its pieces or weights have one more axis, so it computes a column for each component."""


@dataclass(frozen=True)
class Component:
    """One term of a smooth: `scale` times one of its curves or surfaces."""

    smoother: Smoother
    index: int
    scale: float = 1.0


Expression: TypeAlias = (
    Number
    | Text
    | Constant
    | Variable
    | Negate
    | Binary
    | Call
    | Named
    | Indicator
    | Spline
    | Bumps
    | Component
)


def component_count(family: Spline | Bumps) -> int:
    return int((family.pieces if isinstance(family, Spline) else family.weights).shape[-1])


def combined(parts: Sequence[tuple[Component, float]]) -> Spline | Bumps:
    """The sum of one smooth's components, each times its coefficient, as a single node."""
    smoother = parts[0][0].smoother
    family = replace(smoother.family, name=smoother.name)
    indices = [component.index for component, _ in parts]
    shares = np.array([component.scale * coefficient for component, coefficient in parts])
    if isinstance(family, Spline):
        return replace(family, pieces=family.pieces[..., indices] @ shares)
    return replace(family, weights=family.weights[:, indices] @ shares)


def _comparison(holds: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, holds(a, b))


def _filled(values: Any, fill: Any = None) -> Any:
    """Until the fitted rows give a `fill`, any known value shows where a term is defined."""
    missing = np.isnan(values)
    if fill is None:
        fill = np.nan if missing.all() else np.nanmedian(values)
    return np.where(missing, fill, values)


COMPARISONS = {
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "==": _comparison(np.equal),
    "!=": _comparison(np.not_equal),
}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    **COMPARISONS,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "abs": np.abs,
    "sign": np.sign,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "atan": np.arctan,
    "tanh": np.tanh,
    "min": lambda *values: functools.reduce(np.minimum, values),
    "max": lambda *values: functools.reduce(np.maximum, values),
    "filled": _filled,
    **DATE_PARTS,
}
FILLED = "filled"
POLY = "poly"
CATEGORY = "category"
SMOOTH = "smooth"
SEASON = "season"
ALL = "all"
GROUPS = (POLY, CATEGORY, SMOOTH, SEASON, ALL)
"""The calls that stand for several terms."""


_LEAVES = frozenset([Number, Variable, Indicator, Constant, Text])


def children(expression: Expression) -> tuple[Expression, ...]:
    if type(expression) in _LEAVES:  # Most parts are, and a match tries each class in turn.
        return ()
    match expression:
        case Binary(_, left, right):
            return (left, right)
        case Negate(inner) | Named(_, inner) | Spline(inner):
            return (inner,)
        case Component(smoother):
            return children(smoother.family)
        case Call(_, arguments) | Bumps(arguments):
            return arguments
    return ()


def walk(expression: Expression) -> Iterator[tuple[Expression, int]]:
    """Every part and its depth, left to right. No recursion, so it can measure any tree."""
    waiting = [(expression, 1)]
    while waiting:
        part, depth = waiting.pop()
        yield part, depth
        if below := children(part):
            waiting += [(child, depth + 1) for child in reversed(below)]


def parts_of(*expressions: Expression) -> list[Expression]:
    """As `walk` finds them, but quicker."""
    parts, waiting = [], list(reversed(expressions))
    while waiting:
        parts.append(part := waiting.pop())
        waiting += children(part)[::-1]
    return parts


def rewritten(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The tree with `change` applied to every part, from the leaves up."""
    match expression:
        case Negate(operand):
            expression = Negate(rewritten(operand, change))
        case Named(name, body):
            expression = Named(name, rewritten(body, change))
        case Binary(operator, left, right):
            expression = Binary(operator, rewritten(left, change), rewritten(right, change))
        case Spline(argument):
            expression = replace(expression, argument=rewritten(argument, change))
        case Call(_, arguments) | Bumps(arguments):
            changed = tuple(rewritten(argument, change) for argument in arguments)
            expression = replace(expression, arguments=changed)
    return change(expression)


def constants_of(*expressions: Expression) -> tuple[str, ...]:
    """The names of the constants to be fitted, in order of appearance."""
    parts = parts_of(*expressions)
    return tuple(dict.fromkeys(part.name for part in parts if isinstance(part, Constant)))


def with_constants(expression: Expression, values: Mapping[str, float]) -> Expression:
    """The expression with a number for each constant that `values` names."""

    def substituted(part: Expression) -> Expression:
        if isinstance(part, Constant) and part.name in values:
            return Number(float(values[part.name]))
        return part

    return rewritten(expression, substituted)


def calls_of(function: str, *expressions: Expression) -> list[Call]:
    parts = parts_of(*expressions)
    return [part for part in parts if isinstance(part, Call) and part.function == function]


def smooths_of(*expressions: Expression) -> list[Call]:
    """The calls of `smooth` and `season` in bound expressions."""
    return [*calls_of(SMOOTH, *expressions), *calls_of(SEASON, *expressions)]


def is_condition(expression: Expression) -> bool:
    """Whether the expression is a test, which gives 1 or 0."""
    return isinstance(expression, Indicator) or (
        isinstance(expression, Binary) and expression.operator in COMPARISONS
    )


def required_columns(*expressions: Expression) -> tuple[str, ...]:
    """The columns in which a row needs a value: all that are read outside `filled`."""
    required: list[Expression] = []
    waiting = list(reversed(expressions))
    while waiting:
        part = waiting.pop()
        if isinstance(part, Call) and part.function == FILLED:
            waiting += part.arguments[1:]
        elif isinstance(part, Variable | Indicator):
            required.append(part)
        else:
            waiting += reversed(children(part))
    return columns_of(*required)


def columns_of(*expressions: Expression) -> tuple[str, ...]:
    """The columns that the expressions read, in order of appearance."""
    names = [
        part.name if isinstance(part, Variable) else part.column
        for part in parts_of(*expressions)
        if isinstance(part, (Variable, Indicator))
    ]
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
        case Spline(argument, knots, pieces, periodic):
            return cubic_values(knots, pieces, compute(argument, inputs), periodic)
        case Bumps(arguments, centres, weights):
            points = np.column_stack([compute(argument, inputs) for argument in arguments])
            return bump_values(points, centres, weights)
        case Component():
            return compute(combined([(expression, 1.0)]), inputs)
        case Constant(name):
            raise InputError(f"?{name} has no value here: constants are fitted only in terms.")
