"""A well-conditioned basis that spans the user's terms.

Raw powers of a year agree in nearly all their digits, so the answer is lost before any solver
sees them. Each atom t therefore gets Newton polynomials 1, (t − t₀), (t − t₀)(t − t₁), … whose
nodes are spread over the data, and each term is a known mixture of their products.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Inputs, thinned
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import (
    Component,
    Expression,
    Smoother,
    Spline,
    columns_of,
    combined,
    compute,
    evaluate,
    is_condition,
)
from ridgelab.engine.features.factors import Factors, factorise
from ridgelab.engine.features.printing import label
from ridgelab.engine.features.terms import FittedRows, Term
from ridgelab.engine.limits import MAX_BASIS_COLUMNS
from ridgelab.engine.task import Task

Product: TypeAlias = tuple[tuple[int, int], ...]
"""A basis column, as (atom, degree) pairs in order of atom. The empty product is the constant."""

_CELLS_WORTH_SPARSITY = 500_000
_CANDIDATES = 1024
_NOISE_CEILING = 1e-7
_SMALLEST = 1e-304


@dataclass(frozen=True)
class Atom:
    expression: Expression
    unit: float
    """A power of two near a quarter of the range. Dividing by it is exact."""
    nodes: tuple[float, ...]
    noise: float
    """The rounding error of the values, as a share of their range."""


@dataclass(frozen=True, eq=False)
class Basis:
    atoms: tuple[Atom, ...]
    products: dict[Product, int]
    """Each column's position, lowest degree first."""
    mixture: Floats
    """terms = basis columns @ mixture."""
    unmixing: Floats | None
    """For powers 1 to n of one atom: the basis in those powers, each divided by unit^power."""
    noise: Floats
    """The share of each column that may be rounding error."""
    columns: tuple[str, ...]
    """The table's columns that the basis reads."""

    @property
    def size(self) -> int:
        return len(self.products)

    @functools.cached_property
    def mixer(self) -> Any:
        """`mixture` in the form that multiplies fastest. A large one is nearly all zeros."""
        if self.mixture.size < _CELLS_WORTH_SPARSITY:
            return self.mixture
        from scipy.sparse import csr_array

        return csr_array(self.mixture)

    @functools.cached_property
    def smoothers(self) -> set[Smoother]:
        expressions = (atom.expression for atom in self.atoms)
        return {part.smoother for part in expressions if isinstance(part, Component)}

    @functools.cached_property
    def spline(self) -> Spline | None:
        """The curves that follow the constant, if they are all that the basis holds."""
        match [smoother.family for smoother in self.smoothers]:
            case [Spline() as curves] if curves.pieces.shape[-1] == self.size - 1:
                return curves
        return None

    def fill(self, inputs: Inputs, out: Floats) -> None:
        """Write the basis into the first columns of `out`, which is best in Fortran order."""
        families = {own: np.asfortranarray(compute(own.family, inputs)) for own in self.smoothers}
        scaled = [
            families[atom.expression.smoother][:, atom.expression.index]
            if isinstance(atom.expression, Component)
            else evaluate(atom.expression, inputs, len(out)) * (1 / atom.unit)
            for atom in self.atoms
        ]
        position = self.products
        for product, index in position.items():
            column = out[:, index]
            if not product:
                column[:] = 1.0
            elif len(product) > 1:
                np.multiply(out[:, position[product[:-1]]], out[:, position[product[-1:]]], column)
            else:
                atom, degree = product[0]
                np.subtract(scaled[atom], self.atoms[atom].nodes[degree - 1], column)
                if degree > 1:
                    column *= out[:, position[((atom, degree - 1),)]]

    def values(self, curve: Floats, inputs: Inputs, count: int) -> Floats:
        """`at` times `curve`. A smooth that nothing multiplies is summed before it is computed."""
        rest, columns, sums = self._apart
        with np.errstate(all="ignore"):
            total: Floats = rest.at(inputs, count) @ curve[columns]
            for own in sums:
                total += compute(combined([(part, curve[at]) for part, at in own]), inputs)
        return total

    @functools.cached_property
    def _apart(self) -> tuple["Basis", list[int], list[list[tuple[Component, int]]]]:
        """A basis of the other columns, their places here, and each such smooth's components."""
        parts = {
            at: a.expression
            for at, a in enumerate(self.atoms)
            if isinstance(a.expression, Component)
        }
        multiplied = {
            parts[atom].smoother
            for own in self.products
            if len(own) > 1
            for atom, _ in own
            if atom in parts
        }
        parts = {at: part for at, part in parts.items() if part.smoother not in multiplied}
        sums = defaultdict(list)
        for atom, part in parts.items():
            sums[part.smoother].append((part, self.products[((atom, 1),)]))
        summed = {place for own in sums.values() for _, place in own}
        others = [place for place in range(self.size) if place not in summed]
        return self.part(others)[0], others, list(sums.values())

    def part(self, wanted: Sequence[int]) -> tuple["Basis", list[int]]:
        """A basis of these columns and those that they are made from, and where the wanted stand.

        It can compute its columns, but no longer describes the terms.
        """
        products = list(self.products)
        needed: set[Product] = {()}
        for index in wanted:
            _add_with_parents(products[index], needed)
        atoms = sorted({atom for product in needed for atom, _ in product})
        numbers = {atom: number for number, atom in enumerate(atoms)}
        kept = sorted(self.products[product] for product in needed)
        places = {index: place for place, index in enumerate(kept)}
        part = replace(
            self,
            atoms=tuple(self.atoms[atom] for atom in atoms),
            products={
                tuple((numbers[atom], degree) for atom, degree in products[index]): place
                for index, place in places.items()
            },
            columns=columns_of(*(self.atoms[atom].expression for atom in atoms)),
        )
        return part, [places[index] for index in wanted]

    def at(self, inputs: Inputs, count: int) -> Floats:
        """The basis on a modest number of rows; not finite where a term is undefined."""
        out = np.empty((count, self.size), order="F")
        with np.errstate(all="ignore"):
            self.fill(inputs, out)
        return out


def build_basis(terms: Sequence[Term], rows: FittedRows, intercept: bool, task: Task) -> Basis:
    factorised = [factorise(term.expression, term.degree > 0) for term in terms]
    degrees: dict[Expression, int] = {}
    for factors in factorised:
        for expression, roots in factors.roots.items():
            degrees[expression] = max(degrees.get(expression, 0), len(roots))
    atoms = []
    for expression, degree in degrees.items():
        task.check()
        atoms.append(_atom(expression, degree, rows, intercept))

    numbered = {atom.expression: (number, atom) for number, atom in enumerate(atoms)}
    mixtures = []
    needed: set[Product] = {()}
    for term, factors in zip(terms, factorised, strict=True):
        mixtures.append(_mixture(term, factors, numbered))
        for product in mixtures[-1]:
            _add_with_parents(product, needed)
        if len(needed) > MAX_BASIS_COLUMNS:
            raise InputError(
                f"These terms involve more than {MAX_BASIS_COLUMNS:,} different products."
            )
    ordered = sorted(needed, key=lambda product: (sum(degree for _, degree in product), product))
    products = {product: index for index, product in enumerate(ordered)}
    mixture = np.zeros((len(products), len(terms)))
    for index, weights in enumerate(mixtures):
        for product, weight in weights.items():
            mixture[products[product], index] = weight
    noise = [64 * EPSILON + sum(atoms[atom].noise for atom, _ in product) for product in ordered]
    unmixing = _unmixing(atoms[0], factorised) if len(atoms) == 1 else None
    return Basis(tuple(atoms), products, mixture, unmixing, np.array(noise), columns_of(*degrees))


def _unmixing(atom: Atom, factorised: Sequence[Factors]) -> Floats | None:
    chains = [factors.roots.get(atom.expression, ()) for factors in factorised]
    longest, count = chains[-1], len(chains)
    if count < 2 or chains != [longest[:length] for length in range(1, len(longest) + 1)]:
        return None
    powers = Atom(atom.expression, 1.0, tuple(root / atom.unit for root in longest), 0.0)
    matrix = np.zeros((count, count))
    weights = [1.0]
    for degree, node in enumerate(atom.nodes[:count], 1):
        weights = _times_factor(powers, weights, node)
        matrix[:degree, degree - 1] = weights[1:]
    return matrix if np.isfinite(matrix).all() else None


def _add_with_parents(product: Product, needed: set[Product]) -> None:
    """Add `product` and the columns that `Basis.fill` computes it from."""
    if product in needed:
        return
    needed.add(product)
    atom, degree = product[-1]
    if len(product) > 1:
        _add_with_parents(product[:-1], needed)
        _add_with_parents(product[-1:], needed)
    elif degree > 1:
        _add_with_parents(((atom, degree - 1),), needed)


def _atom(expression: Expression, degree: int, rows: FittedRows, intercept: bool) -> Atom:
    if is_condition(expression) or isinstance(expression, Component):
        return Atom(expression, 1.0, (0.0,) * degree, 0.0)
    candidates = _candidates(rows.values(expression))
    low, high = float(candidates.min()), float(candidates.max())
    largest = max(-low, high)
    if not math.isfinite(largest) or 0 < largest < _SMALLEST:
        raise _out_of_range(label(expression), too_large=not largest < 1)
    quarter = high / 4 - low / 4
    unit = math.ldexp(1.0, max(math.frexp(quarter or largest)[1] - 1, -1000))
    candidates = candidates / unit
    # Without an intercept every power has the root 0, so the basis must have it too.
    first = candidates[np.abs(candidates - candidates.mean()).argmin()] if intercept else 0.0
    nodes = [float(first)]
    # Leja's rule: the next node goes where the polynomial so far is largest.
    size = np.ones(len(candidates))
    for _ in range(degree - 1):
        size *= np.abs(candidates - nodes[-1])
        nodes.append(float(candidates[size.argmax()]))
    if not intercept:
        noise = 0.0
    elif quarter <= EPSILON * largest / 2:
        noise = 4.0  # The values differ by rounding alone, so all of the column is noise.
    else:
        noise = min(8 * EPSILON * largest / quarter, _NOISE_CEILING)
    return Atom(expression, unit, tuple(nodes), noise)


def _candidates(values: Floats) -> Floats:
    """A sample of the values that includes the tails, where high powers are largest."""
    if len(values) <= 2 * _CANDIDATES:
        return values
    starts = np.arange(0, len(values), len(values) // 128)
    extremes = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    return np.concatenate([thinned(values, _CANDIDATES), *extremes])


def _mixture(
    term: Term, factors: Factors, numbered: dict[Expression, tuple[int, Atom]]
) -> dict[Product, float]:
    weights: dict[Product, float] = {(): factors.constant}
    for expression in sorted(factors.roots, key=lambda expression: numbered[expression][0]):
        number, atom = numbered[expression]
        along = newton_weights(atom, factors.roots[expression])
        weights = {
            (*product, (number, degree)) if degree else product: weight * share
            for product, weight in weights.items()
            for degree, share in enumerate(along)
            if share or degree == len(along) - 1
        }
    leading = abs(next(reversed(weights.values())))
    too_large = not all(abs(weight) < 1e304 for weight in weights.values())
    if too_large or (factors.constant and leading < _SMALLEST):
        raise _out_of_range(term.label, too_large)
    return weights


def _out_of_range(name: str, too_large: bool) -> InputError:
    return InputError(
        f"The term {name} is too {'large' if too_large else 'small'} to compute with. "
        "Change its units, as in x / 1000, or use a lower power."
    )


def newton_weights(atom: Atom, roots: tuple[float, ...]) -> list[float]:
    """Π(x − root) in the atom's basis, by (x − root)·Nₖ = unit·Nₖ₊₁ + (xₖ − root)·Nₖ."""
    weights = [1.0]
    for root in roots:
        weights = _times_factor(atom, weights, root)
    return weights


def _times_factor(atom: Atom, weights: list[float], root: float) -> list[float]:
    unit, raised, carried = atom.unit, [], 0.0
    for node, weight in zip(atom.nodes, weights, strict=False):
        raised.append(carried + (node * unit - root) * weight)
        carried = unit * weight
    return [*raised, carried]
