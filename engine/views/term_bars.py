"""What the window shows about each term: its name, its range, and the length of its θ bar."""

import math

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.extents import Extents
from ridgelab.engine.features.expression import Indicator
from ridgelab.engine.features.printing import label
from ridgelab.engine.features.terms import Term
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.wording import short


def row_name(term: Term, entry: str, centred: bool) -> str:
    """A term as listed under its `entry`. A level stands alone if the entry names its column."""

    match term.expression:
        case Indicator(column, level) if column in entry:
            return level
    return term.label if centred else label(term.uncentred)


def term_ranges(solver: Solver, task: Task) -> list[tuple[str, str]]:
    """Each term's range on the fitted rows, before and after scaling."""
    design, scales = solver.design, solver.scales
    rows = np.arange(design.table.row_count)[design.partition.fitted]
    extents = solver.summary.fitted.extents or Extents.of(design, rows, task)
    raw = np.array([extents.low, extents.high])
    scaled = (raw - scales.centres) / scales.divisors
    return [
        (
            f"{short(low, 2, 1e4)} to {short(high, 2, 1e4)}",
            f"{short(least, 2, 1e4)} to {short(most, 2, 1e4)}",
        )
        for low, high, least, most in zip(*raw.tolist(), *scaled.tolist(), strict=True)
    ]


def bar_lengths(thetas: Floats, solver: Solver) -> Floats:
    """From −1 to 1, on a scale that λ does not change, so that shrinking shows.

    It flattens for large θ, because an overfit θ can be a million times a good one.
    """
    spread = math.sqrt(solver.summary.fitted.variance) or 1.0
    sizes = np.arcsinh(8 * np.minimum(np.abs(thetas), 1e12 * spread) / spread)
    lengths: Floats = np.copysign(np.minimum(1.1 * sizes / (sizes + 1.6), 1.0), thetas)
    return lengths
