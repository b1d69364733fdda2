"""A Python module that needs only NumPy."""

import functools
from collections.abc import Iterable, Sequence

from ridgelab.engine.design.design import Design
from ridgelab.engine.export.equations.choosing import Equation, Precision, choose
from ridgelab.engine.export.equations.code import CodePrinter, undone_target, wrapped
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Expression, Indicator, Number
from ridgelab.engine.features.printing import ATOM, POWER
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task
from ridgelab.engine.wording import exact

# Python's compiler recurses once for each sign in a chain.
_LONGEST_CHAIN = 200

_READERS = {
    Kind.NUMBER: """def _number(cells):
    return np.asarray(cells, dtype=float)""",
    Kind.TEXT: """def _text(cells, respellings=()):
    cells, usual = np.asarray(cells), dict(respellings)
    cells = cells if cells.dtype == object else cells.astype(str)
    texts = [cell.strip() if isinstance(cell, str) else "" for cell in cells]
    return np.array([usual.get(text, text) for text in texts], dtype=str)""",
    Kind.DATE: '''def _date(cells):
    """Days since 1970-01-01, from datetime64, ISO text or those days themselves."""
    cells = np.asarray(cells)
    if cells.dtype.kind != "M":
        try:
            return cells.astype(float)
        except (TypeError, ValueError):
            cells = np.array([None if str(cell) in ("nan", "NaT") else cell for cell in cells])
    since = cells.astype("datetime64[us]") - np.datetime64("1970-01-01")
    return since / np.timedelta64(1, "D")''',
}


class PythonPrinter(CodePrinter):
    """Users' text appears only through `repr`, in comments too."""

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self._statements: list[str] = []
        self._kinds: set[Kind] = set()

    def number(self, value: float) -> Printed:
        return repr(float(value)), ATOM

    def indicator(self, indicator: Indicator) -> str:
        level = _literal(self.design.table.by_name[indicator.column], indicator.value)
        return f"({self.names[indicator.column]} == {level})"

    def power(self, base: Expression, exponent: Expression) -> Printed:
        raised = exact(exponent.value) if isinstance(exponent, Number) else None
        return f"{self.text(base, ATOM)} ** {raised or self.text(exponent, ATOM)}", POWER

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        texts = [self.text(argument) for argument in arguments]
        if function in ("min", "max"):
            return functools.reduce(lambda a, b: f"np.{function}imum({a}, {b})", texts), ATOM
        return f"np.{function}({texts[0]})", ATOM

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
        columns = [self.design.table.by_name[name] for name in names]
        self._kinds.update(column.kind for column in columns)
        return "".join(
            f"    {self.names[column.name]} = _{column.kind}(columns[{column.name!r}]"
            f"{f', {dict(column.respellings)!r}' if column.respellings else ''})\n"
            for column in columns
        )

    def reading_inputs(self, inputs: Sequence[Input]) -> str:
        """Also sets `usable`: whether each row has every input, and only levels the fit saw."""
        tests = [self._usable(given) for given in inputs]
        first, *rest = tests or ["np.ones(len(columns[next(iter(columns))]), dtype=bool)"]
        checks = "".join(f"    usable = usable & {test}\n" for test in rest)
        return f"{self.reading(given.name for given in inputs)}    usable = {first}\n{checks}"

    def readers(self) -> list[str]:
        return [source for kind, source in _READERS.items() if kind in self._kinds]

    def _usable(self, given: Input) -> str:
        if not given.levels:
            return f"np.isfinite({self.names[given.name]})"
        levels = ", ".join(_literal(given.column, level) for level in given.levels)
        return f"np.isin({self.names[given.name]}, [{levels}])"


def _literal(column: Column, level: float) -> str:
    return repr(column.describe(level).strip() if column.kind is Kind.TEXT else level)


def predicting(printer: PythonPrinter, equation: Equation, task: Task) -> list[str]:
    """The source of `predict`, and of `predict_original` if the target was transformed."""
    formula = printer.sum(equation.tree, "\n            ")
    functions = [
        f'''def predict(columns):
    """TARGET for each row of a dict of column name to array.

    NaN where an input is missing, a category is new or a term is undefined.
    """
{printer.reading_inputs(printer.design.schema.ranges)}    with np.errstate(all="ignore"):
{printer.take_statements()}        y = (
            {formula}
        )
    return np.where(usable & np.isfinite(y), y, np.nan)'''
    ]
    if undone := undone_target(printer.design):
        functions.append(f'''def predict_original(columns):
    """The prediction with the target's transformation undone."""
    y = predict(columns)
    with np.errstate(all="ignore"):
        return {printer.text(undone[1])}  # {undone[0]!r}''')
    return functions


def module(fit: Fit, summary: str, imports: str, parts: Sequence[str], constants: str = "") -> str:
    """`summary` becomes the docstring, so it must hold no text of the user's."""
    head = f'''"""A model fitted with Ridgelab.

{wrapped(summary)}
"""

import numpy as np
{imports}
TARGET = {fit.experiment.target!r}
INPUTS = {list(fit.design.inputs)!r}
{constants}'''
    return "\n\n\n".join([head.rstrip(), *parts]) + "\n"


def write(fit: Fit, task: Task) -> Written:
    equation, printer = choose(fit, Precision(), task), PythonPrinter(fit.design)
    functions = predicting(printer, equation, task)
    return equation.written(module(fit, equation.note, "", functions + printer.readers()))
