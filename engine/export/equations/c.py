"""A C99 function that needs only the standard library."""

import functools
from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.export.equations.c_helpers import C_HELPERS, C_NEEDS, COMPARISON_NAMES
from ridgelab.engine.export.equations.cell_style import CellStyle
from ridgelab.engine.export.equations.choosing import Precision, ProbedModel, choose
from ridgelab.engine.export.equations.code import (
    CodePrinter,
    inverse_link,
    predicted_name,
    required_inputs,
    undone_target,
    wrapped,
)
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Bumps, Expression, Indicator, Spline
from ridgelab.engine.features.printing import ATOM
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task

_FUNCTIONS = {"abs": "fabs", "min": "lesser", "max": "greater"}


def _string(text: str) -> str:
    """Safe in a // comment too: no line break, no trigraph and no backslash at its end."""

    def escaped(character: str) -> str:
        if character in '\\"?':
            return "\\" + character
        if character.isprintable():
            return character
        return "".join(f"\\{byte:03o}" for byte in character.encode())

    return f'"{"".join(map(escaped, text))}"'


def _meaning(column: Column) -> str:
    if column.kind is Kind.TEXT:
        return ", in UTF-8"
    if column.kind is Kind.DATE:
        return ", in days since 1970-01-01"
    if column.unit == "%":
        return f", with {12 * column.scale:g} for 12%"
    return f", in {_string(column.unit)}" if column.unit else ""


class _CPrinter(CodePrinter):
    def number(self, value: float) -> Printed:
        return repr(float(value)), ATOM

    def indicator(self, indicator: Indicator) -> str:
        name, column = self.names[indicator.column], self.schema.table.by_name[indicator.column]
        if column.kind is not Kind.TEXT:
            return f"({name} == {indicator.value!r})"
        spellings = column.spellings(indicator.value)
        tests = [self.calling("same", name, _string(text)) for text in spellings]
        return f"({' + '.join(tests)})" if tests[1:] else tests[0]

    def comparison(self, operator: str, left: Expression, right: Expression) -> str:
        return self.calling(COMPARISON_NAMES[operator], self.text(left), self.text(right))

    def power(self, base: Expression, exponent: Expression) -> Printed:
        return f"pow({self.text(base)}, {self.text(exponent)})", ATOM

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        name, texts = _FUNCTIONS.get(function, function), [self.text(a) for a in arguments]
        if texts[1:]:
            return functools.reduce(functools.partial(self.calling, name), texts), ATOM
        return self.calling(name, texts[0]), ATOM

    def spline(self, spline: Spline) -> Printed:
        tables = self._array("knots", spline.knots[:, None]), self._array("pieces", spline.pieces)
        shape = len(spline.pieces), int(spline.periodic)
        return self.calling("spline", self.text(spline.argument), *tables, *shape), ATOM

    def bumps(self, bumps: Bumps) -> Printed:
        inputs = f"(const double[]){{{', '.join(map(self.text, bumps.arguments))}}}"
        table = self._array("bumps", np.column_stack([bumps.weights, bumps.centres]))
        return self.calling("bumps", inputs, len(bumps.arguments), table, len(bumps.weights)), ATOM

    def parameter(self, given: Input) -> str:
        kind = "const char *" if given.column.kind is Kind.TEXT else "double "
        return kind + self.names[given.name]

    def guard(self, given: Input, required: bool) -> str:
        name, lines = self.names[given.name], []
        if given.column.kind is Kind.NUMBER:
            codes = CellStyle.of(given.column, self.schema.table).missing
            lines += [f"if ({name} == {code!r}) {name} = NAN;" for code in codes]
        if given.levels:
            seen = (self.indicator(Indicator(given.name, "", level)) for level in given.levels)
            lines.append(f"if (!({' || '.join(seen)})) return NAN;")
        elif required:
            lines.append(f"if (!isfinite({name})) return NAN;")
        else:
            lines.append(f"(void){name};  // It may be missing.")
        return "".join(f"    {line}\n" for line in lines)

    def definitions(self) -> list[str]:
        needed = self.called.union(*(C_NEEDS.get(name, ()) for name in self.called))
        return [
            "#include <math.h>" + ("\n#include <string.h>" if "same" in needed else ""),
            *(source for name, source in C_HELPERS.items() if name in needed),
            *(f"static const double {name}[] = {text};" for text, name in self.tables.items()),
        ]

    def _array(self, stem: str, rows: Floats) -> str:
        lines = (f"    {', '.join(map(repr, row))},\n" for row in rows.tolist())
        return self.table(stem, "{\n" + "".join(lines) + "}")


def write_c(probed: ProbedModel, task: Task) -> Written:
    schema, equation = probed.model.schema, choose(probed, Precision(), task)
    printer, link = _CPrinter(schema), inverse_link(probed.model)
    parameters = ", ".join(map(printer.parameter, schema.ranges)) or "void"
    legend = "".join(
        f"//   {printer.names[given.name]}: {_string(given.name)}{_meaning(given.column)}\n"
        for given in schema.ranges
    )
    required = {given.name for given in required_inputs(schema)}
    guards = "".join(printer.guard(given, given.name in required) for given in schema.ranges)
    for part, seen in schema.date_levels:
        tests = " || ".join(f"{printer.text(part)} == {level!r}" for level in seen)
        guards += f"    if (!({tests})) return NAN;\n"
    formula = printer.sum(equation.tree, "\n        ")
    linking = f"    y = {printer.text(link)};\n" if link else ""
    functions = f"""// Predicts {_string(predicted_name(probed.model))}.
// NaN where an input is missing, a category is new or a term is undefined.
{legend}double predict({parameters})
{{
{guards}    double y = {formula};
{linking}    return isfinite(y) ? y : NAN;
}}
"""
    if undone := undone_target(schema):
        functions += f"""
// Predicts {_string(undone[0])}, with the target's transformation undone.
double predict_original({parameters})
{{
    const double y = predict({", ".join(printer.names[name] for name in schema.inputs)});
    return {printer.text(undone[1])};
}}
"""
    summary = wrapped(f"A model fitted with Ridgelab. {equation.note}", "// ")
    return equation.written("\n\n".join([summary, *printer.definitions(), functions]))
