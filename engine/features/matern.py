"""The Matérn 3/2 bump, (1 + d)·e⁻ᵈ at distance d."""

import numpy as np

from ridgelab.engine.arrays import Floats

_CELLS_IN_CACHE = 100_000


def distances(points: Floats, centres: Floats) -> Floats:
    squares: Floats = points @ (-2 * centres.T)
    squares += np.square(points).sum(axis=1)[:, None]
    squares += np.square(centres).sum(axis=1)
    np.maximum(squares, 0.0, out=squares)
    return np.sqrt(squares, out=squares)


def bump_heights(points: Floats, centres: Floats) -> Floats:
    """A row for each point and a column for each centre."""
    heights = distances(points, centres)
    decay = np.exp(-heights)
    heights += 1
    heights *= decay
    return heights


def bump_values(points: Floats, centres: Floats, weights: Floats) -> Floats:
    """The weighted sum of the bumps at each point. Several columns of weights give several."""
    values = np.empty((len(points), *weights.shape[1:]))
    length = max(_CELLS_IN_CACHE // len(centres), 256)
    for start in range(0, len(points), length):
        rows = slice(start, start + length)
        values[rows] = bump_heights(points[rows], centres) @ weights
    return values
