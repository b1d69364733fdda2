"""Expression trees as text: in the feature language, or as a short label for people."""

import re

from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Indicator,
    Named,
    Negate,
    Number,
    Variable,
)
from ridgelab.engine.features.grammar import PLAIN_NAME
from ridgelab.engine.wording import exact, short, superscript

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
_STRENGTHS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}
_LABEL_SIGNS = {"-": "−", "*": "×"}


def quoted(name: str) -> str:
    return name if re.fullmatch(PLAIN_NAME, name) else f"`{name.replace('`', '``')}`"


def source(expression: Expression) -> str:
    """Text that parses back to the same tree. A named term prints as its name."""
    return _text(expression, SUM, for_people=False)


def label(expression: Expression) -> str:
    """A short reading, such as (size − 520)², with rounded numbers and no backticks."""
    return _text(expression, SUM, for_people=True)


def strength(expression: Expression) -> int:
    """How tightly the outermost operation binds, from SUM to ATOM."""
    match expression:
        case Binary(operator):
            return _STRENGTHS[operator]
        case Negate():
            return SIGNED
        case Number(value) if value < 0:
            return SIGNED
    return ATOM


def _text(expression: Expression, needed: int, for_people: bool) -> str:
    def part(inner: Expression, needs: int) -> str:
        return _text(inner, needs, for_people)

    own = strength(expression)
    match expression:
        case Number(value):
            text = short(value) if for_people else exact(value)
        case Variable(name) | Named(name):
            text = name if for_people else quoted(name)
        case Indicator(column, level):
            text = f"{column}[{level}]"
        case Negate(operand):
            text = ("−" if for_people else "-") + part(operand, SIGNED)
        case Binary("^", base, Number(power)) if for_people and power % 1 == 0 and power < 1000:
            text = part(base, ATOM) + superscript(int(power))
        case Binary("^", base, exponent):
            text = f"{part(base, ATOM)}^{part(exponent, SIGNED)}"
        case Binary(operator, left, right):
            sign = _LABEL_SIGNS.get(operator, operator) if for_people else operator
            text = f"{part(left, own)} {sign} {part(right, own + 1)}"
        case Call("sqrt", (operand,)) if for_people:
            text = "√" + part(operand, ATOM)
            own = SIGNED
        case Call(function, arguments):
            text = f"{function}({', '.join(part(argument, SUM) for argument in arguments)})"
    return f"({text})" if own < needed else text
