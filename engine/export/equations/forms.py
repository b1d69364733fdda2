"""One curve in three arrangements, from the most familiar to the most accurate."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ridgelab.engine.export.equations.smooths import with_smooths_gathered
from ridgelab.engine.export.equations.tree import SURE_DIGITS, Sum, Summand, holds_smooth, to_digits
from ridgelab.engine.features.basis import Atom, newton_weights
from ridgelab.engine.features.expression import Binary, Component, Expression, Named, Number
from ridgelab.engine.features.factors import factorise
from ridgelab.engine.features.terms import Term, shifted
from ridgelab.engine.model.model import Model

# Past this, a power's coefficient comes near the ends of a double, so the input is divided first.
_MOST_DECADES = 60


def plain(model: Model) -> Sum:
    """Each term as typed, times its coefficient. A poly is multiplied out into plain powers."""
    totals: dict[tuple[Expression, ...], float] = defaultdict(float)
    if model.schema.intercept:
        totals[()] = model.intercept
    for term, coefficient in zip(model.schema.terms, model.coefficients.tolist(), strict=True):
        for factors, share in _multiplied_out(term):
            totals[factors] += coefficient * share
    parts = (Summand(total, factors) for factors, total in totals.items() if total)
    return with_smooths_gathered(Sum(tuple(parts)))


def centred(model: Model) -> Sum:
    """Horner's rule about one round centre for each input: a + (x − c)·(b + (x − c)·(…))."""

    def centres(atom: Atom) -> list[float]:
        # Without an intercept the first node is 0, which keeps the curve through the origin.
        kept = [] if model.schema.intercept else [0.0]
        spread = atom.nodes[len(kept) :] or (0.0,)
        middle = _round_number(atom, min(spread) / 2 + max(spread) / 2, 0)
        return kept + [middle] * (len(atom.nodes) - len(kept))

    return _nested(model, centres)


def newton(model: Model) -> Sum:
    """Horner's rule with a new centre at each level, which stays accurate at any degree."""
    return _nested(model, lambda atom: [_round_number(atom, node, 6) for node in atom.nodes])


FORMS: dict[str, Callable[[Model], Sum]] = {
    "Plain form": plain,
    "Centred, nested form": centred,
    "Nested form with several centres": newton,
}


def _multiplied_out(term: Term) -> Iterator[tuple[tuple[Expression, ...], float]]:
    if not term.degree:
        yield _factors_of(term.expression), 1.0
        return
    constant, roots = factorise(term.expression, in_poly=True)
    shares = [
        newton_weights(Atom(base, 1.0, (0.0,) * len(own), 0.0), own) for base, own in roots.items()
    ]
    for choice in itertools.product(*map(enumerate, shares)):
        powers = (
            base if power == 1 else Binary("^", base, Number(power))
            for base, (power, _) in zip(roots, choice, strict=True)
            if power
        )
        if share := math.prod(weight for _, weight in choice):
            yield tuple(powers), constant * share


def _factors_of(expression: Expression) -> tuple[Expression, ...]:
    if isinstance(expression, Named) and holds_smooth(expression):
        return _factors_of(expression.body)
    if isinstance(expression, Binary) and expression.operator == "*":
        return _factors_of(expression.left) + _factors_of(expression.right)
    return (expression,)


def _round_number(atom: Atom, node: float, places: int) -> float:
    """A node in the data's units, to `places` digits finer than the size of their range."""
    digits = places - math.floor(math.log10(atom.unit))
    return to_digits(round(node * atom.unit, digits), SURE_DIGITS)


class _Ladder:
    """The factors (x − c₁), (x − c₂), … of one atom, and its basis in their running products."""

    def __init__(self, atom: Atom, centres: Sequence[float]) -> None:
        decades = round(math.log10(atom.unit))
        scale = float(f"1e{decades}") if abs(decades) * len(centres) > _MOST_DECADES else 1.0
        self.factors = [shifted(atom.expression, centre) for centre in centres]
        if scale != 1:
            self.factors = [Binary("/", factor, Number(scale)) for factor in self.factors]
        moved = Atom(atom.expression, scale / atom.unit, tuple(c / scale for c in centres), 0.0)
        self.shares = [newton_weights(moved, atom.nodes[:n]) for n in range(len(centres) + 1)]


@dataclass
class _Level:
    """A coefficient, and what each further factor multiplies, by (atom, degree)."""

    coefficient: float = 0.0
    deeper: dict[tuple[int, int], "_Level"] = field(default_factory=lambda: defaultdict(_Level))

    def as_sum(self, ladders: Sequence[_Ladder]) -> Sum:
        parts = [Summand(self.coefficient)] if self.coefficient else []
        for atom, degree in sorted(self.deeper):
            factor, inner = ladders[atom].factors[degree], self.deeper[atom, degree].as_sum(ladders)
            match inner.parts:
                case [only]:
                    parts.append(Summand(only.coefficient, (factor, *only.factors)))
                case [_, *_]:
                    parts.append(Summand(1.0, (factor, inner)))
        return Sum(tuple(parts))


def _nested(model: Model, centres: Callable[[Atom], list[float]]) -> Sum:
    basis, top = model.schema.basis, _Level()
    ladders = [_Ladder(atom, centres(atom)) for atom in basis.atoms]
    for product, weight in zip(basis.products, model.curve.tolist(), strict=True):
        # A smooth's components go innermost, where they can be gathered.
        ordered = sorted(product, key=lambda p: isinstance(basis.atoms[p[0]].expression, Component))
        shares = (enumerate(ladders[atom].shares[degree]) for atom, degree in ordered)
        for choice in itertools.product(*shares):
            level = top
            for (atom, _), (degree, _) in zip(ordered, choice, strict=True):
                for step in range(degree):
                    level = level.deeper[atom, step]
            level.coefficient += math.prod((share for _, share in choice), start=weight)
    return with_smooths_gathered(top.as_sum(ladders))
