"""Undoes a transformed target, so that a model of log(price) can speak of price."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, thinned
from ridgelab.engine.features.expression import (
    COMPARISONS,
    Binary,
    Call,
    Expression,
    Named,
    Negate,
    Number,
    Variable,
    columns_of,
    evaluate,
)
from ridgelab.engine.features.terms import FittedRows

_INVERSES = {"+": "-", "-": "+", "*": "/", "/": "*"}


@dataclass(frozen=True)
class OriginalUnits:
    column: str
    target: Expression

    def undo(self, prediction: Expression) -> Expression:
        """The column's value, as an expression around the model's `prediction`."""
        undone = _undone(self.target, prediction)
        assert undone is not None
        return undone

    def values(self, predictions: Floats) -> Floats:
        return evaluate(self.undo(Variable("")), {"": predictions}, len(predictions))

    def interval(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """NaN where the interval spans a break, as one of 1 / price does at 0."""
        first, middle, last = self.values(low), self.values(low / 2 + high / 2), self.values(high)
        low, high = np.minimum(first, last), np.maximum(first, last)
        whole = (low <= middle) & (middle <= high)
        return np.where(whole, low, np.nan), np.where(whole, high, np.nan)


def original_units(target: Expression, fitted: FittedRows) -> OriginalUnits | None:
    """None if the target is a plain column, or cannot be undone."""
    names = columns_of(target)
    if isinstance(target, Variable) or len(names) != 1 or _undone(target, Number(0)) is None:
        return None
    units = OriginalUnits(names[0], target)
    sample = thinned(fitted.values(Variable(names[0])), 1000)
    back = units.values(evaluate(target, {names[0]: sample}, len(sample)))
    # A square, say, can be undone only for values of one sign.
    return units if np.allclose(back, sample, 1e-6, 1e-9 * np.abs(sample).max()) else None


def _undone(target: Expression, value: Expression) -> Expression | None:
    match target:
        case Variable():
            return value
        case Named(_, body):
            return _undone(body, value)
        case Negate(operand):
            return _undone(operand, Negate(value))
        case Call(function, (operand,)):
            inverses: dict[str, Expression] = {
                "log": Call("exp", (value,)),
                "exp": Call("log", (value,)),
                "log10": Binary("^", Number(10), value),
                "log2": Binary("^", Number(2), value),
                "sqrt": Binary("^", Call("max", (value, Number(0))), Number(2)),
            }
            return _undone(operand, inverses[function]) if function in inverses else None
        case Binary(operator) if operator in COMPARISONS:
            return None
        case Binary(operator, left, right) if not columns_of(right):
            if operator == "^":
                return _undone(left, Binary("^", value, Binary("/", Number(1), right)))
            return _undone(left, Binary(_INVERSES[operator], value, right))
        case Binary(operator, left, right) if not columns_of(left) and operator != "^":
            if operator in "-/":
                return _undone(right, Binary(operator, left, value))
            return _undone(right, Binary("-" if operator == "+" else "/", value, left))
    return None
