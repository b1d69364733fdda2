"""Picks the most familiar form, and the fewest digits, that still reproduce the curve."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import EPSILON
from ridgelab.engine.errors import InputError
from ridgelab.engine.export.equations.forms import FORMS
from ridgelab.engine.export.equations.probe import probe_of
from ridgelab.engine.export.equations.tree import Sum, Summand, rounded, value_of
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.fit import Fit
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.wording import short

EXPORT_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Precision:
    digits: range = range(17, 18)
    """The significant digits to try. With a choice, terms that are mere rounding go too."""
    tolerance: float = EXPORT_TOLERANCE
    """As a share of the target's standard deviation."""
    date_origin: float = 0.0
    """The number that stands for 1970-01-01 where the equation will run."""


@dataclass(frozen=True)
class Equation:
    tree: Sum
    form: str
    difference: float
    """The largest, in the target's units."""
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


def target_spread(fit: Fit) -> float:
    return fit.solver.summary.fitted.spread


def choose(fit: Fit, precision: Precision, task: Task) -> Equation:
    """The first form that is close enough; failing that, the closest."""
    tried = []
    with np.errstate(all="ignore"):
        for equation in _Judge(fit, precision, task).candidates():
            if equation.excess <= 1:
                return equation
            tried.append(equation)
    closest = min(tried, key=lambda equation: equation.excess)
    if math.isinf(closest.difference):
        raise InputError("This model's numbers are too large to write as an equation.")
    return closest


class _Judge:
    def __init__(self, fit: Fit, precision: Precision, task: Task) -> None:
        self._fit, self._precision, self._task = fit, precision, task
        design, probe = fit.design, probe_of(fit.design, task)
        model = fit.model.predict(probe.inputs, probe.count, task)
        defined = np.isfinite(model)
        self._model = model = model[defined]
        self._inputs = {name: values[defined] for name, values in probe.inputs.items()}
        for name, values in self._inputs.items():
            if design.table.by_name[name].kind is Kind.DATE and name not in design.categories:
                values[:] = values + precision.date_origin - precision.date_origin
        # Where the curve leaves the data far behind, as at a pole, it is judged by its own size.
        size = target_spread(fit) + np.abs(model - fit.solver.summary.fitted.target_mean) / 100
        self._allowed = precision.tolerance * size + 4 * EPSILON * np.abs(model)
        self._negligible = EXPORT_TOLERANCE / 10 * target_spread(fit)

    def candidates(self) -> Iterator[Equation]:
        *fewer, most = self._precision.digits
        for form, build in FORMS.items():
            self._task.report("Writing the equation")
            tree = build(self._fit)
            if fewer:
                tree = Sum(tuple(filter(self._matters, tree.parts)))
            longest = self._judged(form, rounded(tree, most))
            if longest.excess <= 1:
                yield from (self._judged(form, rounded(tree, digits)) for digits in fewer)
            yield longest

    def _matters(self, part: Summand) -> bool:
        return not np.abs(value_of(part, self._inputs)).max(initial=0) <= self._negligible

    def _judged(self, form: str, tree: Sum) -> Equation:
        self._task.check()
        gaps = np.abs(value_of(tree, self._inputs) - self._model)
        gaps[np.isnan(gaps)] = np.inf
        difference, excess = gaps.max(initial=0), (gaps / self._allowed).max(initial=0)
        return Equation(tree, form, float(difference), float(excess), self._fit.caveat)
