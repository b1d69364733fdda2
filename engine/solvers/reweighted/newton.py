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
    fits = _Fits(space, loss, rows, lams, starts, tolerance)
    for step in range(_MOST_STEPS_WITH_A_SCALE if loss.learns_scale else _MOST_STEPS):
        task.check()
        fits.step(step)
        if not len(fits.going):
            break
    return fits.result


@dataclass(frozen=True, eq=False)
class _Move:
    """Newton's full move for each fit that is still going."""

    here: Floats
    there: Floats
    lams: Floats
    scales: Floats
    curvatures: Floats
    change: Floats
    """Of h."""
    reach: Floats
    """The largest change in any row."""
    size: Floats
    """The root mean square change, by the working weights."""


class _Fits:
    def __init__(
        self,
        space: Space,
        loss: Loss,
        rows: BasisRows,
        lams: Floats,
        starts: Floats,
        tolerance: float,
    ) -> None:
        self._space, self._loss, self._rows, self._lams = space, loss, rows, lams
        self._tolerance, self._rounding = tolerance, least_scale(rows.y) / 100
        count, self._h = len(lams), space.predict(starts)
        self.going = np.arange(count)
        self._search = ScaleSearch(loss.scale(self._h, rows.y, rows.counts)[:, 0])
        self._last_scales, self._last_sizes = self._search.scales.copy(), np.full(count, np.inf)
        self._cautions = np.full(count, _FIRST_CAUTION)
        reached, separated = np.zeros((2, count), dtype=bool)
        moves = np.zeros(starts.shape)
        self.result = Settled(starts.copy(), self._search.scales, reached, separated, moves)

    def step(self, number: int) -> None:
        fits, result, move = self.going, self.result, self._proposed()
        small = self._tolerance * move.scales + self._rounding
        stalled = self._is_rounding(move)
        still = stalled | (move.reach <= small)
        shares = self._shares(move, still)
        self._take(move, shares)
        separated = result.separated[fits] = self._separated(move)

        found = self._loss.scale(self._h, self._rows.y, self._rows.counts)[:, 0]
        gaps, shrinkage = np.abs(found - move.scales), self._last_scales[fits] - move.scales
        agrees = np.maximum(gaps, shrinkage) <= np.where(stalled, small + move.reach, small)
        reached = result.reached[fits] = still & agrees & ~separated
        self._last_scales[fits], self._last_sizes[fits] = move.scales, move.size
        going = ~reached & ~separated & np.isfinite(move.reach)
        if self._loss.learns_scale:
            fitted = still | ((move.size <= 0.1 * gaps) & (shares == 1))
            self._search.update(fits[going], found[going], fitted[going], number)
        if not going.all():
            self.going, self._h = fits[going], self._h[going]

    def _proposed(self) -> _Move:
        fits, rows = self.going, self._rows
        here, scales, lams = self.result.places[fits], self._search.scales[fits], self._lams[fits]
        # When the scale shrinks, the rows within it mostly stay so: they move with it.
        wider, cautions = np.maximum(scales, self._last_scales[fits]), self._cautions[fits]
        slopes, curvatures = self._loss.derivatives(
            self._h, rows.y, wider[:, None], cautions[:, None]
        )
        if (wider > scales).any():
            slopes *= np.where(curvatures == 1, 1.0, (scales / wider)[:, None])
        curvatures = rows.weighted(curvatures)
        there = self._space.proposals(here, rows.weighted(slopes), curvatures, lams)
        change = self._space.predict(there - here)
        reach = np.maximum(change.max(axis=1), -change.min(axis=1))
        size = np.sqrt(np.einsum("ij,ij,ij->i", curvatures, change, change) / rows.weight)
        return _Move(here, there, lams, scales, curvatures, change, reach, size)

    def _is_rounding(self, move: _Move) -> Mask:
        """Whether the moves are tiny, and have stopped shrinking."""
        stalled = move.size <= 1e-7 * move.scales + self._rounding
        stalled &= move.size > 0.8 * self._last_sizes[self.going]
        if stalled.any():
            distances = np.abs(self._h[stalled] - self._rows.y) + move.scales[stalled, None]
            tiny = np.abs(move.change[stalled]) <= 1e-4 * distances + self._rounding
            stalled[stalled] = tiny.all(axis=1)
        return stalled

    def _shares(self, move: _Move, still: Mask) -> Floats:
        """How much of each move to take: halved until J does not rise."""
        rows, loss, shares = self._rows, self._loss, np.ones(len(still))
        # A move is safe if J would fall even with the greatest curvature in every row.
        steepest = loss.greatest_curvature * rows.total(np.square(move.change)) / rows.weight
        safe = still | (move.reach <= loss.safe_move) | (steepest < 1.9 * move.size**2)
        bold = np.flatnonzero(~safe & np.isfinite(move.reach))
        if not len(bold):
            return shares

        def costs(share: float) -> Floats:
            places = move.here[bold] + share * (move.there[bold] - move.here[bold])
            h = self._h[bold] + share * move.change[bold]
            misfit = rows.total(loss.value(h, rows.y, move.scales[bold, None]))
            return misfit + self._space.penalties(places, move.lams[bold])

        ceilings = costs(0.0) * (1 + 1e-13)
        for halvings in range(_MOST_HALVINGS):
            rising = ~(costs(0.5**halvings) <= ceilings)
            bold, ceilings = bold[rising], ceilings[rising]
            if not len(bold):
                break
            shares[bold] /= 2
        return shares

    def _take(self, move: _Move, shares: Floats) -> None:
        fits, result, whole = self.going, self.result, shares == 1
        moves = result.last_moves[fits] = move.there - move.here
        partly = move.here + shares[:, None] * moves
        result.places[fits] = np.where(whole[:, None], move.there, partly)
        # A sum of changes keeps the rounding of the largest, which may matter beside the scale.
        coarse = 100 * EPSILON * move.reach > self._tolerance * move.scales
        if coarse.any() or (self._last_scales[fits] > 2 * move.scales).any():
            self._h = self._space.predict(result.places[fits])
        else:
            self._h += move.change if whole.all() else shares[:, None] * move.change
        eased = self._cautions[fits] * np.where(whole, 0.03, 2 / shares)
        self._cautions[fits] = np.clip(eased, _LEAST_CAUTION, 1.0)

    def _separated(self, move: _Move) -> Mask:
        """Whether some move helps a row and harms none, and adds nothing to the penalty.

        h itself is such a move if it gets every row right. If only some rows can be told apart,
        Newton's move becomes one as the rest settle. The size of θ proves nothing either way.
        """
        suspect: Mask = (move.size < 3e-3) & (move.reach > 0.1) & bool(self._loss.classes)
        if not suspect.any():
            return suspect
        signs, lams = 2 * self._rows.y - 1, move.lams[suspect]
        before, after = (self._space.penalties(at[suspect], lams) for at in (move.here, move.there))
        completely = ((self._h[suspect] * signs).min(axis=1) > 0) & (after == 0)
        gains = move.change[suspect] * signs
        harmless = gains.min(axis=1) >= -1e-7 * gains.max(axis=1)
        # Beside a row that is far out, the last move of a converging fit also seems harmless.
        squares = move.curvatures[suspect] * gains**2
        harmless &= np.sum(squares, axis=1, where=gains < 0) <= 1e-4 * squares.sum(axis=1)
        free = np.abs(after - before) <= 1e-9 * before
        suspect[suspect] = completely | (harmless & free & (move.size[suspect] < 3e-7))
        return suspect
