"""A fit on some rows, ready to be scored on others at any λ."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.summary import Factor
from ridgelab.engine.solvers.ridge.spectrum import Spectrum, surviving_shares


@dataclass(frozen=True, eq=False)
class Trial:
    """One trial; or, with a leading axis on each array, several of the same shape."""

    sigma: Floats
    moves: Floats
    """What each direction, at full strength, adds to the scored rows' `Factor.residuals`."""
    target: Floats

    @classmethod
    def of(cls, spectrum: Spectrum, scored: Factor) -> "Trial":
        moves = (scored.matrix[:, :-1] @ spectrum.to_curve * spectrum.projections).T
        return cls(spectrum.sigma, moves, scored.target)

    def squared_errors(self, lams: Floats) -> Floats:
        """The last axis is λ."""
        with np.errstate(over="ignore", invalid="ignore"):
            shares = surviving_shares(self.sigma[..., None, :], lams)
            residuals = shares @ self.moves - self.target[..., None, :]
            errors: Floats = np.einsum("...i,...i->...", residuals, residuals)
        return errors
