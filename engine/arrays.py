"""Array types, and the array helpers that several layers need."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Selector: TypeAlias = Indices | slice
Inputs: TypeAlias = Mapping[str, Floats]
"""Values by column name. A text column holds the positions of its levels."""

EPSILON = float(np.finfo(float).eps)
_BRIEF_FACTORING = 10_000_000
"""Multiplications that take about a millisecond."""


def column_norms(matrix: Floats) -> Floats:
    """The length of each column, also where the squares would overflow or underflow."""
    largest = np.abs(matrix).max(axis=0, initial=0.0)
    unit = matrix / np.where(largest > 0, largest, 1.0)
    norms: Floats = largest * np.sqrt(np.einsum("ij,ij->j", unit, unit))
    return norms


def triangular_factor(matrix: Floats) -> Floats:
    """R of the QR factorisation, of one matrix or of a stack."""
    if matrix.ndim > 2 or matrix.size * min(matrix.shape) < _BRIEF_FACTORING:
        return cast(Floats, np.linalg.qr(matrix, mode="r"))
    # Below 500 columns NumPy's routine stops every other thread. SciPy's is slow to import.
    from scipy.linalg import qr

    return cast(Floats, qr(matrix, mode="raw", check_finite=False)[1])


def stacked(arrays: Sequence[Floats]) -> Floats:
    """Along a new first axis, with rows of zeros under the shorter ones."""
    out = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]))
    for place, array in zip(out, arrays, strict=True):
        place[: len(array)] = array
    return out


def thinned(values: Floats, most: int) -> Floats:
    """About `most` evenly spaced values. The step is odd so that alternating rows both count."""
    return values[:: (len(values) // most) | 1]
