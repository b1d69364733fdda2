"""t and F tests of terms that the user chose, at λ 0."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Mask, column_norms
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.uncertainty import t_quantile


@dataclass(frozen=True)
class CoefficientTest:
    """Of a coefficient against 0. Where the noise is known, t is a normal z."""

    t: float
    p_value: float
    low: float
    high: float


@dataclass(frozen=True)
class EntryTest:
    """Of all an entry's coefficients against 0 together."""

    f: float
    p_value: float
    terms: int
    freedom: float


def why_untested(fit: Fit) -> str:
    """Why some or all of the terms have no p-value, if that is so."""
    if fit.lam:
        return "p-values are given only at λ 0, since a penalty biases the coefficients."
    if fit.model.uncertainty is None:
        return "p-values need the minimum, and more rows than terms."
    if fit.experiment.searched_count:
        return "Terms that the data chose have no p-value: it would look better than it is."
    if not _testable(fit)[1:].all():
        return "A smooth has no p-value, nor has a term that the rows cannot tell from others."
    return ""


def coefficient_tests(fit: Fit) -> list[CoefficientTest | None]:
    """For the intercept, then each term."""
    testable, model = _testable(fit), fit.model
    if model.uncertainty is None or not testable.any():
        return [None] * len(testable)
    from scipy.special import stdtr

    values = np.append(model.intercept, model.coefficients)
    errors = model.uncertainty.standard_errors()
    freedom = model.uncertainty.noise.freedom
    with np.errstate(all="ignore"):
        t, reach = values / errors, t_quantile(freedom) * errors
        figures = np.column_stack(
            [t, 2 * stdtr(freedom, -np.abs(t)), values - reach, values + reach]
        )
    usable = testable & np.isfinite(figures).all(axis=1)
    return [
        CoefficientTest(*row) if ok else None
        for row, ok in zip(figures.tolist(), usable, strict=True)
    ]


def entry_tests(fit: Fit) -> dict[int, EntryTest]:
    """By position in the feature list, for the entries that can be tested."""
    testable = _testable(fit)
    members: dict[int, list[int]] = {}
    for number, term in enumerate(fit.design.terms, 1):
        members.setdefault(term.feature, []).append(number)
    tests = {entry: _wald(fit, own) for entry, own in members.items() if testable[own].all()}
    return {entry: test for entry, test in tests.items() if math.isfinite(test.f)}


def _wald(fit: Fit, numbers: Sequence[int]) -> EntryTest:
    """For least squares this is the F test against the model without these terms."""
    from scipy.special import chdtrc, fdtrc

    model, count = fit.model, len(numbers)
    assert model.uncertainty is not None
    noise, values = model.uncertainty.noise, np.append(model.intercept, model.coefficients)[numbers]
    directions: Floats = model.uncertainty.coefficient_directions[numbers]
    with np.errstate(all="ignore"):
        # The covariance is never formed, since that would square its condition number.
        sizes = column_norms(directions.T)
        whitened = np.linalg.lstsq(directions / sizes[:, None], values / sizes, rcond=1e-15)[0]
        f = float(whitened @ whitened / count / np.float64(noise.deviation) ** 2)
    p = chdtrc(count, count * f) if math.isinf(noise.freedom) else fdtrc(count, noise.freedom, f)
    return EntryTest(f, float(p), count, noise.freedom)


def _testable(fit: Fit) -> Mask:
    design, features, uncertainty = fit.design, fit.experiment.features, fit.model.uncertainty
    if fit.lam or uncertainty is None:
        return np.zeros(1 + len(design.terms), dtype=bool)
    chosen = [term.standardised and not features[term.feature].searched for term in design.terms]
    testable: Mask = np.array([design.intercept, *chosen]) & (uncertainty.standard_errors() > 0)
    varies = fit.solver.scales.terms.varies
    if round(fit.degrees_of_freedom) < design.intercept + varies.sum():
        # A term that others can replace has less than a whole degree of freedom to itself.
        freedoms = fit.solver.term_freedoms(fit.run.minimum, 0.0)
        testable[0] = False
        testable[1:] &= freedoms is not None and freedoms > 1 - 1e-6
    return testable
