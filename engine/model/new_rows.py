"""Another table's rows in a model's own coding."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs, Mask
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.features.printing import label
from ridgelab.engine.model.schema import Schema
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.tables.matching import values_like
from ridgelab.engine.tables.table import Kind, Table


@dataclass(frozen=True, eq=False)
class NewRows:
    """Another table's rows in the model's own coding, and what is wrong with each."""

    inputs: Inputs
    count: int
    flags: tuple[tuple[str, Mask], ...]
    unusable: Mask
    weights: Floats | None
    """Where the table brings its own weights or σ."""


def match_rows(schema: Schema, table: Table) -> NewRows:
    """Finds the model's inputs in `table` by name. Every row is kept, in order."""
    inputs, flags = {}, []
    unusable = np.zeros(table.row_count, dtype=bool)
    required = schema.required
    for known in schema.ranges:
        name, given = known.name, table.find(known.name)
        if given is None:
            hint = suggestion(name, table.by_name)
            raise InputError(f"{table.name} has no column “{name}”, which the model needs. {hint}")
        values = inputs[name] = values_like(given, known.column, (known.low, known.high))
        faulty = ~np.isfinite(given.values)
        if name not in required and name in schema.basis.columns:
            flags.append((f"{name} is missing, and was filled", np.isnan(given.values)))
            faulty = np.isinf(given.values)
        flags.append((f"{name} is missing", faulty))
        if known.levels:
            unseen = ~faulty & ~np.isin(values, known.levels)
            flags.append((f"{name} is a category that the fit never saw", unseen))
            faulty = faulty | unseen
        else:
            outside = ~faulty & ((values < known.low) | (values > known.high))
            flags.append((f"{name} is outside the fitted range", outside))
        unusable |= faulty
    for part, levels in schema.date_levels:
        unseen = ~unusable & ~np.isin(evaluate(part, inputs, table.row_count), levels)
        flags.append((f"{label(part)} is a category that the fit never saw", unseen))
        unusable |= unseen
    raised = tuple((reason, rows) for reason, rows in flags if rows.any())
    return NewRows(inputs, table.row_count, raised, unusable, _weights(schema, table))


def _weights(schema: Schema, table: Table) -> Floats | None:
    weights = schema.weights
    if weights is None or weights.kind is Weighting.COUNTS:  # A copy is one row like any other.
        return None
    inputs = {}
    for name in weights.columns:
        column = table.find(name)
        if column is None or column.kind is Kind.TEXT or column.doubt:
            return None
        inputs[name] = column.values
    return weights.from_given(weights.given(inputs, table.row_count))
