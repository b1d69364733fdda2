"""A smooth of several inputs: a broad layer of Matérn bumps and, if it pays, a layer of detail."""

import math
from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.features.expression import Bumps, Expression
from ridgelab.engine.features.matern import bump_heights, bump_values
from ridgelab.engine.features.smooths.pilot import Pilot
from ridgelab.engine.features.smooths.prior import Prior
from ridgelab.engine.features.smooths.stretching import InputAxis, StretchedAxes, Stretcher
from ridgelab.engine.limits import MAX_CENTRES, MAX_SMOOTH_TERMS
from ridgelab.engine.task import Task

_BROAD_BATCH, _BROAD_BATCHES = 350, 7
_LOCAL_BATCH, _LOCAL_BATCHES = 280, 12
_ROWS_WORTH_DETAIL = 1_200
_PRICE_OF_AN_AXIS, _PRICE_OF_DETAIL = 0.7, 12.0
_FEWEST_COMPONENTS, _MOST_BROAD_COMPONENTS = 40, 700
_PROBE = 400
_FAINTEST = 0.15
"""A component's expected sum of squares over the noise's variance, below which it is dropped."""


def surface(
    arguments: Sequence[Expression], pilot: Pilot, target: Floats | None, price: float, task: Task
) -> Prior:
    """The axes are stretched to suit `target` if the evidence for that is above `price`."""
    values = np.column_stack([pilot.values(argument) for argument in arguments])
    weights, count = pilot.weights, pilot.population
    axes = [InputAxis.of(argument, own) for argument, own in zip(arguments, values.T, strict=True)]
    stretcher, stretch = Stretcher(axes, values, weights), None
    if target is not None:
        rows = np.arange(min(len(target), _BROAD_BATCH * _BROAD_BATCHES))
        stretch = stretcher.likeliest(
            target, np.array_split(rows, max(len(rows) // _BROAD_BATCH, 1)), task
        )
    price += _PRICE_OF_AN_AXIS * (len(axes) + 3)
    most = min(_MOST_BROAD_COMPONENTS, math.ceil(0.7 * len(values)))
    if target is None or stretch is None or stretch.evidence < price:
        return _layer(stretcher.usual(), count, min(most, 2 * _FEWEST_COMPONENTS))
    broad = _layer(stretch, count, most)
    if len(target) < _ROWS_WORTH_DETAIL:
        return broad
    task.check()
    residuals = _residuals(broad, stretch.points, target, weights)
    # Fine detail shows only between close neighbours, which a scattered batch does not hold.
    fine = stretcher.likeliest(residuals, _neighbourhoods(stretch.points), task, fine=True)
    room = min(MAX_SMOOTH_TERMS, len(values) // 2) - len(broad.sizes)
    if fine.evidence < price + _PRICE_OF_DETAIL or room < _FEWEST_COMPONENTS:
        return broad
    detail = _layer(fine, count, room)
    return Prior((*broad.families, *detail.families), np.append(broad.sizes, detail.sizes))


def _layer(stretch: StretchedAxes, count: int, most: int) -> Prior:
    """The bumps' leading eigenvectors, with sizes in units of the noise."""
    probe = stretch.points[:_PROBE]
    strengths = np.linalg.eigvalsh(bump_heights(probe, probe)) * count / len(probe) / stretch.noise
    visible = int(np.count_nonzero(strengths > _FAINTEST))
    if visible < 0.8 * len(probe):  # Otherwise the probe is too small to show where they end.
        most = min(most, max(visible, _FEWEST_COMPONENTS))
    centres, shares = _scattered(stretch.points, min(round(2.5 * most), MAX_CENTRES))
    heights, roots = bump_heights(centres, centres), np.sqrt(shares)
    heights -= shares @ heights
    heights -= (heights @ shares)[:, None]
    eigenvalues, vectors = np.linalg.eigh(heights * roots * roots[:, None])
    visible = int(np.count_nonzero(eigenvalues * count / stretch.noise > _FAINTEST))
    most = min(most, max(visible, _FEWEST_COMPONENTS), int(np.count_nonzero(eigenvalues > 1e-12)))
    eigenvalues, vectors = eigenvalues[::-1][:most], vectors[:, ::-1][:, :most]
    vectors = vectors * np.where(np.arange(len(centres)) ** 2 @ vectors < 0, -1.0, 1.0)
    bumps = Bumps(stretch.arguments, centres, vectors * roots[:, None] / eigenvalues)
    return Prior((bumps,), np.sqrt(eigenvalues / stretch.noise))


def _scattered(points: Floats, most: int) -> tuple[Floats, Floats]:
    """Centres, each drawn in proportion to its squared distance from the earlier ones, and the
    share of the points that lie nearest to each."""
    pool = points[: 5 * most]
    across = np.ascontiguousarray(pool.T)
    chosen: list[int] = []
    nearest, owners, drawn = np.full(len(pool), np.inf), np.zeros(len(pool), np.intp), 0
    for share in np.random.default_rng(0).random(most):
        squares = np.square(across - across[:, drawn, None]).sum(axis=0)
        owners[squares < nearest * (1 - 1e-6)] = len(chosen)
        chosen.append(drawn)
        running = np.cumsum(np.minimum(nearest, squares, out=nearest))
        if running[-1] < 1e-12:
            break
        drawn = int(running.searchsorted(share * running[-1]))
    return pool[chosen], np.bincount(owners) / len(pool)


def _residuals(broad: Prior, points: Floats, target: Floats, weights: Floats) -> Floats:
    (bumps,) = broad.families
    assert isinstance(bumps, Bumps)
    columns = bump_values(points, bumps.centres, bumps.weights * broad.sizes)
    columns -= weights @ columns / len(weights)
    roots = np.sqrt(weights)
    weighted = columns * roots[:, None]
    gram = weighted.T @ weighted + np.eye(len(broad.sizes))
    residuals: Floats = target - columns @ np.linalg.solve(gram, (target * roots) @ weighted)
    return residuals


def _neighbourhoods(points: Floats) -> list[Indices]:
    """Some of the cells that come of halving the rows again and again across their widest axis."""
    cells = [np.arange(len(points))]
    while len(cells[0]) > _LOCAL_BATCH:
        across = (points[cell, points[cell].std(axis=0).argmax()] for cell in cells)
        ordered = [
            cell[own.argsort(kind="stable")] for cell, own in zip(cells, across, strict=True)
        ]
        cells = [half for cell in ordered for half in np.array_split(cell, 2)]
    drawn = np.random.default_rng(0).permutation(len(cells))[:_LOCAL_BATCHES]
    return [cells[place] for place in drawn]
