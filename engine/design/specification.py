"""The choices that a design is built from."""

from dataclasses import dataclass

from ridgelab.engine.design.split import Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.binding import (
    Feature,
    Scope,
    bind_value,
)
from ridgelab.engine.features.expression import (
    columns_of,
)
from ridgelab.engine.model.weights import RowWeights, Weighting
from ridgelab.engine.tables.table import Kind, Table


@dataclass(frozen=True)
class Specification:
    """Every choice whose change means reading the rows again."""

    table: Table
    target: str
    features: tuple[Feature, ...]
    intercept: bool
    weights: str | None
    weighting: Weighting
    split: Split
    ignore: tuple[str, ...] = ()
    """Columns that are never an input of `all`."""
    where: str | None = None
    """Only the rows where this holds are used."""
    starts: tuple[tuple[str, float], ...] = ()
    held: tuple[tuple[str, float], ...] = ()
    loss: str | None = None
    """A `Loss.name`; None is the default for the target."""
    positive: str | None = None


def reserved_columns(specification: Specification) -> set[str]:
    """Those that make no sense as inputs: ignored, or read by the target, weights or split."""
    table, weights = specification.table, bind_weights(specification)
    return {
        *columns_of(Scope(table).bind(specification.target)),
        *(weights.columns if weights else ()),
        *(
            table.column(name).name
            for name in (*specification.split.columns, *specification.ignore)
        ),
    }


def bind_weights(specification: Specification) -> RowWeights | None:
    text, table = specification.weights, specification.table
    if not text:
        return None
    expression = bind_value(text, table, "weight")
    if any(table.by_name[name].kind is not Kind.NUMBER for name in columns_of(expression)):
        raise InputError(f"Row weights must be numbers, but “{text}” is not.")
    return RowWeights(expression, specification.weighting)
