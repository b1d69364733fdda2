"""Decides which of a category's levels need a term of their own.

A level's term is left out only where the rest of the model already covers it, as the intercept
covers the first level of `g`, and `x` covers the first level of `x * g`. For a product of
categories, a cell is known by the set of categories that are past their first level in it. It is
covered if an earlier feature has the same numeric part and all of those categories.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ridgelab.engine.features.expression import Expression
from ridgelab.engine.features.factors import factorise

Categories: TypeAlias = frozenset[Expression]
_Roots: TypeAlias = frozenset[tuple[Expression, tuple[float, ...]]]
_CONSTANT: _Roots = frozenset()


@dataclass(frozen=True)
class Cell:
    """One numeric part times one level of each of some categories."""

    numeric: Expression
    categories: Categories = frozenset()
    past_first: Categories = frozenset()
    optional: bool = False
    """Without categories, a cell is dropped only if it is marked so."""


def uncovered(cells: Sequence[Cell], intercept: bool) -> list[bool]:
    """For each cell, whether the model needs its term."""
    if not any(cell.categories or cell.optional for cell in cells):
        return [True for _ in cells]
    roots = {numeric: _roots(numeric) for numeric in {cell.numeric for cell in cells}}
    blocks = defaultdict(list)
    for index, cell in enumerate(cells):
        blocks[roots[cell.numeric], cell.categories, cell.optional].append(index)

    def simplest_first(block: tuple[_Roots, Categories, bool]) -> tuple[int, int, bool]:
        return sum(len(own) for _, own in block[0]), len(block[1]), block[2]

    span = _Span()
    if intercept:
        span.add(_CONSTANT, frozenset())
    needed = [True for _ in cells]
    for block in sorted(blocks, key=simplest_first):
        numeric, categories, optional = block
        if categories or optional:
            for index in blocks[block]:
                needed[index] = not span.covers(numeric, cells[index].past_first)
        span.add(numeric, categories)
    return needed


class _Span:
    """The numeric parts in the model so far, each with the categories that it is crossed with."""

    def __init__(self) -> None:
        self._crossed: dict[_Roots, list[Categories]] = defaultdict(list)

    def covers(self, numeric: _Roots, categories: Categories) -> bool:
        return self._has(numeric, categories) or all(
            self._has(monomial, categories) for monomial in _monomials(numeric)
        )

    def add(self, numeric: _Roots, categories: Categories) -> None:
        self._crossed[numeric].append(categories)
        # Beside 1 and x, (x − c)² is as good as x².
        monomials = _monomials(numeric)
        leading = next(monomials)
        if all(self._has(lower, categories) for lower in monomials):
            self._crossed[leading].append(categories)

    def _has(self, numeric: _Roots, categories: Categories) -> bool:
        return any(categories <= crossed for crossed in self._crossed.get(numeric, ()))


def _roots(numeric: Expression) -> _Roots:
    factors = factorise(numeric, in_poly=True)
    return frozenset((atom, tuple(sorted(roots))) for atom, roots in factors.roots.items())


def _monomials(numeric: _Roots) -> Iterator[_Roots]:
    """The plain products of powers that it multiplies out to, the highest first."""
    choices = [
        [(atom, (0.0,) * power) for power in range(len(roots), roots.count(0.0) - 1, -1)]
        for atom, roots in numeric
    ]
    for choice in itertools.product(*choices):
        yield frozenset((atom, zeros) for atom, zeros in choice if zeros)
