"""A Python module that needs only NumPy."""

import contextlib
import functools
from collections.abc import Iterable, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.export.equations.cell_style import CellStyle
from ridgelab.engine.export.equations.choosing import Equation, Precision, ProbedModel, choose
from ridgelab.engine.export.equations.code import (
    CodePrinter,
    inverse_link,
    required_inputs,
    undone_target,
    wrapped,
)
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.python_helpers import HELPERS, STANDARD_MODULES
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.date_parts import DATE_PARTS
from ridgelab.engine.features.expression import FILLED, Bumps, Expression, Indicator, Number, Spline
from ridgelab.engine.features.printing import ATOM, POWER
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.model import Model
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task
from ridgelab.engine.wording import exact

# Python's compiler recurses once for each sign in a chain.
_LONGEST_CHAIN = 200
_FUNCTIONS = {"atan": "arctan", "min": "minimum", "max": "maximum"}
_TESTS = {
    "<": "np.less",
    "<=": "np.less_equal",
    ">": "np.greater",
    ">=": "np.greater_equal",
    "==": "np.equal",
    "!=": "np.not_equal",
}


class PythonPrinter(CodePrinter):
    """Users' text appears only through `repr`, in comments too."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.schema)
        self._classes = model.loss.classes
        self._statements: list[str] = []

    def number(self, value: float) -> Printed:
        return repr(float(value)), ATOM

    def indicator(self, indicator: Indicator) -> str:
        level = _literal(self.schema.table.by_name[indicator.column], indicator.value)
        return f"({self.names[indicator.column]} == {level}).astype(float)"

    def comparison(self, operator: str, left: Expression, right: Expression) -> str:
        return self.calling("_holds", _TESTS[operator], self.text(left), self.text(right))

    def power(self, base: Expression, exponent: Expression) -> Printed:
        raised = exact(exponent.value) if isinstance(exponent, Number) else None
        return f"{self.text(base, ATOM)} ** {raised or self.text(exponent, ATOM)}", POWER

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        name, texts = _FUNCTIONS.get(function, function), [self.text(a) for a in arguments]
        if function == FILLED:
            return self.calling("_filled", *texts), ATOM
        if function in DATE_PARTS:
            return self.calling("_date_part", texts[0], f'"{function}"'), ATOM
        if texts[1:]:
            return functools.reduce(lambda a, b: f"np.{name}({a}, {b})", texts), ATOM
        return f"np.{name}({texts[0]})", ATOM

    def spline(self, spline: Spline) -> Printed:
        tables = self._array("KNOTS", spline.knots), self._array("PIECES", spline.pieces)
        periodic = ["periodic=True"] if spline.periodic else []
        return self.calling("_spline", self.text(spline.argument), *tables, *periodic), ATOM

    def bumps(self, bumps: Bumps) -> Printed:
        inputs = f"[{', '.join(map(self.text, bumps.arguments))}]"
        table = self._array("BUMPS", np.column_stack([bumps.weights, bumps.centres]))
        return self.calling("_bumps", inputs, table), ATOM

    def chain(self, first: str, links: Sequence[tuple[str, str]]) -> str:
        while len(links) > _LONGEST_CHAIN:
            total = super().chain(first, links[:_LONGEST_CHAIN])
            first, links = f"part_{len(self._statements) + 1}", links[_LONGEST_CHAIN:]
            self._statements.append(f"        {first} = (\n            {total}\n        )\n")
        return super().chain(first, links)

    def take_statements(self) -> str:
        """The partial sums that the text printed so far refers to."""
        statements, self._statements = self._statements, []
        return "".join(statements)

    def reading(self, names: Iterable[str]) -> str:
        """Statements that take these columns out of `columns`."""
        lines = [f"columns = {self.calling('_by_name', 'columns')}"]
        lines += [f"{self.names[name]} = {self._reader(name)}" for name in names]
        return "".join(f"    {line}\n" for line in lines)

    def reading_inputs(self) -> str:
        """Also sets `usable`: whether each row has every input, and only levels the fit saw."""
        tests = [self._usable(given) for given in required_inputs(self.schema)]
        tests += [
            f"np.isin({self.text(part)}, {[*seen]})" for part, seen in self.schema.date_levels
        ]
        first, *rest = tests or ["np.ones(len(columns[next(iter(columns))]), dtype=bool)"]
        checks = "".join(f"    usable = usable & {test}\n" for test in rest)
        return f"{self.reading(self.schema.inputs)}    usable = {first}\n{checks}"

    def module(
        self, summary: str, functions: Sequence[str], imports: str = "", constants: str = ""
    ) -> str:
        """`summary` becomes the docstring, so it must hold no text of the user's."""
        standard = sorted(
            name for helper in self.called for name in STANDARD_MODULES.get(helper, ())
        )
        positive = f"POSITIVE = {self._classes[1]!r}\n" if self._classes else ""
        head = [
            f'"""A model fitted with Ridgelab.\n\n{wrapped(summary)}\n"""',
            "\n".join(f"import {name}" for name in standard),
            f"import numpy as np\n{imports}".strip(),
            f"TARGET = {self.schema.target_text!r}\n{positive}"
            f"INPUTS = {list(self.schema.inputs)!r}\n{constants}",
        ]
        parts = [
            "\n\n".join(filter(None, head)).rstrip(),
            *functions,
            *(source for name, source in HELPERS.items() if name in self.called),
            "\n".join(f"{name} = np.array({text})" for text, name in self.tables.items()),
        ]
        return "\n\n\n".join(filter(None, parts)) + "\n"

    def _array(self, stem: str, values: Floats) -> str:
        return self.table(stem, "[\n" + "".join(f"    {row},\n" for row in values.tolist()) + "]")

    def _reader(self, name: str) -> str:
        column = self.schema.table.by_name[name]
        style = CellStyle.of(column, self.schema.table)
        options: dict[str, object]
        if column.kind is Kind.TEXT:
            helper, options = "_text", {"spellings": _other_spellings(column)}
        elif column.kind is Kind.DATE:
            helper, options = "_date", {"formats": column.date_formats}
            if any("%y" in form for form in column.date_formats):
                options["first_year"] = column.years_from
        elif column.clock:
            helper, options = "_seconds", {"minutes_first": style.minutes_first}
        else:
            helper = "_number"
            options = {"missing": style.missing, "marks": style.marks, "comma": style.decimal_comma}
            if column.scale != 1:
                options["scale"] = column.scale
        chosen = (f"{option}={value!r}" for option, value in options.items() if value)
        return self.calling(helper, f"columns[{name!r}]", *chosen)

    def _usable(self, given: Input) -> str:
        if not given.levels:
            return f"np.isfinite({self.names[given.name]})"
        levels = ", ".join(_literal(given.column, level) for level in given.levels)
        return f"np.isin({self.names[given.name]}, [{levels}])"


def _literal(column: Column, level: float) -> str:
    return repr(column.describe(level).strip() if column.kind is Kind.TEXT else level)


def _other_spellings(column: Column) -> dict[object, str]:
    """The file's own, and what pandas makes of levels such as TRUE and 007."""
    spellings: dict[object, str] = dict(column.respellings)
    for level in column.levels:
        if level.lower() in ("true", "false"):
            spellings[level.lower() == "true"] = level
        elif level[-1:].isdigit():
            with contextlib.suppress(ValueError):
                if np.isfinite(number := float(level)):
                    spellings.setdefault(number, level)
    return spellings


def predicting(printer: PythonPrinter, model: Model, equation: Equation) -> list[str]:
    """The source of `predict`, and of `predict_original` if the target was transformed."""
    formula = printer.sum(equation.tree, "\n            ")
    link = inverse_link(model)
    linking = f"        y = {printer.text(link)}\n" if link else ""
    meaning = "The probability that TARGET is POSITIVE" if model.loss.classes else "TARGET"
    functions = [
        f'''def predict(columns):
    """{meaning}, for each row of `columns`.

    That is a data frame, or a dict of column name to array.
    NaN where an input is missing, a category is new or a term is undefined.
    """
{printer.reading_inputs()}    with np.errstate(all="ignore"):
{printer.take_statements()}        y = (
            {formula}
        )
{linking}    return np.where(usable & np.isfinite(y), y, np.nan)'''
    ]
    if undone := undone_target(model.schema):
        functions.append(f'''def predict_original(columns):
    """The prediction with the target's transformation undone."""
    y = predict(columns)
    with np.errstate(all="ignore"):
        return {printer.text(undone[1])}  # {undone[0]!r}''')
    return functions


def write_python(probed: ProbedModel, task: Task) -> Written:
    equation, printer = choose(probed, Precision(), task), PythonPrinter(probed.model)
    functions = predicting(printer, probed.model, equation)
    return equation.written(printer.module(equation.note, functions))
