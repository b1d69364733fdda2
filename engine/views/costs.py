"""J against step."""

import numpy as np

from ridgelab.engine.arrays import Floats, Indices


def cost_trace(steps: Indices, costs: Floats, log_steps: bool, log_cost: bool) -> Floats:
    """The finite points as rows x and y. A log axis gets the logarithms, and step 0 at 10^-0.3."""
    finite = np.isfinite(costs)
    x, y = steps[finite] * 1.0, costs[finite]
    if log_steps:
        x = np.log10(np.maximum(x, 0.5))
    if log_cost:
        y = np.log10(np.maximum(y, max(y.max(initial=0) * 1e-300, 1e-300)))
    return np.array([x, y])
