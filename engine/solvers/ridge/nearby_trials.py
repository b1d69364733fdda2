"""Trials for many folds at once, worked out from the full fit.

The full fit's directions are orthonormal over all the rows, so they are nearly so over a fold's
training rows. In those coordinates the normal equations are safe, and several times cheaper than
factoring each fold afresh. Folds for which that does not hold are left to the general method.
"""

from collections.abc import Sequence

import numpy as np

from ridgelab.engine.analysis import Setup
from ridgelab.engine.arrays import Floats, Mask, stacked
from ridgelab.engine.design.scaling import Extents, scales_for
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
    return problem.unique and bool(problem.varies.all()) and _spread(problem) < _SVD_SPREAD


def nearby_trials(
    setup: Setup, terms: Floats, numbers: Sequence[int], extents: Extents | None
) -> tuple[Trial, Mask]:
    """The trials that hold out these folds, and which can be trusted. See `term_coordinates`."""
    problem, spectrum = setup.problem, setup.problem.spectrum
    folds = [setup.summary.folds[number] for number in numbers]
    values = stacked([fold.matrix[:, :-1] for fold in folds]) @ spectrum.to_curve
    target = stacked([fold.target for fold in folds])
    transposed = values.mT
    gram = (1 + _JITTER) * np.eye(len(spectrum.sigma)) - transposed @ values
    moments = spectrum.goal[:, None] - transposed @ target[..., None]
    whitening = np.linalg.inv(np.linalg.cholesky(gram, upper=True))
    trusted = np.abs(whitening).max(axis=(1, 2)) < _LARGEST_INVERSE

    weights = problem.weight - np.array([[fold.weight] for fold in folds])
    lengths = _term_lengths(problem, terms, gram) * problem.scales
    scales = scales_for(problem.scaling, lengths, weights, extents, problem.design.intercept)
    relative = np.sqrt(problem.penalties[1:]) * scales / problem.scales
    penalty = relative[..., None] * spectrum.to_theta[1:] @ whitening
    size = np.abs(penalty).max()
    softness, turn = _singular_values(penalty / size, _spread(problem) < _EIGH_SPREAD)
    directions = whitening @ turn
    moves = (values @ directions).mT * (directions.mT @ moments)
    return Trial(1 / size / softness, moves, target), trusted


def term_coordinates(problem: Problem) -> Floats:
    """Each scaled term, less its mean, along the full fit's directions. All folds share these."""
    body, mixer = problem.factor.matrix[:, :-1], problem.design.basis.mixer
    first = int(problem.design.intercept)
    terms: Floats = (body @ problem.spectrum.to_curve)[first:].T @ (body[first:] @ mixer)
    terms[:first] = 0
    return terms / problem.scales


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
        squares, turn = np.linalg.eigh(matrices.mT @ matrices)
        return np.sqrt(squares * (squares > 1e-13 * squares[:, -1:])), turn
    _, values, turn = np.linalg.svd(matrices)
    padded = np.zeros(turn.shape[:2])
    padded[:, : values.shape[1]] = values * (values > 1e-13 * values[:, :1])
    return padded, turn.mT
