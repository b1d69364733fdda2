"""Recognises a column that is only the target in another form, such as its logarithm."""

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.column_roles import words_of
from ridgelab.engine.tables.table import Column, Kind

TRANSFORM_WORDS = {"log", "ln", "lg", "logged", "sqrt", "exp"}
_TRANSFORMS = (np.log, np.log10, np.log2, np.log1p, np.sqrt)
_ROUNDING = 0.02
"""As a share of the transformed values' range."""


def restates(column: Column, target: Column, rows: Indices, alone: bool) -> bool:
    """y = log(x) can be a law, so only names can show that x came from y, or that a lone x did."""
    if Kind.TEXT in (column.kind, target.kind):
        return False
    x, y = column.values[rows], target.values[rows]
    if _stem(column.name) == _stem(target.name) or _stem(target.name) in (
        f"l{_stem(column.name)}",
        _stem(column.name).removeprefix("l"),
    ):
        return _is_transform(x, y) or _is_transform(y, x)
    return not alone and _is_transform(x, y)


def _stem(name: str) -> str:
    stem = "".join(word for word in words_of(name) if word not in TRANSFORM_WORDS)
    return stem.removeprefix("log").removeprefix("ln")


def _is_transform(transformed: Floats, plain: Floats) -> bool:
    known = np.isfinite(transformed) & np.isfinite(plain)
    transformed, plain = transformed[known], plain[known]
    if len(plain) < 4 or plain.min() < 0:
        return False
    with np.errstate(all="ignore"):
        allowed = _ROUNDING * np.ptp(transformed)
        return any(np.abs(f(plain) - transformed).max() < allowed for f in _TRANSFORMS)
