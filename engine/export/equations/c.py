"""A C99 function that needs only the standard library."""

import functools
from collections.abc import Sequence

from ridgelab.engine.design.design import Design
from ridgelab.engine.export.equations.choosing import Precision, choose
from ridgelab.engine.export.equations.code import CodePrinter, undone_target, wrapped
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Expression, Indicator
from ridgelab.engine.features.printing import ATOM
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task

_HELPERS = {
    "same": "static int same(const char *a, const char *b) { return a && strcmp(a, b) == 0; }",
    # Unlike fmin and fmax, these keep a NaN.
    "lesser": "static double lesser(double a, double b) { return a < b || isnan(a) ? a : b; }",
    "greater": "static double greater(double a, double b) { return a > b || isnan(a) ? a : b; }",
}
_FUNCTIONS = {"abs": "fabs", "min": "lesser", "max": "greater"}
_MEANINGS = {Kind.NUMBER: "", Kind.TEXT: ", in UTF-8", Kind.DATE: ", in days since 1970-01-01"}


def _string(text: str) -> str:
    """Safe in a // comment too: no line break, no trigraph and no backslash at its end."""

    def escaped(character: str) -> str:
        if character in '\\"?':
            return "\\" + character
        if character.isprintable():
            return character
        return "".join(f"\\{byte:03o}" for byte in character.encode())

    return f'"{"".join(map(escaped, text))}"'


class _CPrinter(CodePrinter):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.called: set[str] = set()

    def number(self, value: float) -> Printed:
        return repr(float(value)), ATOM

    def indicator(self, indicator: Indicator) -> str:
        return self._holds(indicator.column, indicator.value)

    def power(self, base: Expression, exponent: Expression) -> Printed:
        return f"pow({self.text(base)}, {self.text(exponent)})", ATOM

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        name, texts = _FUNCTIONS.get(function, function), [self.text(a) for a in arguments]
        self.called.add(name)
        if len(texts) > 1:
            return functools.reduce(lambda a, b: f"{name}({a}, {b})", texts), ATOM
        return f"{name}({texts[0]})", ATOM

    def parameter(self, given: Input) -> str:
        kind = "const char *" if given.column.kind is Kind.TEXT else "double "
        return kind + self.names[given.name]

    def guard(self, given: Input) -> str:
        seen = " || ".join(self._holds(given.name, level) for level in given.levels)
        usable = f"({seen})" if seen else f"isfinite({self.names[given.name]})"
        return f"    if (!{usable}) return NAN;\n"

    def _holds(self, name: str, level: float) -> str:
        column = self.design.table.by_name[name]
        if column.kind is not Kind.TEXT:
            return f"({self.names[name]} == {level!r})"
        self.called.add("same")
        tests = [f"same({self.names[name]}, {_string(text)})" for text in column.spellings(level)]
        return f"({' || '.join(tests)})" if tests[1:] else tests[0]


def write(fit: Fit, task: Task) -> Written:
    equation, printer = choose(fit, Precision(), task), _CPrinter(fit.design)
    inputs = fit.design.schema.ranges
    parameters = ", ".join(map(printer.parameter, inputs)) or "void"
    legend = "".join(
        f"//   {printer.names[given.name]}: {_string(given.name)}{_MEANINGS[given.column.kind]}\n"
        for given in inputs
    )
    formula = printer.sum(equation.tree, "\n        ")
    functions = f"""// Predicts {_string(fit.experiment.target)}.
// NaN where an input is missing, a category is new or a term is undefined.
{legend}double predict({parameters})
{{
{"".join(map(printer.guard, inputs))}    const double y = {formula};
    return isfinite(y) ? y : NAN;
}}
"""
    if undone := undone_target(fit.design):
        functions += f"""
// Predicts {_string(undone[0])}, with the target's transformation undone.
double predict_original({parameters})
{{
    const double y = predict({", ".join(printer.names[given.name] for given in inputs)});
    return {printer.text(undone[1])};
}}
"""
    parts = [
        wrapped(f"A model fitted with Ridgelab. {equation.note}", "// "),
        "#include <math.h>" + "\n#include <string.h>" * ("same" in printer.called),
        *(source for name, source in _HELPERS.items() if name in printer.called),
        functions,
    ]
    return equation.written("\n\n".join(parts))
