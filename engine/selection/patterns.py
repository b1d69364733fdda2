"""What a fit leaves in its residuals: structure along an input, or a few far rows."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.design.design import Design
from ridgelab.engine.model.huber import NORMAL_MEDIAN
from ridgelab.engine.selection.comparison import h_on_rows
from ridgelab.engine.selection.trying import fitted_rows, sampled, weighted_target
from ridgelab.engine.task import Task

PATTERN_ROWS = 4_000
_CELLS_READ = 1_500_000
_FALSE_ALARMS = 0.02
_WAVE_COUNTS = (1, 2, 3, 5, 8, 14, 24, 48)
_MOST_PROJECTED = 120
_MOST_INPUTS, _MOST_PAIRED = 40, 12
_LEAST_SHARE = 0.03
_CLIPPED_AT, _NEAREST_FAR = 2.0, 5.0
"""In robust standard deviations."""
_SURPRISE = 4.0
_ROWS_A_BAND, _MOST_BANDS = 30, 20
_MOST_FAR_ROWS, _LEAST_FAR_SQUARES = 0.2, 0.2


@dataclass(frozen=True)
class Pattern:
    inputs: tuple[str, ...]
    """One input, or two whose product it follows."""
    share: float
    """Of the residuals' variance."""
    chance: float
    """That noise alone would show as much, anywhere."""


@dataclass(frozen=True, eq=False)
class Leftovers:
    pattern: Pattern | None
    far_rows: Indices


def leftovers(design: Design, curve: Floats, task: Task) -> Leftovers:
    rows = fitted_rows(design)
    if (copies := design.partition.copies) is not None:  # A copy is no further evidence.
        rows = rows[np.sort(np.unique(copies[rows], return_index=True)[1])]
    rows = sampled(rows, max(PATTERN_ROWS, _CELLS_READ // design.basis.size))
    y, weights = weighted_target(design, rows)
    h, loss = h_on_rows(design, curve, rows).h, design.loss
    response, curvature = loss.working(h, y)
    roots = np.sqrt(weights * curvature)
    residuals, far = (response - h) * roots, np.zeros(len(rows), dtype=bool)
    if not (np.isfinite(residuals).all() and residuals.any()):
        return Leftovers(None, rows[far])
    least_variance = 0.0
    if loss.classes:  # Their variance is known, and one surprising row is no pattern.
        residuals, least_variance = residuals.clip(-_SURPRISE, _SURPRISE), 1.0
    else:
        residuals /= np.abs(residuals).max()
        residuals, far = _clipped(residuals, h, design.basis.size)
        if loss.robust_weights(h[:1], y[:1], 1.0) is not None:  # It discounts them already.
            far[:] = False
    few = sampled(np.arange(len(rows)), PATTERN_ROWS)
    pattern = _pattern(design, rows[few], residuals[few], roots[few], least_variance, task)
    return Leftovers(pattern, rows[far])


def _clipped(residuals: Floats, h: Floats, parameters: int) -> tuple[Floats, Mask]:
    """The residuals with the far ones clipped, and which those are if they are few and matter."""
    from scipy.special import stdtrit

    count, centred = len(residuals), residuals - np.median(residuals)
    freedom = max(count - parameters, count / 2)
    spread = _usual_sizes(np.abs(centred), h) / NORMAL_MEDIAN * math.sqrt(count / freedom)
    # A spread from the median is as uncertain as one from about a third of the rows.
    reach = max(-stdtrit(freedom / 3, _FALSE_ALARMS / 2 / count), _NEAREST_FAR) * spread
    far, squares = np.abs(centred) > reach, np.square(centred)
    if far.mean() > _MOST_FAR_ROWS or squares[far].sum() < _LEAST_FAR_SQUARES * squares.sum():
        return residuals, np.zeros(count, dtype=bool)
    return centred.clip(
        -_CLIPPED_AT * spread, _CLIPPED_AT * spread
    ) if spread.all() else residuals, far


def _usual_sizes(sizes: Floats, h: Floats) -> Floats:
    """The median size; for rows whose predictions are alike, their own if it is larger.

    Noise that grows with the target makes no outliers.
    """
    usual = np.full(len(sizes), np.median(sizes))
    for alike in np.array_split(np.argsort(h), np.clip(len(h) // _ROWS_A_BAND, 1, _MOST_BANDS)):
        usual[alike] = np.maximum(usual[alike], np.median(sizes[alike]))
    return usual


def _pattern(
    design: Design,
    rows: Indices,
    residuals: Floats,
    roots: Floats,
    least_variance: float,
    task: Task,
) -> Pattern | None:
    """The best of some F tests: of slow and quick waves along each input, and of products."""
    from scipy.special import fdtrc

    known = _model_directions(design, rows, roots)
    residuals = residuals - known @ (residuals @ known)
    spare = len(rows) - known.shape[1]
    total = max(residuals @ residuals, least_variance * spare)
    found = []
    for inputs, columns in _probes(design, rows):
        task.check()
        columns = columns[:, : spare // 2] * roots[:, None]
        along, gram = known.T @ columns, columns.T @ columns
        # The ridge makes a wave that the model already spans count for nothing.
        lower = np.linalg.cholesky(
            gram - along.T @ along + 1e-9 * (roots @ roots) * np.eye(len(gram))
        )
        gains = np.cumsum(np.linalg.solve(lower, residuals @ columns) ** 2) / (total or 1.0)
        for count in sorted({min(count, len(gains)) for count in _WAVE_COUNTS} - {0}):
            left = max(1 - gains[count - 1], 1e-15) * spare / (spare - count)
            ratio = gains[count - 1] * spare / count / left
            found.append((float(fdtrc(count, spare - count, ratio)), -float(1 - left), inputs))
    clear = [entry for entry in found if -entry[1] >= _LEAST_SHARE]
    if not clear or min(clear)[0] * len(found) > _FALSE_ALARMS:
        return None
    chance, share, inputs = min(clear)
    return Pattern(inputs, -share, chance * len(found))


def _model_directions(design: Design, rows: Indices, roots: Floats) -> Floats:
    """Orthonormal. What the terms could fit but λ held back is no fault of their shape."""
    if len(design.terms) > _MOST_PROJECTED:
        return roots[:, None] / np.linalg.norm(roots)
    basis = design.basis.at(design.table.inputs(design.basis.columns, rows), len(rows))
    if design.basis.size > len(design.terms) + design.intercept:  # It spans more than they do.
        basis = basis @ design.basis.mixture
        basis = np.column_stack([np.ones(len(rows)), basis]) if design.intercept else basis
    basis = basis * roots[:, None] / (np.abs(basis).max(axis=0) + 1e-300)
    directions, lengths, _ = np.linalg.svd(basis, full_matrices=False)
    return directions[:, lengths > 1e-12 * lengths[0]]


def _probes(design: Design, rows: Indices) -> Iterator[tuple[tuple[str, ...], Floats]]:
    names = design.schema.numeric_inputs
    names = [name for name in names if not design.table.by_name[name].levels][:_MOST_INPUTS]
    most, centred = _WAVE_COUNTS[-1] if len(names) < 4 else 8, {}
    for name, values in design.table.inputs(names, rows).items():
        waves = rank_waves(values, most)
        centred[name] = waves[:, :1].sum(axis=1)
        if waves.shape[1] > 1:
            yield (name,), waves
    for first, second in itertools.combinations(names[:_MOST_PAIRED], 2):
        yield (first, second), (centred[first] * centred[second])[:, None]


def rank_waves(values: Floats, most: int) -> Floats:
    """Cosines of 1, 2, 3 … half periods over the values' ranks: a column for each."""
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (counts.cumsum() - counts / 2) / len(values)
    half_periods = np.arange(1, min(most, len(distinct) - 1) + 1)
    waves: Floats = np.cos(np.pi * ranks[:, None] * half_periods)[places]
    return waves
