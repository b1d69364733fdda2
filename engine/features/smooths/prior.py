"""A smooth's components, and how large each is expected to be."""

from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.features.expression import Bumps, Spline, component_count


@dataclass(frozen=True, eq=False)
class Prior:
    families: tuple[Spline | Bumps, ...]
    """Each of their components has a root mean square near 1 on the rows."""
    sizes: Floats
    """The standard deviations of all the components' coefficients, up to a common factor."""

    @property
    def shares(self) -> Floats:
        """The sizes at which the whole smooth varies as much as one standardised term."""
        shares: Floats = self.sizes / np.linalg.norm(self.sizes)
        return shares

    def keeping(self, kept: Mask) -> "Prior":
        masks = np.split(kept, np.cumsum([component_count(own) for own in self.families])[:-1])
        families = (
            replace(family, pieces=family.pieces.compress(mask, axis=-1))
            if isinstance(family, Spline)
            else replace(family, weights=family.weights.compress(mask, axis=-1))
            for family, mask in zip(self.families, masks, strict=True)
            if mask.any()
        )
        return Prior(tuple(families), self.sizes[kept])
