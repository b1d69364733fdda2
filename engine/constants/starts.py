"""Starting values, drawn from the data's own scales by the part that each constant plays."""

from collections.abc import Iterator, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.constants.projection import Shapes, key_of, with_constants_as_inputs
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Constant,
    Expression,
    Named,
    Negate,
    Number,
    Variable,
    children,
    columns_of,
    compute,
)

_ROWS = 48
_MOST_CYCLES = 400
_WAVES = ("sin", "cos", "tan")


def is_periodic(shapes: Shapes, group: Sequence[int]) -> bool:
    """A frequency has many narrow minima, so it needs many more starts."""
    return any(any(map(_is_wave, _ancestry(shapes, shapes.names[at]))) for at in group)


class Draws:
    def __init__(self, shapes: Shapes, inputs: Inputs, random: np.random.Generator) -> None:
        self._shapes, self._inputs, self._random = shapes, inputs, random

    def around(self, values: Floats, group: Sequence[int], count: int) -> Floats:
        """`count` copies of `values`, each with the constants of `group` drawn afresh."""
        shapes, drawn = self._shapes, np.tile(values, (count, 1))
        rows = {}
        if self._inputs:
            columns = list(self._inputs.values())
            ends = [pick(column) for column in columns for pick in (np.argmin, np.argmax)]
            chosen = self._random.integers(len(columns[0]), size=(count, _ROWS))
            chosen = np.hstack([chosen, np.tile(ends, (count, 1))])
            rows = {name: column[chosen] for name, column in self._inputs.items()}
        ancestries = {at: _ancestry(shapes, shapes.names[at]) for at in group}
        # The innermost first: a peak's width is drawn given its centre.
        for at in sorted(group, key=lambda at: -len(ancestries[at])):
            drawn[:, at] = 1.0
            constants = {key_of(name): drawn[:, k, None] for k, name in enumerate(shapes.names)}
            fresh = self._draw(ancestries[at], rows | constants, count)
            drawn[:, at] = np.where(np.isfinite(fresh) & (fresh != 0), fresh, self._plain(count))
        return drawn

    def _draw(self, ancestry: list[Expression], rows: Inputs, count: int) -> Floats:
        """The constant stands in a product, factor·constantᵖ, whose value is what is drawn."""

        def values(part: Expression) -> Floats:
            computed = np.atleast_2d(compute(with_constants_as_inputs(part), rows))
            return np.broadcast_to(computed, (count, computed.shape[1]))

        product, power, outside = _product_around(ancestry)
        factor = values(product)
        if columns_of(product) and any(map(_is_wave, outside)):
            wanted = 2 * np.pi * self._cycles(product, count) / np.ptp(factor, axis=1)
        elif columns_of(product):
            wanted = self._signs(count) * self._spread(0.03, 100, count) / self._size(factor)
            # As in (half / dose)^slope, which turns at the place where it is 1.
            wanted = np.where(self._random.random(count) < 0.25, 1 / factor[:, 0], wanted)
        elif _is_phase(outside):
            wanted = self._random.uniform(-np.pi, np.pi, count) / factor[:, 0]
        else:
            wanted = self._plain(count)
            if beside := _operand_beside(product, outside):
                wanted = self._like(values(beside)) / factor[:, 0]
        signs = np.sign(wanted) if power % 2 == 1 else 1.0
        drawn: Floats = signs * np.abs(wanted) ** (1 / power)
        return drawn

    def _like(self, operand: Floats) -> Floats:
        """A place among the operand's values, or a distance of about their size."""
        count = len(operand)
        places = operand[:, 0] + 0.02 * np.ptp(operand, axis=1) * self._random.normal(size=count)
        distances = self._size(operand) * self._spread(0.001, 10, count)
        chosen = np.where(self._random.random(count) < 0.7, places, distances)
        return chosen * np.where(self._random.random(count) < 0.75, 1, -1)

    def _size(self, values: Floats) -> Floats:
        """Their range, their largest magnitude, or that of any one of them."""
        finite = np.where(np.isfinite(values), values, 0.0)
        sizes = np.array([np.ptp(finite, axis=1), np.abs(finite).max(axis=1), np.abs(finite[:, 0])])
        picked = self._random.choice(3, len(values), p=[0.5, 0.2, 0.3])
        return np.choose(picked, sizes)

    def _cycles(self, product: Expression, count: int) -> Floats:
        """Over the data's range. More than one for every two values would be an alias."""
        distinct = len(np.unique(self._inputs[columns_of(product)[0]]))
        most = float(np.clip(distinct / 2, 1, _MOST_CYCLES))
        even = self._random.uniform(0, most, count)
        return np.where(self._random.random(count) < 0.6, even, self._spread(0.1, most, count))

    def _plain(self, count: int) -> Floats:
        return self._signs(count) * self._spread(0.1, 8, count)

    def _signs(self, count: int) -> Floats:
        return np.where(self._random.random(count) < 0.6, 1.0, -1.0)

    def _spread(self, low: float, high: float, count: int) -> Floats:
        return np.exp(self._random.uniform(np.log(low), np.log(high), count))


def _ancestry(shapes: Shapes, name: str) -> list[Expression]:
    """The constant where it first appears, then each part around it."""

    def paths(part: Expression) -> Iterator[list[Expression]]:
        if part == Constant(name):
            yield [part]
        for child in children(part):
            yield from ([*path, part] for path in paths(child))

    return next(path for shape in shapes.expressions for path in paths(shape))


def _product_around(ancestry: list[Expression]) -> tuple[Expression, float, list[Expression]]:
    """The largest product that holds the constant, its power there, and the parts around that."""
    product, power = ancestry[0], 1.0
    for depth, parent in enumerate(ancestry[1:], 1):
        match parent:
            case Binary("^", base, Number(exponent)) if base is product and not columns_of(base):
                power *= exponent or 1.0
            case Binary("/", _, divisor) if divisor is product:
                power = -power
            case Binary("*" | "/") | Negate() | Named():
                pass
            case _:
                return product, power, ancestry[depth:]
        product = parent
    return product, power, []


def _operand_beside(product: Expression, outside: list[Expression]) -> Expression | None:
    """What the product is added to or compared with, signed so that equal values cancel."""
    match outside[:1]:
        case [Binary("^", base, exponent)] if base is product and len(outside) > 1:
            column = next(iter(columns_of(*outside)), None)  # As in half^slope + dose^slope.
            return None if columns_of(exponent) or not column else Variable(column)
        case [Binary("^")]:
            return None
        case [Binary(operator, left, right)]:
            other = right if left is product else left
            return Negate(other) if operator == "+" else other
        case [Call("min" | "max", operands)]:
            return next(operand for operand in operands if operand is not product)
    return None


def _is_wave(part: Expression) -> bool:
    return isinstance(part, Call) and part.function in _WAVES


def _is_phase(outside: list[Expression]) -> bool:
    return len(outside) > 1 and isinstance(outside[0], Binary) and _is_wave(outside[1])
