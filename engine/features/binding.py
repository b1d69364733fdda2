"""Looks up the names in typed terms, and checks that each part is used in a way that fits it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ridgelab.engine.errors import FormulaError, InputError, suggestion
from ridgelab.engine.features.expression import (
    CATEGORY,
    FUNCTIONS,
    POLY,
    Binary,
    Call,
    Expression,
    Named,
    Negate,
    Number,
    Variable,
    columns_of,
    walk,
)
from ridgelab.engine.features.grammar import check_size, parse
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.limits import MAX_DEGREE, MAX_TERMS
from ridgelab.engine.tables.table import Kind, Table, match_name


@dataclass(frozen=True)
class Feature:
    """One entry of the feature list. A `poly` or a category stands for several terms."""

    text: str
    enabled: bool = True
    searched: bool = False
    """Chosen by validation error, which makes that error optimistic."""


def is_group(expression: Expression) -> bool:
    """Whether a bound expression stands for several terms."""
    return any(
        isinstance(part, Call) and part.function in (POLY, CATEGORY) for part, _ in walk(expression)
    )


def categories_of(*expressions: Expression) -> tuple[str, ...]:
    """The columns that bound expressions use as categories."""
    parts = (part for expression in expressions for part, _ in walk(expression))
    return columns_of(*(p for p in parts if isinstance(p, Call) and p.function == CATEGORY))


def bind_features(features: Iterable[Feature], table: Table) -> dict[int, Expression]:
    """The enabled features by position. One that is switched off still lends its name."""
    scope = Scope(table)
    bound = {}
    for position, feature in enumerate(features):
        if position >= MAX_TERMS:
            raise InputError(f"A model can have at most {MAX_TERMS:,} terms.")
        try:
            expression = scope.bind(feature.text)
        except FormulaError:
            if feature.enabled:
                raise
        else:
            if feature.enabled:
                bound[position] = expression
    return bound


def bind_target(text: str, table: Table) -> Expression:
    target = Scope(table).bind(text)
    if is_group(target):
        raise InputError(f"The target must be a number, but “{text}” is text or several terms.")
    if not columns_of(target):
        raise InputError(f"The target “{text}” uses no column.")
    return target


class Scope:
    """A table's columns, and the terms that have been named so far."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._named: dict[str, Named] = {}
        self._text = ""

    def bind(self, text: str) -> Expression:
        self._text = text
        if text not in self._named and (column := self._table.find(text)):
            return self._variable(Variable(column.name), groups=True)
        try:
            expression = self._bind(parse(text), groups=True)
        except FormulaError as error:
            raise self._with_quoting_hint(error) from None
        check_size(expression, text)
        if isinstance(expression, Named):
            self._named[expression.name] = expression
        return expression

    def _with_quoting_hint(self, error: FormulaError) -> FormulaError:
        awkward = [
            name
            for name in self._table.by_name
            if name.casefold() in error.text.casefold()
            and quoted(name).casefold() not in error.text.casefold()
            and not name.isdigit()
        ]
        if not awkward:
            return error
        reason = f"write this column's name in backticks: {quoted(max(awkward, key=len))}"
        return FormulaError(reason, error.text, error.position)

    def _bind(self, expression: Expression, groups: bool) -> Expression:
        """`groups` says whether a poly or a category may stand here: only as a factor."""
        match expression:
            case Variable():
                return self._variable(expression, groups)
            case Negate(operand):
                return Negate(self._bind(operand, groups=False))
            case Binary(operator, left, right):
                return Binary(
                    operator,
                    self._bind(left, groups and operator in "*/"),
                    self._bind(right, groups and operator == "*"),
                )
            case Named(name, body):
                if name in self._table.by_name or name in self._named:
                    raise FormulaError(f"the name “{name}” is already taken.", self._text, 0)
                return Named(name, self._bind(body, groups))
            case Call():
                return self._call(expression, groups)
        return expression

    def _variable(self, variable: Variable, groups: bool) -> Expression:
        name = variable.name
        if name not in self._named and name not in self._table.by_name:
            name = match_name(name, [*self._table.by_name, *self._named]) or name
        found: Expression
        if name in self._named:
            found = self._named[name]
        elif name in self._table.by_name:
            found = Variable(name)
            if self._table.by_name[name].kind is Kind.TEXT:
                found = Call(CATEGORY, (found,))
        elif name.lower() == "pi":
            return Number(math.pi)
        else:
            hint = suggestion(name, [*self._table.by_name, *self._named])
            raise self._fault(f"there is no column “{name}”. {hint}", variable)
        if not groups and is_group(found):
            what = "several terms" if name in self._named else "text"
            raise self._fault(f"“{name}” is {what}: use it alone or in a product.", variable)
        return found

    def _call(self, call: Call, groups: bool) -> Expression:
        name, count = call.function, len(call.arguments)
        if name in (POLY, CATEGORY):
            if not groups:
                raise self._fault(f"{name} is several terms: use it alone or in a product.", call)
            return self._poly(call) if name == POLY else self._category(call)
        if name not in FUNCTIONS:
            hint = suggestion("log" if name == "ln" else name, [*FUNCTIONS, POLY, CATEGORY])
            raise self._fault(f"there is no function “{name}”. {hint}", call)
        if (name in ("min", "max")) != (count > 1):
            wanted = "one value" if count > 1 else "two or more values"
            raise self._fault(f"{name} takes {wanted}.", call)
        return Call(name, tuple(self._bind(argument, groups=False) for argument in call.arguments))

    def _poly(self, call: Call) -> Expression:
        *arguments, degree = call.arguments
        if not arguments or not isinstance(degree, Number) or degree.value % 1 or degree.value < 1:
            raise self._fault("poly ends with a whole degree from 1, as in poly(x, 3).", call)
        if degree.value > MAX_DEGREE:
            raise self._fault(f"the degree can be at most {MAX_DEGREE}.", call)
        return Call(POLY, (*(self._bind(argument, groups=False) for argument in arguments), degree))

    def _category(self, call: Call) -> Expression:
        match [self._bind(argument, groups=True) for argument in call.arguments]:
            case [Variable() as column] | [Call("category", (column,))]:
                return Call(CATEGORY, (column,))
        raise self._fault("category takes one column, as in category(zip).", call)

    def _fault(self, reason: str, at: Variable | Call) -> FormulaError:
        return FormulaError(reason, self._text, at.position)
