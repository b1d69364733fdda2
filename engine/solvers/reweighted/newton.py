"""Newton's method with a line search, for several λ at once."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ridgelab.engine.arrays import EPSILON, Floats, Mask
from ridgelab.engine.model.huber import least_scale
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.solvers.reweighted.held_rows import BasisRows
from ridgelab.engine.solvers.reweighted.scale_search import ScaleSearch
from ridgelab.engine.task import Task

_MOST_STEPS, _MOST_STEPS_WITH_A_SCALE = 100, 400
_MOST_HALVINGS = 60
_FIRST_CAUTION, _LEAST_CAUTION = 0.01, 1e-10


class Space(Protocol):
    """Coordinates for the fits. Each array has a row for each fit."""

    def predict(self, places: Floats) -> Floats:
        """h. Linear in the coordinates."""

    def penalties(self, places: Floats, lams: Floats) -> Floats:
        """The penalty's part of m·J."""

    def proposals(self, places: Floats, slopes: Floats, curvatures: Floats, lams: Floats) -> Floats:
        """The minimum of the quadratic that has these weighted derivatives. NaN for a failure."""


@dataclass(frozen=True, eq=False)
class Settled:
    places: Floats
    scales: Floats
    reached: Mask
    separated: Mask
    """There is no minimum: J falls for ever along the last move."""
    last_moves: Floats


def settle(
    space: Space,
    loss: Loss,
    rows: BasisRows,
    lams: Floats,
    starts: Floats,
    tolerance: float,
    task: Task,
) -> Settled:
    """Steps until no row's h moves by more than `tolerance`, as a share of the loss's scale."""
    count, y, rounding = len(lams), rows.y, least_scale(rows.y) / 100
    places, moves = starts.copy(), np.zeros(starts.shape)
    reached, separated = np.zeros((2, count), dtype=bool)
    cautions, last_sizes = np.full(count, _FIRST_CAUTION), np.full(count, np.inf)
    fits, h = np.arange(count), space.predict(places)
    search = ScaleSearch(loss.scale(h, y, rows.counts)[:, 0])
    last_scales = search.scales.copy()
    for step in range(_MOST_STEPS_WITH_A_SCALE if loss.learns_scale else _MOST_STEPS):
        task.check()
        here, scales, lam = places[fits], search.scales[fits], lams[fits]
        # When the scale shrinks, the rows within it mostly stay so: they move with it.
        wider = np.maximum(scales, last_scales[fits])
        slopes, curvatures = loss.derivatives(h, y, wider[:, None], cautions[fits, None])
        if (wider > scales).any():
            slopes *= np.where(curvatures == 1, 1.0, (scales / wider)[:, None])
        last_scales[fits] = scales
        curvatures = rows.weighted(curvatures)
        there = space.proposals(here, rows.weighted(slopes), curvatures, lam)
        move = moves[fits] = there - here
        change = space.predict(move)
        reach = np.maximum(change.max(axis=1), -change.min(axis=1))
        sizes = np.sqrt(np.einsum("ij,ij,ij->i", curvatures, change, change) / rows.weight)
        # Moves that are tiny and have stopped shrinking are rounding.
        stalled = (sizes <= 1e-7 * scales + rounding) & (sizes > 0.8 * last_sizes[fits])
        if stalled.any():
            distances = np.abs(h[stalled] - y) + scales[stalled, None]
            stalled[stalled] = (np.abs(change[stalled]) <= 1e-4 * distances + rounding).all(axis=1)
        still = (reach <= tolerance * scales + rounding) | stalled
        last_sizes[fits] = sizes

        shares = np.ones(len(fits))
        # A move is safe if J would fall even with the greatest curvature in every row.
        steepest = loss.greatest_curvature * rows.total(np.square(change)) / rows.weight
        safe = still | (reach <= loss.safe_move) | (steepest < 1.9 * sizes**2)
        if (bold := np.flatnonzero(~safe & np.isfinite(reach))).size:
            line = _Line(space, loss, rows, lam[bold], scales[bold, None])
            shares[bold] = line.search(here[bold], move[bold], h[bold], change[bold])
            change[bold] *= shares[bold, None]
        places[fits] = np.where(shares[:, None] == 1, there, here + shares[:, None] * move)
        h += change
        if (EPSILON * reach > tolerance * scales / 100).any() or (wider > 2 * scales).any():
            h = space.predict(places[fits])  # Sums of changes keep the rounding of the largest.
        eased = cautions[fits] * np.where(shares == 1, 0.03, 10.0)
        cautions[fits] = np.clip(eased, _LEAST_CAUTION, 1.0)

        if loss.classes and (suspect := np.flatnonzero((sizes < 3e-3) & (reach > 0.1))).size:
            before, after = (space.penalties(at[suspect], lam[suspect]) for at in (here, there))
            separated[fits[suspect]] = _separated(
                h[suspect], change[suspect], curvatures[suspect], rows, before, after
            )
        found = loss.scale(h, y, rows.counts)[:, 0]
        gaps = np.abs(found - scales)
        reached[fits] = (
            still
            & (np.maximum(gaps, wider - scales) <= tolerance * scales + rounding)
            & ~separated[fits]
        )
        going = ~reached[fits] & ~separated[fits] & np.isfinite(reach)
        if not going.any():
            break
        fitted = still | ((sizes <= 0.1 * gaps) & (shares == 1))
        search.update(fits[going], found[going], fitted[going], step)
        if not going.all():
            fits, h = fits[going], h[going]
    return Settled(places, search.scales, reached, separated, moves)


@dataclass(frozen=True, eq=False)
class _Line:
    space: Space
    loss: Loss
    rows: BasisRows
    lams: Floats
    scales: Floats

    def search(self, places: Floats, moves: Floats, h: Floats, changes: Floats) -> Floats:
        """The share of each move to take: halved until J does not rise."""
        shares, fits = np.ones(len(places)), np.arange(len(places))
        ceilings = self._costs(fits, places, h) * (1 + 1e-13)
        for _ in range(_MOST_HALVINGS):
            costs = self._costs(fits, places + moves, h + changes)
            rising = ~(costs <= ceilings[fits])
            if not rising.any():
                break
            fits, places, h = fits[rising], places[rising], h[rising]
            moves, changes = moves[rising] / 2, changes[rising] / 2
            shares[fits] /= 2
        return shares

    def _costs(self, fits: np.ndarray, places: Floats, h: Floats) -> Floats:
        misfit = self.rows.total(self.loss.value(h, self.rows.y, self.scales[fits]))
        return misfit + self.space.penalties(places, self.lams[fits])


def _separated(
    h: Floats, changes: Floats, curvatures: Floats, rows: BasisRows, before: Floats, after: Floats
) -> Mask:
    """Whether some move helps a row and harms none, and adds nothing to the penalty.

    h itself is such a move if it gets every row right. If only some rows can be told apart,
    Newton's move becomes one as the rest settle. The size of θ proves nothing either way.
    """
    signs = 2 * rows.y - 1
    completely = ((h * signs).min(axis=1) > 0) & (after == 0)
    gains = changes * signs
    harmless = gains.min(axis=1) >= -1e-7 * gains.max(axis=1)
    # The last move of a fit that converges can also seem harmless, beside a row that is far out.
    squares = curvatures * changes**2 / rows.weight
    harmless &= (squares * (gains < 0)).sum(axis=1) <= 1e-4 * squares.sum(axis=1)
    partly = harmless & (squares.sum(axis=1) < 1e-13) & (np.abs(after - before) <= 1e-9 * before)
    separated: Mask = completely | partly
    return separated
