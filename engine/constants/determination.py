"""Which constants the rows determine."""

from typing import NamedTuple

import numpy as np

from ridgelab.engine.arrays import Mask, triangular_factor
from ridgelab.engine.constants.polishing import Tries
from ridgelab.engine.constants.projection import Projection

_MIMICKED = 1e-7


class Determination(NamedTuple):
    determined: Mask
    independent: Mask
    """As many constants as move the curve in ways of their own: a degree of freedom each."""


def determination(problem: Projection, best: Tries) -> Determination:
    fit, count = problem.fit(best.values), best.values.shape[1]
    slopes, _ = problem.slopes(best.values, fit, best.steps)
    sizes = np.linalg.norm(slopes[0], axis=1)
    sizes[~(sizes > 0)] = np.inf
    jacobian = triangular_factor((problem.beside_terms(slopes, fit)[0] / sizes[:, None]).T)

    def rank(constants: Mask) -> int:
        columns = jacobian[:, constants]
        return int(np.linalg.matrix_rank(columns, tol=_MIMICKED)) if columns.size else 0

    positions, independent = np.arange(count), np.zeros(count, dtype=bool)
    for at in positions:
        independent[at] = rank(independent | (positions == at)) > independent.sum()
    determined = np.array([rank(positions != at) < independent.sum() for at in positions])
    freedom = problem.freedom - independent.sum()
    if freedom < 1 or not independent.any():
        return Determination(determined & (freedom == 0), independent)
    # A standard error can be trusted only if two of them either way do worsen the fit.
    variance = (fit.costs[0] + problem.rounding) / freedom
    inverse = np.linalg.pinv(jacobian[:, independent], rtol=0.0)
    covariance = variance * inverse @ inverse.T
    moves = np.zeros((len(covariance), count))
    moves[:, independent] = 2 * covariance / np.sqrt(covariance.diagonal())[:, None]
    ends = best.values + np.vstack([moves, -moves]) / sizes
    rises = (problem.fit(ends).costs - fit.costs[0]).reshape(2, -1).min(axis=0)
    determined[independent] &= (rises > variance) | (fit.costs[0] < 1e4 * problem.rounding)
    return Determination(determined, independent)
