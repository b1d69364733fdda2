"""The covariance of a ridge fit, s²·(ZᵀWZ + λP)⁻¹, and the directions that the rows cannot see."""

import functools

import numpy as np

from ridgelab.engine.arrays import Floats, Mask, column_norms
from ridgelab.engine.features.expression import Variable, parts_of
from ridgelab.engine.model.uncertainty import Noise, Uncertainty
from ridgelab.engine.solvers.ridge.problem import Problem

_ROUNDING = 1e-7
_SKETCH = 16


class Covariance:
    """What all λ share is worked out once, on first use."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def uncertainty(self, lam: float, noise: Noise) -> Uncertainty:
        problem = self._problem
        shares = problem.spectrum.shares(lam)
        if not lam:
            moves = problem.spectrum.to_curve, self._unpenalised_coefficients
            return Uncertainty(*moves, shares, noise)
        curves, coefficients = self._with_prior
        prior = np.full(curves.shape[1] - len(shares), min(1 / lam, 1e300))
        shares = np.concatenate([shares, prior])
        return Uncertainty(curves, coefficients, shares, noise)

    def blind_directions(self, lam: float) -> Floats | None:
        """A penalty settles a slope that the rows leave open, but not a level that they lack."""
        return self._blind_with_penalty if lam else self._blind

    def term_freedoms(self, lam: float) -> Floats:
        """The diagonal of (ZᵀWZ + λP)⁻¹·ZᵀWZ."""
        return self._influence @ self._problem.spectrum.shares(lam)

    @functools.cached_property
    def _influence(self) -> Floats:
        return self._problem.spectrum.to_theta[1:] * self._problem.term_coordinates.T

    @functools.cached_property
    def _unpenalised_coefficients(self) -> Floats:
        return self._in_data_units(self._problem.to_unpenalised_theta)

    def _in_data_units(self, thetas: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self._problem.scales.in_data_units(thetas.T).T

    @functools.cached_property
    def _with_prior(self) -> tuple[Floats, Floats]:
        """The spectrum's directions, then those that only the penalty holds, at unit penalty."""
        problem, spectrum = self._problem, self._problem.spectrum
        if problem.unique:
            return spectrum.to_curve, self._in_data_units(spectrum.to_theta)
        from scipy.linalg import qr

        penalised = np.flatnonzero((problem.penalties[1:] > 0) & problem.terms.varies) + 1
        roots = np.sqrt(problem.penalties[penalised])
        seen = (spectrum.to_theta[penalised] * roots[:, None])[:, np.isfinite(spectrum.sigma)]
        unseen = qr(seen / column_norms(seen), check_finite=False)[0][:, seen.shape[1] :]
        unseen /= roots[:, None]
        # With thousands of terms the time goes in copies, so these stay in LAPACK's order.
        every = np.zeros((len(problem.penalties), len(spectrum.sigma) + unseen.shape[1]), order="F")
        every[:, : len(spectrum.sigma)] = spectrum.to_theta
        thetas = every[:, len(spectrum.sigma) :]
        thetas[penalised] = unseen
        # The intercept and any other free terms take back what these add to the fitted values.
        curves = problem.design.basis.mixer @ (thetas[1:] / problem.scales.divisors[:, None])
        thetas[0] = problem.scales.centres / problem.scales.divisors @ thetas[1:]
        along = _coordinates(problem, curves)
        free = np.isinf(spectrum.sigma)
        thetas -= (along[free].T @ spectrum.to_theta[:, free].T).T
        curves -= spectrum.to_curve @ along
        return np.hstack([spectrum.to_curve, curves]), self._in_data_units(every)

    @functools.cached_property
    def _blind(self) -> Floats | None:
        return _blind_directions(self._problem)

    @functools.cached_property
    def _blind_with_penalty(self) -> Floats | None:
        problem, design = self._problem, self._problem.design
        if problem.unique and problem.terms.varies.all():
            return None
        levels: Mask = np.array(
            [
                not any(isinstance(part, Variable) for part in parts_of(term.expression))
                for term in design.terms
            ]
        )
        # A term that is constant here has no scale, so no penalty says how large it might be.
        constant = ~problem.terms.varies & np.array([term.standardised for term in design.terms])
        unsettled = np.flatnonzero(levels | constant | (problem.penalties[1:] == 0)).tolist()
        if len(unsettled) == len(design.terms):
            return self._blind
        return _blind_directions(problem.keeping(unsettled)) if unsettled else None


def _coordinates(problem: Problem, curves: Floats) -> Floats:
    """Of these curves' fitted values, along the spectrum's directions."""
    rows = problem.factor.matrix[:, :-1]
    return problem.spectrum.to_curve.T @ (rows.T @ (rows @ curves))


def _blind_directions(problem: Problem) -> Floats | None:
    """Each term, less the curve that the model would fit to its values, is 0 on the rows."""
    design = problem.design
    missing = len(design.terms) + design.intercept - len(problem.spectrum.sigma)
    if missing <= 0:
        return None
    mixture = design.basis.mixture
    norms = column_norms(mixture[int(design.intercept) :])
    # A few random sums of the terms show a blind spot as surely as all of them would.
    sums = np.random.default_rng(0).normal(size=(len(norms), min(missing, _SKETCH) + 2))
    terms = design.basis.mixer @ (sums / np.where(norms > 0, norms, 1.0)[:, None])
    if design.intercept:
        terms[0] = 0.0
    unseen = terms - problem.spectrum.to_curve @ _coordinates(problem, terms)
    directions, sizes, _ = np.linalg.svd(unseen, full_matrices=False)
    count = min(missing, np.count_nonzero(sizes > _ROUNDING))
    if not count:
        return None
    # Terms that agree to rounding leave a trace on the fitted rows, which is no blind spot.
    rows, blind = problem.factor, directions[:, :count]
    trace = np.linalg.norm(rows.matrix[:, :-1] @ blind) * np.sqrt(rows.count / rows.weight)
    scaled: Floats = blind / max(1.0, trace / _ROUNDING)
    return scaled
