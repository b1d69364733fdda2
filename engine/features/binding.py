"""Looks up the names in typed terms, and checks that each part is used in a way that fits it."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ridgelab.engine.errors import FormulaError, InputError, suggestion
from ridgelab.engine.features.bare_names import readings
from ridgelab.engine.features.conditions import (
    compared_with_text,
    holds_truths,
    is_clock,
    logical,
    reads_a_date,
)
from ridgelab.engine.features.date_parts import DATE_PARTS, DAYS_A_YEAR, WORDS
from ridgelab.engine.features.expression import (
    ALL,
    CATEGORY,
    COMPARISONS,
    FILLED,
    FUNCTIONS,
    GROUPS,
    POLY,
    SEASON,
    SMOOTH,
    Binary,
    Call,
    Expression,
    Indicator,
    Named,
    Negate,
    Number,
    Text,
    Variable,
    calls_of,
    columns_of,
    constants_of,
    evaluate,
    walk,
)
from ridgelab.engine.features.grammar import KEYWORDS, check_size, parse
from ridgelab.engine.features.names import Names, numbers_naming_columns
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.limits import MAX_DEGREE, MAX_SMOOTH_INPUTS, MAX_TERMS
from ridgelab.engine.tables.table import SECONDS_A_DAY, Table
from ridgelab.engine.wording import exact

_OTHER_NAMES = {"ln": "log", "arctan": "atan"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
CALLABLE = (*FUNCTIONS, "ln", POLY, CATEGORY, SMOOTH, SEASON)
"""Every word that takes brackets."""


@dataclass(frozen=True)
class Feature:
    """One entry of the feature list. A `poly` or a category stands for several terms."""

    text: str
    enabled: bool = True
    searched: bool = False
    """Chosen by validation error, which makes that error optimistic."""


def is_group(expression: Expression) -> bool:
    """Whether a bound expression stands for several terms."""
    return any(isinstance(part, Call) and part.function in GROUPS for part, _ in walk(expression))


def categories_of(*expressions: Expression) -> tuple[str, ...]:
    """The columns that bound expressions use as categories."""
    subjects = (call.arguments[0] for call in calls_of(CATEGORY, *expressions))
    levels = (part for e in expressions for part, _ in walk(e) if isinstance(part, Indicator))
    return columns_of(*(subject for subject in subjects if isinstance(subject, Variable)), *levels)


def bind_features(
    features: Iterable[Feature], table: Table, reserved: Collection[str] = ()
) -> dict[int, Expression]:
    """The enabled features by position. One that is switched off still lends its name.

    `all` leaves out the `reserved` columns.
    """
    scope = Scope(table, reserved)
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
    filled = set(columns_of(*calls_of(FILLED, *bound.values())))
    return {at: _without(filled, own) for at, own in bound.items()} if filled else bound


def _without(columns: set[str], expression: Expression) -> Expression:
    """A column that another term fills would bring its gaps back through `all`."""
    if isinstance(expression, Call) and expression.function == ALL:
        kept = (own for own in expression.arguments if columns.isdisjoint(columns_of(own)))
        return Call(ALL, tuple(kept))
    return expression


def bind_value(text: str, table: Table, role: str) -> Expression:
    """One number for each row, such as the target. `role` names it in messages."""
    match value := Scope(table).bind(text):
        case Call("category", (Call() as date_part,)):
            value = date_part
        case Call("category", (Variable() as column,)) if holds_truths(column, table):
            value = compared_with_text("==", column, "true", table)
    if is_group(value):
        raise InputError(f"The {role} must be a number, but “{text}” is text or several terms.")
    if not columns_of(value):
        raise InputError(f"The {role} “{text}” uses no column.")
    if any(len(call.arguments) == 1 for call in calls_of(FILLED, value)):
        raise InputError(f"In the {role}, say what stands for a missing cell, as in filled(x, 0).")
    if constants_of(value):
        raise InputError(f"The {role} cannot hold a constant to be fitted, as “{text}” does.")
    return value


class Scope:
    """A table's columns, and the terms that have been named so far."""

    def __init__(self, table: Table, reserved: Collection[str] = ()) -> None:
        self._table = table
        self._names = Names(table, reserved)
        self._text = ""

    def bind(self, text: str) -> Expression:
        self._text = text
        if name := self._names.find(text):
            return self._variable(Variable(name), groups=True)
        for reading in readings(text, self._names.known):
            try:
                return self._term(reading.text)
            except FormulaError as error:
                fault = FormulaError(error.reason, text, reading.typed_position(error.position))
        raise fault

    def _term(self, text: str) -> Expression:
        self._text = text
        expression = self._bind(parse(text), groups=True)
        if not (isinstance(expression, Call) and expression.function == ALL):
            check_size(expression, text)
        self._check_reads_a_column(expression)
        if isinstance(expression, Named):
            self._names.terms[expression.name] = expression
        return expression

    def _check_reads_a_column(self, expression: Expression) -> None:
        names = [] if columns_of(expression) else numbers_naming_columns(self._table, expression)
        if names:
            reason = f"{names[0]} is a number here. For the column, write {quoted(names[0])}."
            raise FormulaError(reason, self._text, max(self._text.find(names[0]), 0))

    def _bind(self, expression: Expression, groups: bool = False) -> Expression:
        """`groups` says whether a poly or a category may stand here: only as a factor."""
        match expression:
            case Variable():
                return self._variable(expression, groups)
            case Text(text):
                reason = f"text can only be compared. A column's name takes backticks: `{text}`."
                raise self._fault(reason, expression)
            case Negate(operand):
                return Negate(self._bind(operand))
            case Binary(operator, left, right) if operator in COMPARISONS:
                return self._comparison(operator, left, right)
            case Binary(operator, left, right):
                return Binary(
                    operator,
                    self._bind(left, groups and operator in "*/"),
                    self._bind(right, groups and operator == "*"),
                )
            case Named(name, body):
                if name in self._names:
                    reason = f"the name “{name}” is already taken. To compare, write ==."
                    raise FormulaError(reason, self._text, 0)
                return Named(name, self._bind(body, groups))
            case Call():
                return self._call(expression, groups)
        return expression

    def _variable(self, variable: Variable, groups: bool) -> Expression:
        name = self._names.find(variable.name) or variable.name
        if name in self._names:
            found = self._names.meaning(name)
        elif name.lower() in ("pi", "π"):
            return Number(math.pi)
        elif name.lower() == ALL:
            found = Call(ALL, self._names.usable)
        else:
            hint = suggestion(name, self._names.known)
            raise self._fault(f"there is no column “{name}”. {hint}", variable)
        if not groups and is_group(found):
            what = "text" if name in self._table.by_name else "several terms"
            raise self._fault(f"“{name}” is {what}: use it alone or in a product.", variable)
        return found

    def _comparison(self, operator: str, left: Expression, right: Expression) -> Expression:
        if isinstance(left, Text) or (
            self._names.text_column(right) and not self._names.text_column(left)
        ):
            operator, left, right = _MIRRORED[operator], right, left
        column = self._names.text_column(left)
        match right:  # Beside a text column, a bare word or number can only be a level.
            case Variable(name, position) if column:
                right = Text(name, position)
            case Number(value) if column:
                right = Text(exact(value))
        if not isinstance(right, Text):
            return self._numeric_comparison(operator, self._bind(left), self._bind(right))
        subject = column or self._bind(left)
        try:
            return compared_with_text(operator, subject, right.text, self._table)
        except InputError as error:
            raise self._fault(str(error), right) from None

    def _numeric_comparison(self, operator: str, left: Expression, right: Expression) -> Expression:
        for date, other in ((left, right), (right, left)):
            # Without quotes, 2024-03-31 is a subtraction and 2024 is a day in 1975.
            dated = isinstance(date, Variable) and reads_a_date(date, self._table)
            if dated and not columns_of(other) and not constants_of(other):
                reason = 'write the date in quotes, as in "2024-03-31", or compare year(…).'
                raise FormulaError(reason, self._text, 0)
        return Binary(operator, left, right)

    def _call(self, call: Call, groups: bool) -> Expression:
        name, count = _OTHER_NAMES.get(call.function, call.function), len(call.arguments)
        if name in KEYWORDS:
            return logical(name, [self._truth(argument) for argument in call.arguments])
        if name not in CALLABLE:
            raise self._fault(f"there is no function “{name}”. {suggestion(name, CALLABLE)}", call)
        if name in GROUPS:
            if not groups:
                raise self._fault(f"{name} is several terms: use it alone or in a product.", call)
            binders = {POLY: self._poly, SMOOTH: self._smooth, SEASON: self._season}
            return binders.get(name, self._category)(call)
        if (name in ("min", "max")) != (count > 1) and (name, count) != (FILLED, 2):
            wanted = "one value" if count > 1 else "two or more values"
            raise self._fault(f"{name} takes {wanted}.", call)
        if name == FILLED and (text := self._names.text_column(call.arguments[0])):
            raise self._fault(f"“{text.name}” is text, which has no median to fill it with.", call)
        bound = Call(name, tuple(self._bind(argument) for argument in call.arguments))
        if name == "hour" and is_clock(bound.arguments[0], self._table):
            return Call(name, (Binary("/", bound.arguments[0], Number(SECONDS_A_DAY)),))
        timed = name == "hour" and any(self._table.by_name[c].clock for c in columns_of(bound))
        if name in DATE_PARTS and not timed and not reads_a_date(bound, self._table):
            raise self._fault(f"{name} takes a column of dates.", call)
        return Call(CATEGORY, (bound,)) if groups and name in WORDS else bound

    def _truth(self, operand: Expression) -> Expression:
        column = self._names.text_column(operand)
        if column and holds_truths(column, self._table):
            return compared_with_text("==", column, "true", self._table)
        return self._bind(operand)

    def _inputs(self, arguments: Iterable[Expression]) -> list[Expression]:
        """What a poly or a smooth runs along. A constant would make no sense there."""
        inputs: list[Expression] = []
        for argument in arguments:
            match argument:
                case Variable(name) if name.lower() == ALL and not self._names.find(name):
                    inputs += [own for own in self._names.usable if isinstance(own, Variable)]
                case Number(value) if column := self._names.column_numbered(value):
                    inputs.append(self._bind(Variable(column)))
                case _:
                    inputs.append(self._bind(argument))
                    self._check_reads_a_column(inputs[-1])
        return inputs

    def _poly(self, call: Call) -> Expression:
        *arguments, degree = call.arguments
        if not arguments or not isinstance(degree, Number) or degree.value % 1 or degree.value < 1:
            raise self._fault("poly ends with a whole degree from 1, as in poly(x, 3).", call)
        if degree.value > MAX_DEGREE:
            raise self._fault(f"the degree can be at most {MAX_DEGREE}.", call)
        if not (inputs := self._inputs(arguments)):
            raise self._fault("there is no usable column of numbers.", call)
        return Call(POLY, (*inputs, degree))

    def _smooth(self, call: Call) -> Expression:
        inputs = tuple(dict.fromkeys(self._inputs(call.arguments)))
        if not inputs or not all(map(columns_of, inputs)):
            reason = "smooth takes only inputs, as in smooth(x): λ sets how much it bends."
            raise self._fault(reason, call)
        if len(inputs) > MAX_SMOOTH_INPUTS:
            raise self._fault(f"a smooth can have at most {MAX_SMOOTH_INPUTS} inputs.", call)
        return Call(SMOOTH, inputs)

    def _season(self, call: Call) -> Expression:
        match [*self._inputs(call.arguments[:1]), *map(self._bind, call.arguments[1:])]:
            case [Variable() as date] if reads_a_date(date, self._table):
                return Call(SEASON, (date, Number(DAYS_A_YEAR, "year")))
            case [along, period] if columns_of(along) and not columns_of(period):
                if constants_of(period):
                    reason = "a season's period must be known. To fit one, use sin and cos of it."
                    raise self._fault(reason, call)
                if 0 < (length := float(evaluate(period, {}, 1)[0])) < math.inf:
                    return Call(SEASON, (along, Number(length)))
        reason = "season takes a date, or an input and a period above 0, as in season(x, 12)."
        raise self._fault(reason, call)

    def _category(self, call: Call) -> Expression:
        match [self._bind(argument, groups=True) for argument in call.arguments]:
            case [Call("category", (subject,))]:
                return Call(CATEGORY, (subject,))
            case [Variable() as subject]:
                return Call(CATEGORY, (subject,))
            case [Call(function) as subject] if function in DATE_PARTS:
                return Call(CATEGORY, (subject,))
        raise self._fault("category takes one column or date part, as in category(zip).", call)

    def _fault(self, reason: str, at: Variable | Call | Text) -> FormulaError:
        return FormulaError(reason, self._text, at.position)
