"""What a plot runs along: a column, a term, or the row number."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Selector
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.binding import is_group
from ridgelab.engine.features.expression import (
    Call,
    Expression,
    Variable,
    columns_of,
    evaluate,
    walk,
)
from ridgelab.engine.features.printing import label, source
from ridgelab.engine.limits import MAX_LEVELS
from ridgelab.engine.tables.table import Column, Kind, Table

_MOST_TERM_AXES = 30


@dataclass(frozen=True)
class Axis:
    expression: Expression | None
    """None is the row number."""
    column: Column | None = None

    @classmethod
    def of(cls, expression: Expression, table: Table) -> "Axis":
        plain = isinstance(expression, Variable)
        return cls(expression, table.by_name[columns_of(expression)[0]] if plain else None)

    @property
    def key(self) -> str:
        """What `Experiment.x_axis` holds."""
        return source(self.expression) if self.expression else ""

    @property
    def label(self) -> str:
        return label(self.expression) if self.expression else "row"

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.expression) if self.expression else ()

    def values(self, table: Table, rows: Selector) -> Floats:
        if self.expression is None:
            return np.arange(1.0, table.row_count + 1)[rows]
        inputs = table.inputs(self.columns, rows)
        return evaluate(self.expression, inputs, len(inputs[self.columns[0]]))


def axis_choices(design: Design) -> list[Axis]:
    """The best axis first; then the model's inputs and terms; then the other columns."""
    table = design.table
    computed = [
        expression
        for expression in dict.fromkeys(_arguments(design))
        if not isinstance(expression, Variable) and columns_of(expression)
    ]
    inputs = sorted(design.inputs, key=lambda name: name in design.categories)
    taken = {*inputs, *columns_of(design.target)}
    others = [
        column.name
        for column in sorted(table.columns, key=lambda column: column.kind is Kind.TEXT)
        if column.name not in taken and not column.doubt and len(column.levels) <= MAX_LEVELS
    ]
    ordered = [*map(Variable, inputs), *computed[:_MOST_TERM_AXES], *map(Variable, others)]
    # A model of one term, such as area, is a single curve along that term and along nothing else.
    if computed and len(columns_of(computed[0])) > 1 and len(set(_arguments(design))) == 1:
        ordered.insert(0, computed[0])
    return [*(Axis.of(expression, table) for expression in dict.fromkeys(ordered)), Axis(None)]


def _arguments(design: Design) -> list[Expression]:
    """Each single term, and the arguments of each poly."""
    found: list[Expression] = []
    for expression in design.features:
        if not is_group(expression):
            found.append(expression)
        for part, _ in walk(expression):
            if isinstance(part, Call) and part.function == "poly":
                found += part.arguments[:-1]
    return found


def choose_axis(choices: list[Axis], key: str | None) -> Axis:
    if key is None:
        return choices[0]
    return next((axis for axis in choices if axis.key == key), choices[0])
