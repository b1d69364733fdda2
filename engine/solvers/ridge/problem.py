"""The scaled ridge problem, and its exact minimum at any λ."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.scaling import CentredTerms, Scales
from ridgelab.engine.design.summary import Factor
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.ridge.spectrum import Spectrum, decompose


class Problem:
    """Least squares on `terms`, plus λ·Σ p·θ². Immutable once built, so any thread may read it.

    `scales` may have been learned from other rows or weights. `penalties` has a p for each θ.
    """

    def __init__(self, terms: CentredTerms, scales: Scales, penalties: Floats) -> None:
        self.terms, self.scales, self.penalties = terms, scales, penalties
        design, varies = terms.design, terms.varies
        self.design, self.factor, self.weight = design, terms.factor, terms.factor.weight
        first = self._first = int(design.intercept)
        with np.errstate(all="ignore"):
            mixture = terms.mixture if varies.all() else terms.mixture[:, varies]
            scaled = mixture * (1 / scales.divisors[varies])
            inner = decompose(terms.body, terms.target, scaled, terms.noise, penalties[1:][varies])
            self.spectrum = self._with_intercept(inner)
            reach = np.abs(self.spectrum.to_theta) @ np.abs(self.spectrum.projections)
            if not (np.isfinite(self.spectrum.to_curve).all() and reach.max() < 1e305):
                raise InputError("θ would be too large to represent. Change the terms' units.")
        self.unique = len(inner.sigma) == np.count_nonzero(varies)
        """Whether J has one minimum at λ 0."""
        self.to_unpenalised_theta = self.spectrum.to_theta
        if design.basis.unmixing is not None and self.unique and varies.all():
            # At λ 0 the curve fixes θ, and this route to it keeps more digits.
            unmixed = design.basis.unmixing @ self.spectrum.to_curve[1:, first:]
            lengths = scales.divisors / design.basis.mixture[1:].diagonal()
            self.to_unpenalised_theta = self._with_theta_zero(lengths[:, None] * unmixed)

    def refitted(self, rows: Factor, same_scales: bool = False) -> "Problem":
        terms = CentredTerms(self.design, rows)
        scales = self.scales if same_scales else Scales.learned(terms, self.scales.scaling)
        return Problem(terms, scales, self.penalties)

    def keeping(self, kept: Sequence[int]) -> "Problem":
        terms = CentredTerms(self.design.keeping(kept), self.factor.keeping(kept))
        penalties = np.append(0.0, self.penalties[1:][kept])
        return Problem(terms, Scales.learned(terms, self.scales.scaling), penalties)

    def _with_intercept(self, inner: Spectrum) -> Spectrum:
        to_theta = self._with_theta_zero(inner.to_theta)
        if not self._first:
            return Spectrum(inner.sigma, inner.projections, inner.to_curve, to_theta)
        root = math.sqrt(self.weight)
        to_curve = np.zeros((self.design.basis.size, 1 + len(inner.sigma)))
        to_curve[1:, 1:] = inner.to_curve
        to_curve[0] = -self.terms.basis_means @ to_curve
        to_curve[0, 0] = 1 / root
        sigma = np.concatenate([[np.inf], inner.sigma])
        projections = np.concatenate([[root * self.factor.target_mean], inner.projections])
        return Spectrum(sigma, projections, to_curve, to_theta)

    def _with_theta_zero(self, inner: Floats) -> Floats:
        to_theta = np.zeros((len(self.penalties), self._first + inner.shape[1]))
        to_theta[1:][self.terms.varies, self._first :] = inner
        if self._first:
            to_theta[0] = (
                (self.scales.centres - self.terms.means) / self.scales.divisors @ to_theta[1:]
            )
            to_theta[0, 0] = 1 / math.sqrt(self.weight)
        return to_theta

    def at_coordinates(self, coordinates: Floats, penalised: bool) -> Point:
        """The point with these coordinates along the spectrum's directions."""
        spectrum = self.spectrum
        to_theta = spectrum.to_theta if penalised else self.to_unpenalised_theta
        return Point(coordinates @ to_theta.T, coordinates @ spectrum.to_curve.T)

    def minimum(self, lam: float | Floats) -> Point:
        coordinates = self.spectrum.shares(lam) * self.spectrum.projections
        return self.at_coordinates(coordinates, penalised=bool(np.any(lam)))

    def lost_shares(self, lams: Floats) -> Floats:
        """λ/(σ² + λ), as a row for each λ.

        Where a row is fitted exactly, λ 0 would give 0/0. Its limit needs a λ too small to matter.
        """
        sigma, least = self.spectrum.sigma, 10.0 ** max(self.lambda_decades[0] - 14, -320)
        with np.errstate(all="ignore"):
            lost: Floats = 1 / (1 + sigma / np.maximum(lams, least)[:, None] * sigma)
        return lost

    def degrees_of_freedom(self, lam: float) -> float:
        """The trace of the hat matrix, intercept included."""
        return float(self.spectrum.shares(lam).sum())

    @functools.cached_property
    def term_coordinates(self) -> Floats:
        """Each scaled term, less its mean, along the spectrum's directions."""
        body, first = self.factor.matrix[:, :-1], self._first
        directions = (body @ self.spectrum.to_curve)[first:]
        terms: Floats = directions.T @ (body[first:] @ self.design.basis.mixer)
        terms[:first] = 0
        return terms / self.scales.divisors

    @functools.cached_property
    def lambda_decades(self) -> tuple[int, int]:
        """The powers of ten between which λ takes this model from unpenalised to flat."""
        penalised = np.isfinite(self.spectrum.sigma)
        sigma, projections = self.spectrum.sigma[penalised], self.spectrum.projections[penalised]
        if not len(sigma):
            return -3, 3
        low, high = 2 * np.log10([sigma.min(), sigma.max()])
        # In precise data, a shrinkage too slight to see can still outweigh the noise.
        residual = math.sqrt(self.factor.squared_error(self.minimum(0.0).curve))
        pull = float(np.linalg.norm(projections * (sigma.min() / sigma) ** 2))
        share = residual / pull if residual > 1e-8 * pull > 0 else 1.0
        low += min(math.log10(share / 10), -2.5)
        return min(max(math.floor(low), -300), 294), min(max(math.ceil(high + 3), -294), 300)
