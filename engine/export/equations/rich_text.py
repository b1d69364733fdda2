"""The equation for reading: as plain text, or in the few tags that Qt and browsers both know."""

import html
import itertools
import re
import sys

from ridgelab.engine.export.equations.choosing import Equation, Precision, ProbedModel, choose
from ridgelab.engine.export.equations.notation import Notation
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.tree import Sum, leaves
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Expression
from ridgelab.engine.features.printing import ATOM, POWER
from ridgelab.engine.task import Task
from ridgelab.engine.wording import superscript

# An equation that needs more digits than these reads better in its centred form.
_READABLE = Precision(range(4, 11), tolerance=1e-4)
_COMPLETE = Precision(range(4, 18), tolerance=_READABLE.tolerance)
_FUNCTIONS = {"log10": "log₁₀", "log2": "log₂"}
_COMPARISONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "<": "<", ">": ">"}


class _TextPrinter(Notation):
    """A line breaks before a sign, never after it."""

    plus, minus, times, over, negative = " +\xa0", " −\xa0", "·", "/", "−"
    pi, cross = "π", "×"
    comparisons = _COMPARISONS

    def __init__(self, most_terms: int | None) -> None:
        self._most_terms = self._room = most_terms or sys.maxsize
        self.cut = False

    def words(self, text: str) -> str:
        return text

    def variable(self, name: str) -> str:
        return name

    def raised(self, base: str, exponent: str) -> str:
        if re.fullmatch(r"−?\d+", exponent):
            return base + superscript(int(exponent.replace("−", "-")))
        return f"{base}^{exponent}" if re.fullmatch(r"[\w.]+", exponent) else f"{base}^({exponent})"

    def function(self, name: str) -> str:
        return _FUNCTIONS.get(name, name)

    def root(self, operand: Expression) -> Printed:
        return "√" + self.text(operand, ATOM), POWER

    def sum(self, tree: Sum, line_break: str = "") -> str:
        kept = tree.parts[: max(self._room, 1)]
        self._room -= len(kept)
        text = super().sum(Sum(kept))
        if len(kept) == len(tree.parts):
            return text
        self.cut = True
        return f"{text}{self.plus}…"

    def shown(self, tree: Sum) -> list[Expression]:
        return list(itertools.islice(leaves(tree), self._most_terms))


class _HtmlPrinter(_TextPrinter):
    comparisons = {operator: html.escape(sign) for operator, sign in _COMPARISONS.items()}  # noqa: RUF012

    def words(self, text: str) -> str:
        return html.escape(text)

    def variable(self, name: str) -> str:
        return f"<i>{html.escape(name)}</i>"

    def raised(self, base: str, exponent: str) -> str:
        # Qt has one level of superscript, so a power of a power falls back on a caret.
        if "<sup>" in exponent:
            return f"{base}^({exponent})"
        return f"{base}<sup>{exponent}</sup>"


def typeset(probed: ProbedModel, task: Task, most_terms: int | None = None) -> Written:
    """Escaped HTML, cut short after `most_terms`. Its `excerpt` is the first line."""
    equation, printer = _readable(probed, task), _HtmlPrinter(most_terms)
    lines = printer.lines(probed.model, equation.tree)
    advice = "Only its start is shown; a copy has it all." if printer.cut else ""
    return equation.written("<br>".join(lines), lines[0], advice)


def plain_headline(probed: ProbedModel, task: Task, most_terms: int) -> str:
    return _TextPrinter(most_terms).headline(probed.model, _readable(probed, task).tree)


def _readable(probed: ProbedModel, task: Task) -> Equation:
    equation = choose(probed, _READABLE, task)
    return equation if equation.excess <= 1 else choose(probed, _COMPLETE, task)
