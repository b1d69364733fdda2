"""What a table still has to offer its model: columns that it does not use."""

import numpy as np

from ridgelab.engine.design.column_roles import is_named_as_id, is_sigma_of
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.specification import reserved_columns
from ridgelab.engine.features.expression import Variable, columns_of
from ridgelab.engine.limits import MAX_LEVELS
from ridgelab.engine.tables.table import Column

_MOST_INPUTS_AT_FIRST = 2


def unused_sigma(design: Design) -> str | None:
    """A column named as the target's σ, if the rows are not weighed and all could be by it."""
    # The σ of y does not describe a target such as log(y).
    if (
        design.specification.weights
        or design.loss.classes
        or not isinstance(design.target, Variable)
    ):
        return None
    target = design.table.by_name[design.target.name]
    named = (column for column in _unused(design) if is_sigma_of(column, target))
    return next((c.name for c in named if (c.values[design.partition.fitted] > 0).all()), None)


def has_untried_columns(design: Design) -> bool:
    """Whether a model as small as a table's first leaves out columns that might help."""
    if len(design.inputs) > _MOST_INPUTS_AT_FIRST:
        return False
    target = design.table.by_name[columns_of(design.target)[0]]
    rows = np.arange(min(design.table.row_count, 1_000))
    most_levels = min(MAX_LEVELS, design.partition.count / 2)
    return any(
        len(column.levels) <= most_levels
        and not (column.doubt or is_sigma_of(column, target) or is_named_as_id(column, rows))
        for column in _unused(design)
    )


def _unused(design: Design) -> list[Column]:
    taken = {*design.inputs, *reserved_columns(design.specification)}
    return [column for column in design.table.columns if column.name not in taken]
