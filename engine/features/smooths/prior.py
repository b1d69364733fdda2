"""A smooth's components, and how large each is expected to be."""

from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.expression import Bumps, Spline


@dataclass(frozen=True, eq=False)
class Prior:
    family: Spline | Bumps
    """Each component has a root mean square near 1 on the rows."""
    sizes: Floats
    """The standard deviations of their coefficients, largest first, up to a common factor."""

    @property
    def shares(self) -> Floats:
        """The sizes at which the whole smooth varies as much as one standardised term."""
        shares: Floats = self.sizes / np.linalg.norm(self.sizes)
        return shares

    def leading(self, count: int) -> "Prior":
        family = self.family
        if isinstance(family, Spline):
            family = replace(family, pieces=family.pieces[..., :count].copy())
        else:
            family = replace(family, weights=family.weights[:, :count].copy())
        return Prior(family, self.sizes[:count])
