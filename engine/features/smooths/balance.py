"""Weighs a model's blocks of columns against each other, so that one λ suits them all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.smooths.evidence import Reduced, faint_sizes, likeliest


@dataclass(frozen=True, eq=False)
class Balance:
    sizes: Floats
    """For each block, the standard deviation of its coefficients over that of the noise."""
    parts: list[Floats]
    """What each block adds to the fit on each row."""


def balanced(blocks: Sequence[Floats], target: Floats, weights: Floats) -> Balance:
    """The blocks count alike, unless the evidence for unequal sizes is clear."""
    columns = np.hstack(blocks)
    lengths = np.linalg.norm(columns, axis=0)
    lengths[lengths == 0] = 1.0
    rows = np.column_stack([np.ones(len(target)), columns / lengths, target])
    rows *= np.sqrt(weights)[:, None]
    unit = Reduced.of(rows.T @ rows, len(target))
    problem = Reduced(unit.columns * lengths, unit.target, unit.unexplained, unit.count)
    widths = [block.shape[1] for block in blocks]
    patterns = np.repeat(np.eye(len(blocks)), widths, axis=1)
    belief = likeliest(problem, patterns.sum(axis=0, keepdims=True))
    if len(blocks) > 1:
        start = np.maximum(belief.sizes, 10 * faint_sizes(problem, patterns))
        unequal = likeliest(problem, patterns, start)
        if unequal.evidence > belief.evidence + 2 + len(blocks) / 3:
            belief = unequal
    sizes = np.sqrt(np.broadcast_to(belief.sizes, len(blocks)))
    coefficients = np.split(belief.coefficients, np.cumsum(widths)[:-1])
    return Balance(sizes, [block @ own for block, own in zip(blocks, coefficients, strict=True)])
