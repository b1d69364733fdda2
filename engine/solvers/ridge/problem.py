"""The scaled, penalised problem: the cost J and its exact minimum at any λ."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Mask, column_norms
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.scaling import Extents, Scaling, scales_for
from ridgelab.engine.design.summary import Factor
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.ridge.spectrum import Spectrum, decompose


@dataclass(frozen=True, eq=False)
class Point:
    """One hypothesis in two coordinates, or a row of each for several hypotheses.

    θ alone would not do: with powers of a year, the curve is lost in θ's last digits.
    """

    theta: Floats
    """θ₀, then one for each term. θ₀ is 0 with no intercept."""
    curve: Floats
    """Coefficients of the basis."""

    def __getitem__(self, rows: int | slice | Mask | None) -> "Point":
        return Point(self.theta[rows], self.curve[rows])


class Problem:
    """Immutable once built, so any thread may read it."""

    def __init__(
        self,
        design: Design,
        factor: Factor,
        scaling: Scaling,
        penalties: Floats,
        extents: Extents | None = None,
    ) -> None:
        self.design, self.factor, self.scaling, self.extents = design, factor, scaling, extents
        self.weight = factor.weight
        self.penalties = np.concatenate([[0.0], penalties])
        """One for each θ."""

        # R's first row holds the means, and the rows below it describe the centred columns.
        first = self._first = int(design.intercept)
        matrix, mixture = factor.matrix, design.basis.mixer[first:]
        self._basis_means = matrix[0, :-1] / matrix[0, 0]
        noise = (design.basis.noise * np.linalg.norm(matrix[:, :-1], axis=0))[first:]
        body = matrix[first:, first:-1]
        body = body * (np.linalg.norm(body, axis=0) > noise)
        lengths = column_norms(body @ mixture)
        rounding = 8 * EPSILON * (np.linalg.norm(body, axis=0) @ abs(mixture))
        self.varies = lengths > rounding
        """False for a term that the intercept already covers. Its θ stays 0."""
        self.scales = scales_for(
            scaling, lengths * self.varies, self.weight, extents, design.intercept
        )
        self._means = self._basis_means @ design.basis.mixer
        centred = design.intercept and scaling is not Scaling.NONE
        self.centres = self._means if centred else np.zeros(len(lengths))
        with np.errstate(all="ignore"):
            varying = (mixture if self.varies.all() else mixture[:, self.varies]) * (
                1 / self.scales[self.varies]
            )
            inner = decompose(body, matrix[first:, -1], varying, noise, penalties[self.varies])
            self.spectrum = self._with_intercept(inner)
            reach = np.abs(self.spectrum.to_theta) @ np.abs(self.spectrum.goal)
            if not (np.isfinite(self.spectrum.to_curve).all() and reach.max() < 1e305):
                raise InputError("θ would be too large to represent. Change the terms' units.")
        self.unique = len(inner.sigma) == np.count_nonzero(self.varies)
        """Whether J has one minimum at λ 0."""
        self._to_unpenalised_theta = self.spectrum.to_theta
        if design.basis.unmixing is not None and self.unique and self.varies.all():
            # At λ 0 the curve fixes θ, and this route to it keeps more digits.
            unmixed = design.basis.unmixing @ self.spectrum.to_curve[1:, first:]
            lengths = self.scales / design.basis.mixture[1:].diagonal()
            self._to_unpenalised_theta = self._with_theta_zero(lengths[:, None] * unmixed)

    def _with_intercept(self, inner: Spectrum) -> Spectrum:
        to_theta = self._with_theta_zero(inner.to_theta)
        if not self._first:
            return Spectrum(inner.sigma, inner.goal, inner.to_curve, to_theta)
        root = math.sqrt(self.weight)
        to_curve = np.zeros((self.design.basis.size, 1 + len(inner.sigma)))
        to_curve[1:, 1:] = inner.to_curve
        to_curve[0] = -self._basis_means @ to_curve
        to_curve[0, 0] = 1 / root
        sigma = np.concatenate([[np.inf], inner.sigma])
        goal = np.concatenate([[root * self.factor.target_mean], inner.goal])
        return Spectrum(sigma, goal, to_curve, to_theta)

    def _with_theta_zero(self, inner: Floats) -> Floats:
        to_theta = np.zeros((len(self.penalties), self._first + inner.shape[1]))
        to_theta[1:][self.varies, self._first :] = inner
        if self._first:
            to_theta[0] = (self.centres - self._means) / self.scales @ to_theta[1:]
            to_theta[0, 0] = 1 / math.sqrt(self.weight)
        return to_theta

    def theta_to_curve(self) -> Floats:
        """curve = this @ θ. Accurate for the moderate θ that plain descent visits."""
        matrix = np.zeros((self.design.basis.size, len(self.penalties)))
        matrix[:, 1:] = self.design.basis.mixture / self.scales * self.varies
        matrix[0, 0] = self._first
        if self._first and self.scaling is not Scaling.NONE:
            matrix[0, 1:] = -self._basis_means[1:] @ matrix[1:, 1:]
        return matrix

    def at_theta(self, theta: Floats) -> Point:
        return Point(theta, theta @ self.theta_to_curve().T)

    def origin(self) -> Point:
        return Point(np.zeros(len(self.penalties)), np.zeros(self.design.basis.size))

    def at_coordinates(self, coordinates: Floats, penalised: bool) -> Point:
        """The point with these coordinates along the spectrum's directions."""
        spectrum = self.spectrum
        to_theta = spectrum.to_theta if penalised else self._to_unpenalised_theta
        return Point(coordinates @ to_theta.T, coordinates @ spectrum.to_curve.T)

    def minimum(self, lam: float | Floats) -> Point:
        coordinates = self.spectrum.shares(lam) * self.spectrum.goal
        return self.at_coordinates(coordinates, penalised=bool(np.any(lam)))

    def fit_cost(self, point: Point) -> Floats:
        return self.factor.squared_error(point.curve) / (2 * self.weight)

    def penalty_cost(self, point: Point, lam: float) -> Floats:
        weighted = point.theta * (math.sqrt(lam) * np.sqrt(self.penalties))
        cost: Floats = np.square(weighted).sum(axis=-1) / (2 * self.weight)
        return cost

    def cost(self, point: Point, lam: float) -> Floats:
        """J = (1/2m)·[Σw·(h − y)² + λ·Σp·θ²]."""
        return self.fit_cost(point) + self.penalty_cost(point, lam)

    def in_data_units(self, theta: Floats) -> Floats:
        """The intercept, then each term's coefficient. Linear in θ; several θ give a row each."""
        coefficients = theta[..., 1:] / self.scales
        intercept = theta[..., 0] - coefficients @ self.centres
        return np.concatenate([intercept[..., None], coefficients], axis=-1)

    def degrees_of_freedom(self, lam: float | Floats) -> Floats:
        """The trace of the hat matrix, intercept included."""
        total: Floats = self.spectrum.shares(lam).sum(axis=-1)
        return total

    @functools.cached_property
    def lambda_decades(self) -> tuple[int, int]:
        """The powers of ten between which λ takes this model from unpenalised to flat."""
        penalised = np.isfinite(self.spectrum.sigma)
        sigma, goal = self.spectrum.sigma[penalised], self.spectrum.goal[penalised]
        if not len(sigma):
            return -3, 3
        low, high = 2 * np.log10([sigma.min(), sigma.max()])
        # In precise data, a shrinkage too slight to see can still outweigh the noise.
        residual = math.sqrt(2 * self.weight * self.fit_cost(self.minimum(0.0)))
        pull = float(np.linalg.norm(goal * (sigma.min() / sigma) ** 2))
        share = residual / pull if residual > 1e-8 * pull > 0 else 1.0
        low += min(math.log10(share / 10), -2.5)
        return min(max(math.floor(low), -300), 294), min(max(math.ceil(high + 3), -294), 300)
