"""Trials for many folds at once, worked out from the full fit.

The full fit's directions are orthonormal over all the rows, so they are nearly so over a fold's
training rows. In those coordinates the normal equations are safe, and several times cheaper than
factoring each fold afresh. Folds for which that does not hold are left to the general method.
"""

from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Floats, Mask, stacked
from ridgelab.engine.design.extents import Extents
from ridgelab.engine.design.scaling import divisors_for
from ridgelab.engine.design.summary import Factor, joint_extents
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.trials import Trial

# Each bound keeps the error near 1e-10: an SVD loses the spread of σ, and eigh its square.
_SVD_SPREAD, _EIGH_SPREAD = 1e6, 1e3
_LARGEST_INVERSE = 300.0
_JITTER = 1e-14


def _spread(problem: Problem) -> float:
    sigma = problem.spectrum.sigma[np.isfinite(problem.spectrum.sigma)]
    return float(np.exp(np.ptp(np.log(sigma)).clip(max=99))) if len(sigma) else np.inf


def applies(problem: Problem) -> bool:
    """Duplicate terms share their θ by their scales, which differ from fold to fold."""
    return problem.unique and bool(problem.terms.varies.all()) and _spread(problem) < _SVD_SPREAD


def nearby_trials(
    problem: Problem, every: Sequence[Factor], terms: Floats, numbers: Sequence[int]
) -> tuple[Trial, Mask]:
    """The trials that hold out these folds, and which can be trusted. `terms` are the problem's
    `term_coordinates`."""
    spectrum, scales = problem.spectrum, problem.scales
    folds = [every[number] for number in numbers]
    extents = None
    if problem.factor.extents:
        others = (joint_extents([*every[:number], *every[number + 1 :]]) for number in numbers)
        extents = Extents.stack([*filter(None, others)])
    values = stacked([fold.matrix[:, :-1] for fold in folds]) @ spectrum.to_curve
    target = stacked([fold.target for fold in folds])
    transposed = values.mT
    gram = (1 + _JITTER) * np.eye(len(spectrum.sigma)) - transposed @ values
    moments = spectrum.projections[:, None] - transposed @ target[..., None]
    whitening = np.linalg.inv(np.linalg.cholesky(gram, upper=True))
    trusted = np.abs(whitening).max(axis=(1, 2)) < _LARGEST_INVERSE

    weights = problem.weight - np.array([[fold.weight] for fold in folds])
    lengths = _term_lengths(problem, terms, gram) * scales.divisors
    divisors = divisors_for(scales.scaling, problem.design, lengths, weights, extents)
    relative = np.sqrt(problem.penalties[1:]) * divisors / scales.divisors
    penalty = relative[..., None] * spectrum.to_theta[1:] @ whitening
    size = np.abs(penalty).max()
    inverse_sigma, right = _singular_values(penalty / size, _spread(problem) < _EIGH_SPREAD)
    directions = whitening @ right
    moves = (values @ directions).mT * (directions.mT @ moments)
    return Trial(1 / size / inverse_sigma, moves, target), trusted


def _term_lengths(problem: Problem, terms: Floats, gram: Floats) -> Floats:
    """Each scaled term's root sum of squares on each fold's training rows, about its mean."""
    unit = np.abs(terms).max(axis=0)
    products = gram @ (terms / unit)
    squares = (products * (terms / unit)).sum(axis=1)
    if problem.design.intercept:
        squares -= products[:, 0] ** 2 / gram[:, 0, :1]
    lengths: Floats = unit * np.sqrt(np.maximum(squares, 0))
    return lengths


def _singular_values(matrices: Floats, by_squares: bool) -> tuple[Floats, Floats]:
    """One for each column, with the right vectors. Those of unpenalised directions are 0."""
    if by_squares:
        squares, right = np.linalg.eigh(matrices.mT @ matrices)
        return np.sqrt(squares * (squares > 1e-13 * squares[:, -1:])), right
    _, values, right = np.linalg.svd(matrices)
    padded = np.zeros(right.shape[:2])
    padded[:, : values.shape[1]] = values * (values > 1e-13 * values[:, :1])
    return padded, right.mT
