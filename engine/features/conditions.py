"""Gives a meaning to comparisons with text, and to `and`, `or` and `not`."""

import math
import re

from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.features.date_parts import WORDS, days_of, word_for
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Indicator,
    Named,
    Number,
    Variable,
    columns_of,
    is_condition,
)
from ridgelab.engine.features.printing import label
from ridgelab.engine.tables.table import Column, Kind, Table, match_name

_TRUTHS = {"true": 1.0, "false": 0.0}


def compared_with_text(operator: str, subject: Expression, text: str, table: Table) -> Expression:
    """`subject` is bound, and a text column in it is still a plain variable."""
    if isinstance(subject, Variable) and table.by_name[subject.name].kind is Kind.TEXT:
        if operator not in ("==", "!="):
            raise InputError(f"“{subject.name}” is text, so compare it with == or !=.")
        level = _level(table.by_name[subject.name], text)
        return level if operator == "==" else logical("not", [level])
    return Binary(operator, subject, _value(subject, text.strip(), table))


def _level(column: Column, text: str) -> Indicator:
    usual = dict(column.respellings).get(text, text)
    level = match_name(usual, column.levels) or match_name(usual.strip(), column.levels)
    if level is None:
        raise InputError(f"“{column.name}” is never “{text}”. {suggestion(text, column.levels)}")
    return Indicator(column.name, level, float(column.levels.index(level)))


def _value(subject: Expression, text: str, table: Table) -> Number:
    if isinstance(subject, Call) and subject.function in WORDS:
        for value, name in enumerate(WORDS[subject.function], 1):
            if len(text) >= 3 and name.lower().startswith(text.lower()):
                return Number(value, word_for(subject.function, value))
    if is_clock(subject, table) and (clock := re.fullmatch(r"(\d{1,6}):(\d\d)(?::(\d\d))?", text)):
        hours, minutes, seconds = map(float, clock.groups("0"))
        return Number(3600 * hours + 60 * minutes + seconds, text)
    dated = not isinstance(subject, Call) and reads_a_date(subject, table)
    try:
        if dated:
            return Number(days_of(text), text)
        return Number(_TRUTHS[text.lower()] if text.lower() in _TRUTHS else _finite(text))
    except ValueError:
        wanted = 'a date such as "2024-03-31"' if dated else "a number"
        raise InputError(f"compare {label(subject)} with {wanted}, not “{text}”.") from None


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def reads_a_date(expression: Expression, table: Table) -> bool:
    return any(table.by_name[name].kind is Kind.DATE for name in columns_of(expression))


def holds_truths(column: Variable, table: Table) -> bool:
    """Such a column is a condition as it stands."""
    return sorted(map(str.lower, table.by_name[column.name].levels)) == ["false", "true"]


def is_clock(expression: Expression, table: Table) -> bool:
    """Whether it is a column of times of day or durations, which are in seconds."""
    return isinstance(expression, Variable) and table.by_name[expression.name].clock


def logical(word: str, operands: list[Expression]) -> Expression:
    """`and`, `or` or `not` as arithmetic on ones and zeros."""
    tests = [o if _is_one_or_zero(o) else Binary("!=", o, Number(0.0)) for o in operands]
    if word == "not":
        return Binary("-", Number(1.0), tests[0])
    return Binary("*", *tests) if word == "and" else Call("max", tuple(tests))


def _is_one_or_zero(expression: Expression) -> bool:
    match expression:
        case Binary("-", Number(1.0), inner) | Named(_, inner):
            return _is_one_or_zero(inner)
        case Binary("*", left, right) | Call("max", (left, right)):
            return _is_one_or_zero(left) and _is_one_or_zero(right)
    return is_condition(expression)
