"""Confidence and prediction bands along a section."""

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.model.model import Model

_MOST_PRODUCTS_IN_A_HURRY = 5_000_000


class Bands:
    """Keeps what the bands share from one λ to the next. For worker threads."""

    def __init__(self, basis: Floats) -> None:
        self._basis = basis
        self._known: tuple[Floats, Floats] | None = None

    def are_quick(self, model: Model) -> bool:
        """Never the first time, which may have to import SciPy."""
        uncertainty, known = model.uncertainty, self._known
        if uncertainty is None or known is None:
            return uncertainty is None
        products = self._basis.size * uncertainty.directions.shape[1]
        return uncertainty.directions is known[0] or products < _MOST_PRODUCTS_IN_A_HURRY

    def edges(self, model: Model) -> dict[str, Floats]:
        """Of the `confidence` and the `prediction` band: for each line, its top and its bottom."""
        uncertainty, known = model.uncertainty, self._known
        if uncertainty is None:
            return {}
        if known is None or uncertainty.directions is not known[0]:
            known = uncertainty.directions, uncertainty.squared(self._basis)
        intervals = model.intervals_at(self._basis, squared=known[1])
        self._known = known
        return {name: np.stack([high, low], axis=1) for name, (low, high) in intervals.items()}
