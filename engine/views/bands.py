"""Confidence and prediction bands along a section."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.analysis import Fit
from ridgelab.engine.arrays import Floats
from ridgelab.engine.model.uncertainty import Uncertainty, squared_directions, t_quantile
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.views.ranges import Span, drawable
from ridgelab.engine.views.section import Section


@dataclass(frozen=True, eq=False)
class Bands:
    """What the bands share at every λ. Make it on a worker thread; after that they are instant."""

    problem: Problem
    section: Section
    basis: Floats
    squared: Floats
    x: Floats

    @classmethod
    def along(cls, problem: Problem, section: Section) -> "Bands":
        t_quantile(1.0)  # The first call imports SciPy.
        basis, x = section.basis[:, section.inside], section.x[section.inside]
        return cls(problem, section, basis, squared_directions(problem, basis), x)

    def outlines(self, fit: Fit, span: Span) -> tuple[Floats, Floats] | None:
        """The confidence and the prediction band's y: for each line, its upper and lower edge."""
        uncertainty = Uncertainty.of(fit)
        if uncertainty is None:
            return None
        with np.errstate(all="ignore"):
            middle = self.basis @ fit.run.point.curve
            confidence, prediction = (
                drawable(np.stack([middle + reach, middle - reach], axis=1), span)
                for reach in uncertainty.half_widths(self.squared)
            )
        return confidence, prediction
