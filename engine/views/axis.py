"""What a plot runs along: a column, a term, or the row number."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Selector, thinned
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.binding import is_group
from ridgelab.engine.features.expression import (
    FILLED,
    Call,
    Expression,
    Variable,
    calls_of,
    columns_of,
    constants_of,
    evaluate,
    is_condition,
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
    log: bool = False
    title: str = ""
    """Replaces the expression's own label."""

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
        return self.title or (label(self.expression) if self.expression else "row")

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.expression) if self.expression else ()

    def values(self, table: Table, rows: Selector) -> Floats:
        if self.expression is None:
            return np.arange(1.0, table.row_count + 1)[rows]
        inputs = table.inputs(self.columns, rows)
        return evaluate(self.expression, inputs, len(inputs[self.columns[0]]))

    @property
    def plain(self) -> bool:
        """Whether it holds ordinary numbers, rather than levels, dates or times."""
        return self.column is None or (self.column.kind is Kind.NUMBER and not self.column.clock)

    def place(self, values: Floats) -> Floats:
        """Where values lie on the plot. A log axis has no place for 0: that is minus infinity."""
        if not self.log:
            return values
        with np.errstate(all="ignore"):
            return np.log10(np.maximum(values, 0))

    def value(self, places: Floats) -> Floats:
        return 10 ** np.clip(places, -300, 300) if self.log else places


def spans_decades(values: Floats) -> bool:
    """Whether an even axis would crowd most of these into its first tenth."""
    sample = thinned(values, 2000)
    sample = sample[np.isfinite(sample)]
    if len(sample) < 5 or np.nanmin(values) <= 0:
        return False
    low, middle, high = np.quantile(sample, [0.02, 0.5, 0.98])
    return bool(high > 100 * low and middle < high / 8)


def axis_choices(design: Design) -> list[Axis]:
    """The best axis first; then the model's inputs and terms; then the other columns."""
    table = design.table
    computed = [
        expression
        for expression in dict.fromkeys(_arguments(design))
        if not isinstance(expression, Variable) and columns_of(expression) and _known(expression)
    ]
    inputs = sorted(design.inputs, key=lambda name: name in design.categories)
    taken = {*inputs, *columns_of(design.target)}
    others = [
        column.name
        for column in sorted(table.columns, key=lambda column: column.kind is Kind.TEXT)
        if column.name not in taken and not column.doubt and len(column.levels) <= MAX_LEVELS
    ]
    ordered = [*map(Variable, inputs), *computed[:_MOST_TERM_AXES], *map(Variable, others)]
    if term := sole_term(design):
        ordered.insert(0, term)
    return [*(Axis.of(expression, table) for expression in dict.fromkeys(ordered)), Axis(None)]


def sole_term(design: Design) -> Expression | None:
    """A model of one term of several columns, such as area, is a single curve along that term."""
    arguments = set(_arguments(design))
    term = arguments.pop() if len(arguments) == 1 else None
    if term is None or not _known(term) or any(is_condition(part) for part, _ in walk(term)):
        return None
    return term if 1 < len(columns_of(term)) == len(design.inputs) else None


def _arguments(design: Design) -> list[Expression]:
    """Each single term, and what each poly or smooth is of."""
    found: list[Expression] = []
    for expression in design.features:
        if not is_group(expression):
            found.append(expression)
        for part, _ in walk(expression):
            if isinstance(part, Call) and part.function in ("poly", "smooth", "season"):
                found += filter(columns_of, part.arguments)
    return found


def _known(expression: Expression) -> bool:
    """Whether it has values before the fit."""
    return not constants_of(expression) and not calls_of(FILLED, expression)
