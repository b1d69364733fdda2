"""What a model reads and predicts: all that it needs to know of the table, without the rows."""

import functools
from dataclasses import dataclass

from ridgelab.engine.features.basis import Basis
from ridgelab.engine.features.expression import Expression, required_columns
from ridgelab.engine.features.terms import Term
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.model.original_units import OriginalUnits
from ridgelab.engine.model.weights import RowWeights
from ridgelab.engine.tables.table import Table


@dataclass(frozen=True, eq=False)
class Schema:
    table: Table
    """The fitted table's columns, and how they were read. It has no rows."""
    target_text: str
    target: Expression
    original_units: OriginalUnits | None
    """None if the target is a plain column, or cannot be undone."""
    terms: tuple[Term, ...]
    basis: Basis
    intercept: bool
    ranges: tuple[Input, ...]
    """One for each column that the terms read."""
    weights: RowWeights | None
    date_levels: tuple[tuple[Expression, tuple[float, ...]], ...] = ()
    """The months, weekdays or years that the fit saw as categories."""

    @functools.cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(given.name for given in self.ranges)

    @functools.cached_property
    def categories(self) -> tuple[str, ...]:
        return tuple(given.name for given in self.ranges if given.levels)

    @property
    def required(self) -> set[str]:
        """The columns without which a row has no prediction."""
        return set(required_columns(*(atom.expression for atom in self.basis.atoms)))

    @property
    def numeric_inputs(self) -> list[str]:
        return [name for name in self.inputs if name not in self.categories]
