"""Feature scaling: z = (term − centre) / scale, learned from the fitted rows."""

import functools
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Mask, column_norms
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.extents import Extents
from ridgelab.engine.design.summary import Factor


class Scaling(StrEnum):
    STANDARD = "standard"
    SAMPLE = "sample"
    RANGE = "range"
    NONE = "none"


class CentredTerms:
    """The terms on a factor's rows, less their means where there is an intercept.

    They are `body @ mixture`, and the target likewise centred is `target`.
    """

    def __init__(self, design: Design, factor: Factor) -> None:
        self.design, self.factor = design, factor
        # R's first row holds the means, and the rows below it describe the centred columns.
        first, matrix = int(design.intercept), factor.matrix
        self.mixture = design.basis.mixer[first:]
        self.basis_means = matrix[0, :-1] / matrix[0, 0]
        self.means = self.basis_means @ design.basis.mixer
        self.noise = (design.basis.noise * np.linalg.norm(matrix[:, :-1], axis=0))[first:]
        """A bound on the rounding in each column of `body`."""
        body = matrix[first:, first:-1]
        self.body = body * (np.linalg.norm(body, axis=0) > self.noise)
        self.target = matrix[first:, -1]
        self.norms = column_norms(self.body @ self.mixture)
        rounding = 8 * EPSILON * (np.linalg.norm(self.body, axis=0) @ abs(self.mixture))
        self.varies: Mask = self.norms > rounding
        """False for a term that the intercept already covers. Its θ stays 0."""


@dataclass(frozen=True, eq=False)
class Scales:
    """What θ means: it multiplies (term − centre) / divisor."""

    scaling: Scaling
    terms: CentredTerms
    centres: Floats
    divisors: Floats

    @classmethod
    def learned(cls, terms: CentredTerms, scaling: Scaling) -> "Scales":
        design, factor = terms.design, terms.factor
        norms = terms.norms * terms.varies
        centred = design.intercept and scaling is not Scaling.NONE
        return cls(
            scaling,
            terms,
            terms.means if centred else np.zeros(len(norms)),
            divisors_for(scaling, design, norms, factor.weight, factor.extents),
        )

    @functools.cached_property
    def theta_to_curve(self) -> Floats:
        """curve = this @ θ. Accurate for the moderate θ that plain descent visits."""
        design = self.terms.design
        matrix = np.zeros((design.basis.size, 1 + len(self.divisors)))
        matrix[:, 1:] = design.basis.mixture / self.divisors * self.terms.varies
        matrix[0, 0] = design.intercept
        if design.intercept and self.scaling is not Scaling.NONE:
            matrix[0, 1:] = -self.terms.basis_means[1:] @ matrix[1:, 1:]
        return matrix

    def in_data_units(self, theta: Floats) -> Floats:
        """The intercept, then each term's coefficient. Linear in θ; several θ give a row each."""
        coefficients = theta[..., 1:] / self.divisors
        intercept = theta[..., 0] - coefficients @ self.centres
        return np.concatenate([intercept[..., None], coefficients], axis=-1)


def divisors_for(
    scaling: Scaling, design: Design, norms: Floats, weight: float | Floats, extents: Extents | None
) -> Floats:
    """`norms` are the terms' root sums of squares: about their means, given an intercept."""
    if scaling is Scaling.NONE:
        return np.ones(norms.shape)
    if scaling is Scaling.RANGE:
        assert extents is not None
        if design.intercept:
            divisors = extents.high - extents.low
        else:
            divisors = np.maximum(-extents.low, extents.high)
    else:
        corrected = scaling is Scaling.SAMPLE and design.intercept
        divisors = norms / np.sqrt(weight - (corrected & (weight > 1)))
    standardised: Mask = np.array([term.standardised for term in design.terms], dtype=np.bool_)
    return np.where((divisors > 0) & (norms > 0) & standardised, divisors, 1.0)
