"""The equation as HTML, in the few tags that both Qt's rich text and browsers know."""

import html
import itertools
import sys

from ridgelab.engine.export.equations.choosing import Precision, choose
from ridgelab.engine.export.equations.notation import Notation
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.tree import Sum, leaves
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Expression
from ridgelab.engine.features.printing import ATOM, POWER
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task

# An equation that needs more digits than these reads better in its centred form.
_READABLE = Precision(range(4, 11), tolerance=1e-4)
_COMPLETE = Precision(range(4, 18), tolerance=_READABLE.tolerance)
_FUNCTIONS = {"log10": "log<sub>10</sub>", "log2": "log<sub>2</sub>"}


class _HtmlPrinter(Notation):
    plus, minus, times, over, negative = " +&nbsp;", " −&nbsp;", "·", "/", "−"
    pi, cross = "π", "×"

    def __init__(self, most_terms: int) -> None:
        self._most_terms = self._room = most_terms
        self.cut = False

    def words(self, text: str) -> str:
        return html.escape(text)

    def variable(self, name: str) -> str:
        return f"<i>{html.escape(name)}</i>"

    def raised(self, base: str, exponent: str) -> str:
        # Qt has one level of superscript, so a power of a power falls back on a caret.
        if "<sup>" in exponent:
            return f"{base}^({exponent})"
        return f"{base}<sup>{exponent}</sup>"

    def function(self, name: str) -> str:
        return _FUNCTIONS.get(name, name)

    def root(self, operand: Expression) -> Printed:
        return "√" + self.text(operand, ATOM), POWER

    def sum(self, tree: Sum, line_break: str = "") -> str:
        kept = tree.parts[: max(self._room, 1)]
        self._room -= len(kept)
        short = len(kept) < len(tree.parts)
        self.cut |= short
        return super().sum(Sum(kept)) + f"{self.plus}…" * short

    def shown(self, tree: Sum) -> list[Expression]:
        return list(itertools.islice(leaves(tree), self._most_terms))


def write(fit: Fit, task: Task, most_terms: int | None) -> Written:
    equation = choose(fit, _READABLE, task)
    if equation.excess > 1:
        equation = choose(fit, _COMPLETE, task)
    printer = _HtmlPrinter(most_terms or sys.maxsize)
    text = "<br>".join(printer.lines(fit.design, equation.tree))
    return equation.written(text, "", "Only its start is shown; a copy has it all." * printer.cut)
