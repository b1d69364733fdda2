"""Picks the most familiar form, and the fewest digits, that still reproduce the curve."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import EPSILON, Inputs
from ridgelab.engine.errors import InputError
from ridgelab.engine.export.equations.forms import FORMS
from ridgelab.engine.export.equations.tree import ALL_DIGITS, Sum, Summand, rounded, value_of
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.model.model import Model
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.wording import short

EXPORT_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class ProbedModel:
    """A model, and the points at which an equation is compared with it."""

    model: Model
    points: Inputs
    target_mean: float
    target_spread: float
    caveat: str = ""


@dataclass(frozen=True)
class Precision:
    digits: range = range(ALL_DIGITS, ALL_DIGITS + 1)
    """The significant digits to try. With a choice, terms that are mere rounding go too."""
    tolerance: float = EXPORT_TOLERANCE
    """As a share of the target's standard deviation."""
    table_digits: int = ALL_DIGITS
    """For the tables of numbers that describe a smooth."""
    date_origin: float = 0.0
    """The number that stands for 1970-01-01 where the equation will run."""


@dataclass(frozen=True)
class Equation:
    tree: Sum
    """h, of which the loss's inverse link is the prediction."""
    form: str
    difference: float
    """The largest, in the prediction's units."""
    excess: float
    """The largest, as a multiple of what is allowed."""
    caveat: str

    @property
    def note(self) -> str:
        finding = "its largest difference from the model, checked across the data's range, is"
        sentences = [f"{self.form}: {finding} {short(self.difference, 2)}.", self.caveat]
        if self.excess > 10:
            sentences.append("No form comes closer: the model is at the limit of double precision.")
        return " ".join(filter(None, sentences))

    def written(self, text: str, excerpt: str = "", advice: str = "") -> Written:
        return Written(text, f"{self.note} {advice}".strip(), excerpt, self.difference)


def choose(probed: ProbedModel, precision: Precision, task: Task) -> Equation:
    """The first form that is close enough; failing that, the closest."""
    tried = []
    with np.errstate(all="ignore"):
        for equation in _Checker(probed, precision, task).candidates():
            if equation.excess <= 1:
                return equation
            tried.append(equation)
    closest = min(tried, key=lambda equation: equation.excess)
    if math.isinf(closest.difference):
        raise InputError("This model's numbers are too large to write as an equation.")
    return closest


class _Checker:
    def __init__(self, probed: ProbedModel, precision: Precision, task: Task) -> None:
        self._probed, self._precision, self._task = probed, precision, task
        model, spread = probed.model, probed.target_spread
        count = max(map(len, probed.points.values()), default=1)
        expected = model.predict(probed.points, count, task)
        defined = np.isfinite(expected)
        self._expected = expected = expected[defined]
        self._points = {name: values[defined] for name, values in probed.points.items()}
        for given in model.schema.ranges:
            if given.column.kind is Kind.DATE and not given.levels:
                origin = precision.date_origin
                self._points[given.name] = self._points[given.name] + origin - origin
        # Where the curve leaves the data far behind, as at a pole, it is judged by its own size.
        size = spread + np.abs(expected - probed.target_mean) / 100
        self._allowed = precision.tolerance * size + 4 * EPSILON * np.abs(expected)
        self._negligible = EXPORT_TOLERANCE / 10 * spread

    def candidates(self) -> Iterator[Equation]:
        *fewer, most = self._precision.digits
        for form, build in FORMS.items():
            self._task.report("Writing the equation")
            tree = build(self._probed.model)
            if fewer:
                tree = Sum(tuple(filter(self._matters, tree.parts)))
            longest = self._checked(form, tree, most)
            if longest.excess <= 1:
                yield from (self._checked(form, tree, digits) for digits in fewer)
            yield longest

    def _matters(self, part: Summand) -> bool:
        return not np.abs(value_of(part, self._points)).max(initial=0) <= self._negligible

    def _checked(self, form: str, tree: Sum, digits: int) -> Equation:
        self._task.check()
        tree = rounded(tree, digits, self._precision.table_digits)
        h = np.broadcast_to(value_of(tree, self._points), len(self._expected))
        gaps = np.abs(self._probed.model.loss.inverse_link(h) - self._expected)
        gaps[np.isnan(gaps)] = np.inf
        excess = np.where(gaps > 0, gaps / self._allowed, 0.0).max(initial=0)
        return Equation(tree, form, float(gaps.max(initial=0)), float(excess), self._probed.caveat)
