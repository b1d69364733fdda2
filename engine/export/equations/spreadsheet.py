"""A formula for the first row of data, in a sheet that is laid out like the file."""

import itertools
import math
import re
from collections.abc import Sequence

from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.export.equations.choosing import Precision, choose
from ridgelab.engine.export.equations.code import PREDICTION, undone_target
from ridgelab.engine.export.equations.printer import Printed, Printer
from ridgelab.engine.export.equations.tree import SURE_DIGITS, Node
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Expression, Indicator, columns_of
from ridgelab.engine.features.printing import ATOM, POWER
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

_PRECISION = Precision(range(SURE_DIGITS, SURE_DIGITS + 1), date_origin=25_569)
# Excel takes 8,192 characters, 64 levels and 255 characters in a string. A formula is at most
# two parts and a little more, and a character can count double.
_LONGEST_PART = 3_500
_DEEPEST_PART = 48
_STRING_PIECES = re.compile(r"([\x00-\x1f\x7f])|[^\x00-\x1f\x7f]{1,120}")
_MOST_COLUMNS = 16_384
_FUNCTIONS = {"log": "LN"}


def _cell(position: int, row: int) -> str:
    if position >= _MOST_COLUMNS:
        raise InputError(f"This formula needs more than a sheet's {_MOST_COLUMNS:,} columns.")
    letters, rest = "", position + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def _too_large(text: str) -> bool:
    if len(text) > _LONGEST_PART:
        return True
    if text.count("(") <= _DEEPEST_PART:
        return False
    brackets = re.sub(r'"[^"]*"|[^()"]+', "", text)
    depths = itertools.accumulate(1 if bracket == "(" else -1 for bracket in brackets)
    return max(depths, default=0) > _DEEPEST_PART


class _SheetPrinter(Printer):
    """What is too long or too deep for one cell moves to spare cells on the right."""

    plus, minus, times, over = "+", "-", "*", "/"

    def __init__(self, design: Design, results: int) -> None:
        self._table = design.table
        # A table with no file of its own is taken to start at A1, with its names.
        self._cells = {c.name: c.first_cell or (1, at) for at, c in enumerate(design.table.columns)}
        self._row, last = max(self._cells.values())
        self._first_free, self._results = last + 1, results
        self.prediction = ""
        self.spares: list[str] = []

    def cell(self, name: str) -> str:
        return _cell(self._cells[name][1], self._row)

    def free_cell(self, number: int) -> str:
        """Right of the table: first the results, then the spares."""
        return _cell(self._first_free + number, self._row)

    def number(self, value: float) -> Printed:
        return "PI()" if value == math.pi else f"{value:.{SURE_DIGITS}G}", ATOM

    def variable(self, name: str) -> str:
        if name == PREDICTION:
            return f"({self.prediction})"
        if self._table.by_name[name].unit == "%":
            return f"({self.cell(name)}*100)"  # A sheet holds 12% as 0.12.
        if self._table.by_name[name].kind is Kind.DATE:
            return f"({self.cell(name)}-DATE(1970,1,1))"  # Right in the 1904 date system too.
        return self.cell(name)

    def indicator(self, indicator: Indicator) -> str:
        return self._holds(indicator.column, indicator.value)

    def power(self, base: Expression, exponent: Expression) -> Printed:
        return f"{self.text(base, ATOM)}^{self.text(exponent, ATOM)}", POWER

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        name, (text, *rest) = _FUNCTIONS.get(function, function.upper()), map(self.text, arguments)
        for other in rest[:-1]:
            text = self.fitted(f"{name}({text},{other})")
        if function == "log2":
            name, rest = "LOG", ["2"]
        return f"{name}({','.join([text, *rest[-1:]])})", ATOM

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

    def usable(self, given: Input) -> str:
        """Without this, a blank would count as 0 and a new category as the first."""
        tests = [] if given.column.kind is Kind.TEXT else [f"ISNUMBER({self.cell(given.name)})"]
        if given.levels:
            seen = [self._holds(given.name, level) for level in given.levels]
            tests.append(f"({self.joined('+', seen)})")
        return "*".join(tests)

    def _holds(self, name: str, level: float) -> str:
        column = self._table.by_name[name]
        if column.kind is Kind.TEXT:
            tests = [self._reads(name, spelling) for spelling in column.spellings(level)]
            return f"({self.joined('+', tests)})" if tests[1:] else tests[0]
        if column.unit == "%" or (column.kind is Kind.DATE and level % 1):
            return f"(ABS({self.variable(name)}-({level:.{SURE_DIGITS}G}))<1E-9)"
        return f"({self.variable(name)}={level:.{SURE_DIGITS}G})"

    def _reads(self, name: str, text: str) -> str:
        """The = sign would ignore letter case. TRIM also closes up spaces inside a text."""
        cell = f"TRIM({self.cell(name)})" if all(text.split(" ")) else self.cell(name)
        return f"EXACT({cell},{self._string(text)})"

    def _string(self, text: str) -> str:
        pieces = [
            f"CHAR({ord(piece[0])})" if piece[1] else '"' + piece[0].replace('"', '""') + '"'
            for piece in _STRING_PIECES.finditer(text)
        ]
        return self.joined("&", pieces or ['""'])

    def _spare(self, text: str) -> str:
        self.spares.append(text)
        return self.free_cell(self._results + len(self.spares) - 1)


def write(fit: Fit, task: Task) -> Written:
    design, equation = fit.design, choose(fit, _PRECISION, task)
    undone = undone_target(design)
    printer = _SheetPrinter(design, 2 if undone else 1)
    printer.prediction = printer.text(equation.tree)
    results = [printer.prediction, *([printer.text(undone[1])] if undone else [])]
    tests = [printer.usable(given) for given in design.schema.ranges]
    usable = printer.joined("*", tests) if tests else ""
    cells = []
    for position, result in enumerate(results):
        # Pasted anywhere else, the formula would read other cells than its own spare ones.
        in_place = f"(COLUMN({printer.free_cell(len(results))})-COLUMN()={len(results) - position})"
        guard = "*".join(filter(None, [usable, in_place if printer.spares else ""]))
        cells.append(f"IF({guard},{result},NA())" if guard else result)
    places = listed([f"{name} in {printer.cell(name)}" for name in design.inputs], 6)
    advice = f"Paste it into {printer.free_cell(0)} and fill down" + (
        f", with {places}." if places else "."
    )
    if undone:
        advice += f" {printer.free_cell(1)} then gives {undone[0]}."
    if any(design.table.by_name[name].unit == "%" for name in columns_of(design.target)):
        advice += " The result is in percent: 12 stands for 12%."
    if printer.spares:
        advice += (
            f" It takes {len(cells) + len(printer.spares)} cells, to stay within Excel's limits."
        )
    return equation.written("\t".join(f"={cell}" for cell in cells + printer.spares), "", advice)
