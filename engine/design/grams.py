"""The quick way to a triangular factor: the columns' products, and then Cholesky's method."""

import functools
import math
import operator
from collections.abc import Callable, Sequence

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.design import Design
from ridgelab.engine.task import parallel_map

_ROWS_A_STRETCH, _NARROW = 8192, 63
# For unit columns, Cholesky's error is about ε over the least eigenvalue: here below 1e-9.
_LEAST_SAFE_EIGENVALUE = 1e-6


def grams_side_by_side(
    design: Design, groups: Sequence[Indices], advance: Callable[[int], None], threads: bool
) -> Floats | None:
    """Each group's Gram matrix, if reading the table is what takes the time.

    Shuffled folds interleave, so all of them read one stretch while it is in the cache.
    """
    stretches = math.ceil(max(map(len, groups)) / _ROWS_A_STRETCH)
    if stretches < 2 or design.basis.size > _NARROW or len(design.basis.columns) < 2:
        return None

    def grams(parts: tuple[Indices, ...]) -> Floats:
        with np.errstate(all="ignore"):
            return np.array([gram_of(design, rows, advance) for rows in parts])

    parts = zip(*(np.array_split(rows, stretches) for rows in groups), strict=True)
    with np.errstate(all="ignore"):
        return functools.reduce(operator.add, parallel_map(grams, parts, worthwhile=threads))


def gram_of(design: Design, rows: Indices, advance: Callable[[int], None]) -> Floats:
    gram = design.spline_gram(rows)
    if gram is None:
        gram = np.zeros((design.basis.size + 1,) * 2)
        for _, block in design.blocks(rows):
            gram += np.dot(block.T, block)
            advance(len(block))
    else:
        advance(len(rows))
    return gram


def cholesky_factor(gram: Floats) -> Floats | None:
    """R from the columns' products, or None where that would lose digits."""
    lengths = np.sqrt(gram.diagonal())
    if not lengths.all():
        return None
    unit = gram / lengths / lengths[:, None]
    try:
        # This fails exactly when an eigenvalue is too small, and costs less than finding it.
        np.linalg.cholesky(unit - _LEAST_SAFE_EIGENVALUE * np.eye(len(unit)))
        matrix: Floats = np.linalg.cholesky(unit, upper=True) * lengths
    except np.linalg.LinAlgError:
        return None
    return matrix if np.isfinite(matrix).all() else None
