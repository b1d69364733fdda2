"""What the printers of programs share."""

import re
import textwrap
from collections.abc import Iterable

from ridgelab.engine.design.design import Design
from ridgelab.engine.export.equations.printer import Printer
from ridgelab.engine.features.expression import Expression, Variable, columns_of

PREDICTION = ""
"""Stands for the model's value in an expression. No column has this name."""


class CodePrinter(Printer):
    def __init__(self, design: Design) -> None:
        self.design = design
        used = [*design.inputs, *columns_of(design.target)]
        self.names = {PREDICTION: "y"} | _identifiers(dict.fromkeys(used))

    def variable(self, name: str) -> str:
        return self.names[name]


def _identifiers(names: Iterable[str]) -> dict[str, str]:
    """The prefix keeps a column from meeting a keyword, a macro or one of the program's names."""
    taken: dict[str, str] = {}
    for name in names:
        wanted = free = "_".join(["x", *re.findall("[A-Za-z0-9]+", name)])[:40]
        copy = 1
        while free in taken:
            copy += 1
            free = f"{wanted}_{copy}"
        taken[free] = name
    return {name: identifier for identifier, name in taken.items()}


def undone_target(design: Design) -> tuple[str, Expression] | None:
    """The column inside a transformed target, and its value in terms of `PREDICTION`."""
    units = design.schema.original_units
    return (units.column, units.undo(Variable(PREDICTION))) if units else None


def wrapped(text: str, prefix: str = "") -> str:
    return textwrap.fill(text, 96, initial_indent=prefix, subsequent_indent=prefix)
