"""What the window shows about each term: its range, and the length of its θ bar."""

import numpy as np

from engine.analysis import Fit, Setup
from engine.arrays import Floats
from engine.fitting.scaling import Extents
from engine.task import Task
from engine.wording import short


def term_ranges(setup: Setup, task: Task) -> list[tuple[str, str]]:
    """Each term's range on the fitted rows, before and after scaling."""
    design, problem = setup.design, setup.problem
    rows = np.arange(design.table.row_count)[design.partition.fitted]
    extents = problem.extents or Extents.of(design, rows, task)
    raw = np.array([extents.low, extents.high])
    scaled = (raw - problem.centres) / problem.scales
    return [
        (
            f"{short(low, 2, 1e4)} to {short(high, 2, 1e4)}",
            f"{short(least, 2, 1e4)} to {short(most, 2, 1e4)}",
        )
        for low, high, least, most in zip(*raw.tolist(), *scaled.tolist(), strict=True)
    ]


def bar_lengths(fit: Fit) -> Floats:
    """Each θ from −1 to 1, on a scale that λ does not change, so that shrinking shows.

    The scale is logarithmic for large θ, because an overfit θ can be a million times a good one.
    """
    problem = fit.problem
    largest = float(np.abs(problem.minimum(0.0).theta).max()) or 1.0
    spread = np.sqrt(problem.factor.variation / problem.weight)
    unit = min(spread / 4, largest) or largest
    with np.errstate(over="ignore"):
        lengths: Floats = np.clip(np.arcsinh(fit.theta / unit) / np.arcsinh(largest / unit), -1, 1)
    return np.nan_to_num(lengths)
