"""A formula for the first row of data, in a sheet that is laid out like the file."""

import itertools
import math
import re
from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.errors import InputError
from ridgelab.engine.export.equations.choosing import Precision, ProbedModel, choose
from ridgelab.engine.export.equations.code import (
    RESULT,
    inverse_link,
    predicted_name,
    required_inputs,
    undone_target,
)
from ridgelab.engine.export.equations.printer import Printed, Printer
from ridgelab.engine.export.equations.sheet_cells import EPOCH, SheetInput, sheet_number
from ridgelab.engine.export.equations.tree import SURE_DIGITS, Node
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.date_parts import DATE_PARTS
from ridgelab.engine.features.expression import (
    FILLED,
    Bumps,
    Call,
    Expression,
    Indicator,
    Number,
    Spline,
    Variable,
    columns_of,
    rewritten,
)
from ridgelab.engine.features.printing import ATOM, POWER, PRODUCT, SUM
from ridgelab.engine.model.model import Model
from ridgelab.engine.model.schema import Schema
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

_PRECISION = Precision(
    range(SURE_DIGITS, SURE_DIGITS + 1), table_digits=SURE_DIGITS, date_origin=25_569
)
# Excel takes 8,192 characters and 64 levels. A formula is at most two parts and a little more,
# and a character can count double.
_LONGEST_FORMULA = 8_192
_LONGEST_PART = 3_500
_DEEPEST_PART = 48
_LONGEST_NUMBER = 22
_MOST_COLUMNS = 16_384
_LARGEST_EXPONENT = 700
_CALLS = {
    "log": "LN({})",
    "log2": "LOG({},2)",
    "cbrt": "(SIGN({0})*ABS({0})^(1/3))",
    "weekday": "WEEKDAY({},2)",
}
_COMPARISONS = {"==": "=", "!=": "<>"}


def _does_not_fit(reason: str) -> InputError:
    return InputError(
        f"This model does not fit in a spreadsheet: {reason}. Export it as Python or C, "
        "or export its predictions."
    )


def _cell(position: int, row: int) -> str:
    if position >= _MOST_COLUMNS:
        raise _does_not_fit(f"its formula needs more than a sheet's {_MOST_COLUMNS:,} columns")
    letters, rest = "", position + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def _array(values: Floats) -> str:
    return "{" + ",".join(map(sheet_number, values.tolist())) + "}"


def _too_large(text: str) -> bool:
    if len(text) > _LONGEST_PART:
        return True
    if text.count("(") <= _DEEPEST_PART:
        return False
    brackets = re.sub(r'"[^"]*"|[^()"]+', "", text)
    depths = itertools.accumulate(1 if bracket == "(" else -1 for bracket in brackets)
    return max(depths, default=0) > _DEEPEST_PART


def _without_overflow(part: Expression) -> Expression:
    """For a denominator: 1 / (1 + e⁸⁰⁰) is 0, but to a sheet it is an error."""
    if isinstance(part, Call) and part.function == "exp":
        return Call("exp", (Call("min", (*part.arguments, Number(_LARGEST_EXPONENT))),))
    return part


class _SheetPrinter(Printer):
    """What is too long or too deep for one cell moves to spare cells on the right."""

    plus, minus, times, over = "+", "-", "*", "/"

    def __init__(self, schema: Schema, results: int) -> None:
        table = schema.table
        # A table with no file of its own is taken to start at A1, with its names.
        places = {c.name: c.first_cell or (1, at) for at, c in enumerate(table.columns)}
        self._row, last = max(places.values())
        self._first_free, self._results = last + 1, results
        self.inputs = {
            given.name: SheetInput(given, table, _cell(places[given.name][1], self._row))
            for given in schema.ranges
        }
        self.result = ""
        self.spares: dict[str, str] = {}
        """Each spare cell, by its formula."""

    def free_cell(self, number: int) -> str:
        """Right of the table: first the results, then the spares."""
        return _cell(self._first_free + number, self._row)

    def number(self, value: float) -> Printed:
        return "PI()" if value == math.pi else sheet_number(value), ATOM

    def variable(self, name: str) -> str:
        return f"({self.result})" if name == RESULT else self.inputs[name].value

    def indicator(self, indicator: Indicator) -> str:
        tests = self.inputs[indicator.column].tests_for(indicator.value)
        return self.fitted(f"({self.joined('+', tests)}>0)" if tests[1:] else tests[0])

    def comparison(self, operator: str, left: Expression, right: Expression) -> str:
        # To Excel, TRUE is greater than any number.
        sides = (
            self.text(side) + ("*1" if isinstance(side, Indicator) else "")
            for side in (left, right)
        )
        return f"IF({_COMPARISONS.get(operator, operator).join(sides)},1,0)"

    def power(self, base: Expression, exponent: Expression) -> Printed:
        return f"{self.text(base, ATOM)}^{self.text(exponent, ATOM)}", POWER

    def quotient(self, above: Expression, below: Expression) -> Printed:
        return super().quotient(above, rewritten(below, _without_overflow))

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        text, *rest = map(self.text, arguments)
        if function == FILLED:
            present = self.joined(
                "*", [self.inputs[name].present for name in columns_of(*arguments)]
            )
            return f"IFERROR(IF({present},{text},NA()),{rest[0]})", ATOM
        if function in DATE_PARTS:
            date = arguments[0]
            text = self.inputs[date.name].held if isinstance(date, Variable) else f"{text}+{EPOCH}"
        for other in rest[:-1]:
            text = self.fitted(f"{function.upper()}({text},{other})")
        form = _CALLS.get(function, function.upper() + "({})")
        return form.format(",".join([text, *rest[-1:]])), ATOM

    def spline(self, spline: Spline) -> Printed:
        knots, argument = spline.knots, self.text(spline.argument, SUM)
        low, high = (f"({sheet_number(knot)})" for knot in (knots[0], knots[-1]))
        if spline.periodic:
            inside = self._spare(f"{low}+MOD({argument}-{low},{high}-{low})")
        else:
            inside = self._spare(f"MAX({low},MIN({high},{argument}))")
        piece = self._spare(f"MATCH({inside},{_array(knots[:-1])},1)")
        start, width, a, b, c, d = (
            self.fitted(f"INDEX({_array(values)},1,{piece})")
            for values in (knots[:-1], np.diff(knots), *spline.pieces.T)
        )
        along, total = self._spare(f"({inside}-{start})/{width}"), d
        for coefficient in (c, b, a):
            total = self.fitted(f"({coefficient}+{along}*{total})")
        return total, ATOM

    def bumps(self, bumps: Bumps) -> Printed:
        places = [self._spare(self.text(argument)) for argument in bumps.arguments]
        room = max(2 * _LONGEST_PART // (_LONGEST_NUMBER * (2 * len(places) + 1)), 1)
        sums = []
        for start in range(0, len(bumps.weights), room):
            some = slice(start, start + room)
            gaps = zip(places, map(_array, bumps.centres[some].T), strict=True)
            distance = f"SQRT({'+'.join(f'({place}-{centres})^2' for place, centres in gaps)})"
            heights = f"(1+{distance})*EXP(-{distance})"
            sums.append(self.fitted(f"SUMPRODUCT({_array(bumps.weights[some])}*{heights})"))
        return self.joined("+", sums), SUM if sums[1:] else PRODUCT

    def printed(self, node: Node) -> Printed:
        text, own = super().printed(node)
        return (self._spare(text), ATOM) if _too_large(text) else (text, own)

    def chain(self, first: str, links: Sequence[tuple[str, str]]) -> str:
        for sign, operand in links:
            first += sign + operand
            if len(first) > _LONGEST_PART:
                first = self._spare(first)
        return first

    def fitted(self, text: str) -> str:
        return self._spare(text) if _too_large(text) else text

    def joined(self, sign: str, texts: Sequence[str]) -> str:
        return self.chain(texts[0], [(sign, text) for text in texts[1:]])

    def usable(self, name: str) -> str:
        """Without this, a new category would count as the first."""
        given = self.inputs[name].given
        present = "" if given.column.kind is Kind.TEXT else self.inputs[name].present
        if not given.levels:
            return present
        seen = [self.indicator(Indicator(name, "", level)) for level in given.levels]
        known = f"({self.joined('+', seen)}=1)"
        return f"IF({present},{known},0)" if present else known

    def _spare(self, text: str) -> str:
        if text in self.spares.values():
            return text
        return self.spares.setdefault(text, self.free_cell(self._results + len(self.spares)))


def write_formula(probed: ProbedModel, task: Task) -> Written:
    schema, equation = probed.model.schema, choose(probed, _PRECISION, task)
    undone = undone_target(schema)
    printer = _SheetPrinter(schema, 2 if undone else 1)
    printer.result = printer.text(equation.tree)
    if link := inverse_link(probed.model):
        printer.result = printer.text(link)
    results = [printer.result, *([printer.text(undone[1])] if undone else [])]
    tests = [printer.usable(given.name) for given in required_inputs(schema)]
    for part, seen in schema.date_levels:
        tests.append(f"ISNUMBER(MATCH({printer.text(part)},{_array(np.array(seen))},0))")
    usable = [printer.joined("*", tests)] if tests else []
    cells = []
    for position, result in enumerate(results):
        # Pasted anywhere else, the formula would read other cells than its own spare ones.
        in_place = f"(COLUMN({printer.free_cell(len(results))})-COLUMN()={len(results) - position})"
        guard = "*".join([*usable, in_place] if printer.spares else usable)
        cells.append(f"IF({guard},{result},NA())" if guard else result)
    formulas = [f"={cell}" for cell in (*cells, *printer.spares)]
    if max(map(len, formulas)) > _LONGEST_FORMULA:
        raise _does_not_fit(f"a part of it needs more than {_LONGEST_FORMULA:,} characters")
    return equation.written("\t".join(formulas), "", _advice(printer, probed.model, len(formulas)))


def _advice(printer: _SheetPrinter, model: Model, cell_count: int) -> str:
    schema = model.schema
    places = listed([f"{name} in {read.cell}" for name, read in printer.inputs.items()], 6)
    with_places = f", with {places}" if places else ""
    advice = [f"Paste it into {printer.free_cell(0)} and fill down{with_places}."]
    if units := schema.original_units:
        advice.append(f"{printer.free_cell(1)} then gives {units.column}.")
    if model.loss.classes:
        advice.append(f"It gives {predicted_name(model)}.")
    for name in () if model.loss.classes else columns_of(schema.target):
        column = schema.table.by_name[name]
        if column.unit == "%":
            advice.append(f"In the result, {12 * column.scale:g} stands for 12%.")
        elif column.clock:
            advice.append("The result is in seconds.")
        elif column.kind is Kind.DATE:
            advice.append("The result is in days since 1970-01-01.")
    if printer.spares:
        advice.append(f"It takes {cell_count:,} cells side by side: fill them all down.")
    advice += [caution for read in printer.inputs.values() for caution in read.cautions()]
    return " ".join(advice)
