"""J against step, for this run and those before it."""

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.fit import Fit
from ridgelab.engine.solvers.history import History
from ridgelab.engine.wording import short

MOST_EARLIER_RUNS = 3


def cost_trace(steps: Indices, costs: Floats, log_steps: bool, log_cost: bool) -> Floats:
    """The finite points as rows x and y. A log axis gets the logarithms, and step 0 at 10^-0.3."""
    finite = np.isfinite(costs)
    x, y = steps[finite] * 1.0, costs[finite]
    if log_steps:
        x = np.log10(np.maximum(x, 0.5))
    if log_cost:
        y = np.log10(np.maximum(y, max(y.max(initial=0) * 1e-300, 1e-300)))
    return np.array([x, y])


def least_cost(fit: Fit) -> float:
    """J at the minimum. After a divergence that is lost in rounding; the lowest seen serves."""
    lowest = float(np.nanmin(fit.run.history.costs))
    least = fit.cost - fit.run.excess_cost
    return max(least, 0.0) if least <= lowest else lowest


def run_name(fit: Fit) -> str:
    run = fit.run
    unscaled = ", unscaled" if run.scaling is Scaling.NONE else ""
    return f"{run.method}{unscaled}, α {short(run.alpha, 2)}"


class EarlierRuns:
    """Keeps a run once descent starts again on the same model with other settings."""

    def __init__(self) -> None:
        self.runs: list[tuple[str, History]] = []
        self._last: Fit | None = None

    def follow(self, fit: Fit, dragging: bool) -> None:
        last, self._last = self._last, fit
        if not last or last.experiment is fit.experiment:
            return
        before, now = last.experiment, fit.experiment
        if last.design is not fit.design:
            self.runs = []
        elif (before.method, before.scaling, before.alpha) != (now.method, now.scaling, now.alpha):
            carried_on = last.solver is fit.solver and before.method is now.method and last.caveat
            if not dragging and not (carried_on and fit.run.step > last.run.step):
                others = [run for run in self.runs if run[0] != run_name(last)]
                self.runs = [(run_name(last), last.run.history), *others][:MOST_EARLIER_RUNS]
