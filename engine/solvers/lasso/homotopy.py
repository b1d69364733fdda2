"""The lasso's whole path. θ is linear in λ between the knots where a term enters or leaves."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.task import Task

# These two are a unit column's squared distance from those already in the model.
_DUPLICATE, _NEARLY_DEPENDENT = 1e-24, 1e-6
_BALANCE = 1e-10


@dataclass(frozen=True, eq=False)
class Knots:
    lams: Floats
    """Falling. The last is 0 if the path could be followed to its end."""
    thetas: Floats

    def covers(self, lam: float) -> bool:
        return len(self.lams) > 0 and lam >= self.lams[-1]

    def at(self, lams: Floats) -> Floats:
        """θ at λ that are covered, as a row each."""
        place = np.interp(-lams, -self.lams, np.arange(len(self.lams)))
        before = place.astype(np.intp)
        after = np.minimum(before + 1, len(self.lams) - 1)
        width = self.lams[before] - self.lams[after]
        share = np.divide(lams - self.lams[after], width, np.zeros(len(lams)), where=width > 0)
        share = np.minimum(share, 1.0)[:, None]
        thetas: Floats = share * self.thetas[before] + (1 - share) * self.thetas[after]
        return thetas


class _ActiveColumns:
    """The columns in the model, with their pseudo-inverse, kept up to date by Greville's rule."""

    def __init__(self, columns: Floats) -> None:
        count, rows = columns.shape
        self._all, self.size = columns, 0
        self._numbers = np.empty(min(count, rows), np.intp)
        self._columns = np.empty((min(count, rows), rows))
        self._inverse = np.empty(self._columns.shape)

    @property
    def numbers(self) -> Indices:
        return self._numbers[: self.size]

    @property
    def inverse(self) -> Floats:
        return self._inverse[: self.size]

    def add(self, number: int) -> float:
        """Gives the column's squared distance from the others. One too near them stays out."""
        size, column, inverse = self.size, self._all[number], self.inverse
        if size == len(self._numbers):
            return 0.0
        weights = inverse.dot(column)
        new = column - weights.dot(self._columns[:size])
        distance = float(new.dot(new))
        if distance > _NEARLY_DEPENDENT:
            new /= distance
            inverse -= weights[:, None] * new
            self._numbers[size], self._columns[size], self._inverse[size] = number, column, new
            self.size += 1
        return distance

    def drop(self, place: int) -> None:
        gone, last = self._inverse[place].copy(), self.size - 1
        for array in (self._numbers, self._columns, self._inverse):
            array[place] = array[last]
        self.size = last
        inverse = self.inverse
        inverse -= (inverse.dot(gone) / gone.dot(gone))[:, None] * gone


def lasso_knots(terms: Floats, target: Floats, weights: Floats, task: Task) -> Knots:
    """For ½‖terms·θ − target‖² + λ·Σ weights·|θ|, with unit columns and a unit target.

    It stops where the terms in the model become too nearly dependent for this quick method.
    """
    with np.errstate(all="ignore"):
        found = dict(_follow(np.ascontiguousarray(terms.T), target, weights, task))
    thetas = np.array([*found.values()]).reshape(len(found), len(weights))
    return _checked(Knots(np.array([*found]), thetas), terms, target, weights)


def _follow(
    columns: Floats, target: Floats, weights: Floats, task: Task
) -> Iterator[tuple[float, Floats]]:
    """λ and θ at each knot. A term's pull is its column times the residuals."""
    active, count = _ActiveColumns(columns), len(columns)
    for number in np.flatnonzero(weights == 0).tolist():
        if active.add(number) <= _NEARLY_DEPENDENT:
            return
    theta, signed = np.zeros((2, count))
    theta[active.numbers] = active.inverse @ target
    pulls = columns @ (target - theta @ columns)
    # An infinite bound keeps a term from entering: it is in, or repeats those that are.
    bounds = np.where(weights > 0, weights, np.inf)
    lam = largest = float((np.abs(pulls) / bounds).max())
    yield lam, theta.copy()
    left = -1
    for _ in range(8 * count + 8):
        task.check()
        numbers, inverse = active.numbers, active.inverse
        # How the fitted values, θ and the pulls change as λ falls by 1.
        signs = signed[numbers]
        fitted = signs.dot(inverse)
        moves, slopes = inverse.dot(fitted), columns.dot(fitted)
        # A pull meets its bound on the side where it would end at λ 0.
        ends = pulls - lam * slopes
        sides = np.sign(ends)
        entries = np.fmax(ends / (sides * bounds - slopes), 0.0)
        if active.size == len(target):  # The terms that are in fit every row already.
            entries[:] = 0.0
        if left >= 0 and sides[left] * signed[left] > 0:
            entries[left] = 0.0
        entering, inside = int(entries.argmax()), theta[numbers]
        exits = np.where(moves * signs < 0, inside / moves, -np.inf)
        exit_at = lam + float(exits.max(initial=-np.inf))
        following = min(max(float(entries[entering]), exit_at), lam)
        if following < 1e-13 * largest:
            following = 0.0
        theta[numbers] = inside + (lam - following) * moves
        lam, left, distance = following, -1, 1.0
        pulls = ends + lam * slopes
        if lam and exit_at >= entries[entering]:
            place = int(exits.argmax())
            left = int(numbers[place])
            theta[left] = 0.0
            active.drop(place)
            bounds = weights.copy()
            bounds[active.numbers] = np.inf
        elif lam:
            distance = active.add(entering)
            signed[entering], bounds[entering] = sides[entering] * weights[entering], np.inf
        if distance > _DUPLICATE:
            yield lam, theta.copy()
        if not lam or _DUPLICATE < distance <= _NEARLY_DEPENDENT:
            return


def _checked(knots: Knots, terms: Floats, target: Floats, weights: Floats) -> Knots:
    """Up to the first knot at which rounding has spoilt the conditions for a minimum."""
    pulls = (target - knots.thetas @ terms.T) @ terms
    bounds = knots.lams[:, None] * weights
    faults = np.where(
        knots.thetas == 0, np.abs(pulls) - bounds, np.abs(pulls - bounds * np.sign(knots.thetas))
    )
    spoilt = np.flatnonzero(~(faults.max(axis=1, initial=0) < _BALANCE))
    end = spoilt[0] if len(spoilt) else len(knots.lams)
    return Knots(knots.lams[:end], knots.thetas[:end])
