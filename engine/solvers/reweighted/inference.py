"""What can be said of a minimum: how precise it is, or why there is none."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.model.huber import BEND, EFFICIENCY, least_scale
from ridgelab.engine.model.uncertainty import Noise
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.least_squares import estimated_noise
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.reweighted.held_rows import BasisRows
from ridgelab.engine.solvers.reweighted.objective import Objective, Solution
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted, listed, short

_WILD = 4.0
"""In units of a known σ."""
_EXACT_FIT = (
    "The curve passes exactly through half of the rows or more, so Huber's s is 0: the other rows "
    "count for nothing, and there are no standard errors or bands."
)


@dataclass(frozen=True, eq=False)
class Information:
    """The least-squares problem whose covariance and degrees of freedom are the fit's."""

    quadratic: Quadratic
    lam: float
    noise: Noise | None
    notes: tuple[str, ...] = ()


def information(
    solver: Solver,
    objective: Objective,
    rows: BasisRows,
    solution: Solution,
    lam: float,
    task: Task,
) -> Information:
    if not objective.loss.classes:
        return _robust_information(solver, objective, rows, solution, lam, task)
    weights = objective.design.row_weights
    relative = weights is not None and weights.kind is Weighting.RELATIVE
    deviation = math.sqrt(rows.weight / len(rows.y)) if relative else 1.0
    noise = Noise(deviation, math.inf, None) if solution.reached else None
    return Information(solution.quadratic, lam, noise)


def _robust_information(
    solver: Solver,
    objective: Objective,
    rows: BasisRows,
    solution: Solution,
    lam: float,
    task: Task,
) -> Information:
    """Huber's own formula: least squares on the clipped residuals, over the share not clipped."""
    quadratic, scale = objective.least_squares, solution.scale
    if scale <= 2 * least_scale(rows.y):
        return Information(quadratic, lam, None, (_EXACT_FIT,))
    h = rows.at(solution.point.curve, task)
    slopes = objective.loss.slope(h, rows.y, scale)
    within = np.abs(slopes) < BEND * scale
    share = float(np.average(within, weights=rows.counts))
    lam /= share
    used = quadratic.degrees_of_freedom(solution.point, lam)
    count = len(rows.y) if rows.counts is None else rows.weight
    correction = (1 + used / count * (1 - share) / share) / share
    noise = estimated_noise(solver, correction**2 * float(rows.total(slopes**2)), used)
    if noise and math.isinf(noise.freedom):
        # σ is known, and so is what robustness costs; but a wild row pulls harder than its σ says.
        pulls = rows.weighted(slopes**2) / share**2
        variances = np.where(rows.weighted((h - rows.y) ** 2) > _WILD**2, pulls, 0.0)
        noise = replace(noise, deviation=math.sqrt(np.maximum(variances, 1 / EFFICIENCY).mean()))
    clipped = counted(len(within) - int(np.count_nonzero(within)), "row")
    note = (
        f"Huber's loss gives less weight to {clipped} of {len(within):,}, more than "
        f"{short(BEND * scale, 3)} from the curve (s is {short(scale, 3)})."
    )
    return Information(quadratic, lam, noise, () if within.all() else (note,))


def obstacle(
    objective: Objective, rows: BasisRows, solution: Solution, lam: float, task: Task
) -> str:
    """Why descent cannot converge, with the remedy. Empty if it can."""
    if solution.reached:
        return ""
    if solution.runaway is None:
        cause = "The terms are so alike"
        if objective.loss.classes:
            cause = "The classes are separable, or so nearly"
        return f"{cause} that rounding hides any minimum. Raise λ, or use fewer terms."
    remedy = "Give each term a penalty weight above 0" if lam else "Raise λ above 0"
    ending = f"J has no minimum, and θ would grow without end. {remedy}"
    signs = 2 * rows.y - 1
    if (rows.at(solution.point.curve, task) * signs).min() > 0:
        return f"The classes are separable: a boundary gets every row right, so {ending}."
    gains = rows.at(solution.runaway.curve, task) * signs
    count = int(np.count_nonzero(gains > 1e-5 * gains.max()))
    sizes = np.abs(solution.runaway.theta[1:]) / objective.scales.divisors
    sizes *= objective.scales.terms.norms
    terms = zip(objective.design.terms, sizes, strict=True)
    names = [term.label for term, size in terms if size > 1e-5 * sizes.max()]
    return (
        f"The classes are partly separable: {listed(names)} can tell the class of "
        f"{counted(count, 'row')} for certain, so {ending}, or remove the cause."
    )
