"""Expression trees as text: in the feature language, or as a short label for people."""

import re

from ridgelab.engine.features.expression import (
    COMPARISONS,
    Binary,
    Bumps,
    Call,
    Component,
    Constant,
    Expression,
    Indicator,
    Named,
    Negate,
    Number,
    Spline,
    Text,
    Variable,
    children,
)
from ridgelab.engine.features.grammar import NUMBER, PLAIN_NAME
from ridgelab.engine.wording import exact, short, superscript

COMPARISON, SUM, PRODUCT, SIGNED, POWER, ATOM = range(6)
_STRENGTHS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}
_LABEL_SIGNS = {"-": "−", "*": "×", "<=": "≤", ">=": "≥", "!=": "≠"}
_READS_AS_ARITHMETIC = re.compile(rf"^{NUMBER}$|^[^(]*[-+*/^<>=,&|]|[,`]")


def quoted(name: str) -> str:
    return name if re.fullmatch(PLAIN_NAME, name) else f"`{name.replace('`', '``')}`"


def source(expression: Expression) -> str:
    """Text that parses back to the same tree. A named term prints as its name."""
    return _text(expression, COMPARISON, for_people=False)


def label(expression: Expression) -> str:
    """A short reading, such as (size − 520)², that can be typed back.

    Numbers are rounded, and a name has backticks only where it would read as arithmetic.
    """
    if isinstance(expression, Variable | Named):
        return expression.name
    return _text(expression, COMPARISON, for_people=True)


def strength(expression: Expression) -> int:
    """How tightly the outermost operation binds, from COMPARISON to ATOM."""
    match expression:
        case Binary("==", Call(), Number(_, word)) if word:
            return ATOM
        case Binary(operator):
            return COMPARISON if operator in COMPARISONS else _STRENGTHS[operator]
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
        case Text(word) | Number(_, word) if word or isinstance(expression, Text):
            text = '"' + word.replace('"', '""') + '"'
        case Number(value):
            text = short(value).replace(",", "") if for_people else exact(value)
        case Constant(name):
            text = f"?{name}"
        case Variable(name) | Named(name):
            text = name if for_people and not _READS_AS_ARITHMETIC.search(name) else quoted(name)
        case Binary("==", Call() as subject, Number(_, word)) if word:
            text = f"{part(subject, ATOM)}[{word}]"
        case Indicator(column, level):
            text = f"{part(Variable(column), ATOM) if for_people else column}[{level}]"
        case Component(smoother, index):
            text = f"{smoother.name}[{index + 1}]"
        case Spline() | Bumps():
            text = expression.name or part(Call("smooth", children(expression)), ATOM)
        case Negate(operand):
            text = ("−" if for_people else "-") + part(operand, SIGNED)
        case Binary("^", base, Number(power)) if (
            for_people and power % 1 == 0 and abs(power) < 1000
        ):
            text = part(base, ATOM) + superscript(int(power))
        case Binary("^", base, exponent):
            text = f"{part(base, ATOM)}^{part(exponent, SIGNED)}"
        case Binary(operator, left, right):
            sign = _LABEL_SIGNS.get(operator, operator) if for_people else operator
            # Rounding a threshold would change which rows pass it.
            shown = source(right) if own == COMPARISON and isinstance(right, Number) else ""
            shown = shown or part(right, own + 1)
            text = f"{part(left, max(own, SUM))} {sign} {shown}"
        case Call("season", (date, Number(_, "year"))):
            text = f"season({part(date, COMPARISON)})"
        case Call("all"):
            text = "all"
        case Call("sqrt", (operand,)) if for_people:
            text = "√" + part(operand, ATOM)
            own = SIGNED
        case Call(function, arguments):
            text = f"{function}({', '.join(part(argument, COMPARISON) for argument in arguments)})"
    return f"({text})" if own < needed else text
