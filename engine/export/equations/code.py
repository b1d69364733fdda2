"""What the printers of programs share."""

import re
import textwrap
from collections.abc import Iterable

from ridgelab.engine.export.equations.printer import Printer
from ridgelab.engine.features.expression import Expression, Variable, columns_of
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.model import Model
from ridgelab.engine.model.schema import Schema

RESULT = ""
"""Stands for the value just computed, in an expression. No column has this name."""


class CodePrinter(Printer):
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        used = [*schema.inputs, *columns_of(schema.target)]
        used += schema.weights.columns if schema.weights else ()
        self.names = {RESULT: "y"} | _identifiers(dict.fromkeys(used))
        self.called: set[str] = set()
        self.tables: dict[str, str] = {}
        """The name of each table of numbers, by its text."""

    def variable(self, name: str) -> str:
        return self.names[name]

    def calling(self, helper: str, *arguments: object) -> str:
        """A call, for which the program must then define the helper."""
        self.called.add(helper)
        return f"{helper}({', '.join(map(str, arguments))})"

    def table(self, stem: str, text: str) -> str:
        return self.tables.setdefault(text, f"{stem}_{len(self.tables) + 1}")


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


def required_inputs(schema: Schema) -> list[Input]:
    """All but those that the model reads only through `filled`."""
    filled = set(schema.basis.columns) - schema.required
    return [given for given in schema.ranges if given.name not in filled]


def predicted_name(model: Model) -> str:
    classes, target = model.loss.classes, model.schema.target_text
    return f"the probability that {target} is {classes[1]}" if classes else target


def inverse_link(model: Model) -> Expression | None:
    """The prediction, where `RESULT` is h. None if h is the prediction itself."""
    link = model.loss.inverse_link_of(Variable(RESULT))
    return None if isinstance(link, Variable) else link


def undone_target(schema: Schema) -> tuple[str, Expression] | None:
    """The column inside a transformed target, and its value where `RESULT` is the prediction."""
    units = schema.original_units
    return (units.column, units.undo(Variable(RESULT))) if units else None


def wrapped(text: str, prefix: str = "") -> str:
    return textwrap.fill(text, 96, initial_indent=prefix, subsequent_indent=prefix)
