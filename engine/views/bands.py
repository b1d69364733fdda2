"""Confidence and prediction bands along a section."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.model.model import Model
from ridgelab.engine.model.uncertainty import t_quantile
from ridgelab.engine.views.ranges import Span, drawable
from ridgelab.engine.views.section import Section


@dataclass(eq=False)
class Bands:
    """Keeps what the bands share from one λ to the next. Make it on a worker thread."""

    basis: Floats
    directions: Floats | None = None
    squared: Floats | None = None

    @classmethod
    def along(cls, section: Section) -> "Bands":
        t_quantile(1.0)  # The first call imports SciPy.
        return cls(section.basis[:, section.inside])

    def outlines(self, model: Model, span: Span) -> dict[str, Floats]:
        """The `confidence` and the `prediction` band's y: for each line, its two edges."""
        uncertainty = model.uncertainty
        if uncertainty and uncertainty.directions is not self.directions:
            self.directions, self.squared = uncertainty.directions, uncertainty.squared(self.basis)
        intervals = model.intervals_at(self.basis, squared=self.squared)
        return {
            name: drawable(np.stack([high, low], axis=1), span)
            for name, (low, high) in intervals.items()
        }
