"""The model's terms, and the rows from which their numbers are learned."""

import functools
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Selector
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import (
    FILLED,
    Binary,
    Call,
    Expression,
    Named,
    Number,
    Variable,
    calls_of,
    columns_of,
    evaluate,
    rewritten,
)
from ridgelab.engine.features.printing import label, source
from ridgelab.engine.tables.table import Table


@dataclass(frozen=True)
class Term:
    expression: Expression
    uncentred: Expression
    """The expression without a poly's centring, which changes with the rows."""
    feature: int
    """The position, in the feature list, of the entry that this term came from."""
    typed: str = ""
    degree: int = 0
    """The total power within a poly; 0 for any other term."""
    standardised: bool = True
    """False for the terms of a smooth, whose sizes are its roughness penalty."""

    @property
    def name(self) -> str:
        """Exact: the term's coefficient multiplies just what this says."""
        if isinstance(self.expression, Variable | Named):
            return self.expression.name
        return self.typed or source(self.expression)

    @functools.cached_property
    def label(self) -> str:
        return label(self.expression)

    @functools.cached_property
    def key(self) -> str:
        """What a penalty weight is filed under."""
        return source(self.uncentred)


@dataclass(frozen=True)
class FittedRows:
    """The rows from which centres, levels and ranges are learned."""

    table: Table
    rows: Selector
    count: int
    weights: Floats | None
    target: Expression | None = None
    """Without it, smooths keep their usual shapes."""

    def values(self, expression: Expression) -> Floats:
        inputs = self.table.inputs(columns_of(expression), self.rows)
        return evaluate(expression, inputs, self.count)

    def mean(self, expression: Expression) -> float:
        with np.errstate(all="ignore"):
            return float(np.average(self.values(expression), weights=self.weights))

    def filling(self, expression: Expression) -> Expression:
        """The expression with these rows' median written into each `filled(x)`."""

        def filled(part: Expression) -> Expression:
            match part:
                case Call("filled", (argument,)):
                    return Call(FILLED, (argument, Number(self._median(argument))))
            return part

        return rewritten(expression, filled) if calls_of(FILLED, expression) else expression

    def _median(self, expression: Expression) -> float:
        values = self.values(expression)
        known = ~np.isnan(values)
        if not known.any():
            raise InputError(f"{label(expression)} is missing in every fitted row.")
        return float(np.median(values[known] / 2) * 2)  # Halved, so that a mean cannot overflow.


def shifted(base: Expression, centre: float) -> Expression:
    """base − centre, written without a double sign."""
    return Binary("-" if centre > 0 else "+", base, Number(abs(centre))) if centre else base
