"""Adds, swaps and drops candidates while that lowers a least-squares model's held-out error.

The solvers factorise one model's rows to fit it at any λ. Here one orthonormal basis is updated a
candidate at a time, with no penalty, so that thousands can be tried. It only proposes: every score
that is shown or ranked comes from a solver.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.search.candidates import Candidate
from ridgelab.engine.search.pool import Pool, Subsample, orthonormal
from ridgelab.engine.task import Task

MOST_FEATURES = 24
_DEPENDENT = 1e-6
_EXACT = 1e-18
_MOST_LEVERAGE = 0.7
_FEWEST_TRIALS, _MOST_TRIALS = 4, 16
_SWEEPS = 2
_CLEAR = 4.0
_LARGEST_PART = 3.5
"""How far a feature's part of the prediction may vary, in standard deviations of the target."""


@dataclass(frozen=True, eq=False)
class Selection:
    pool: Pool
    chosen: tuple[Candidate, ...]
    basis: Floats
    """Orthonormal columns that span the chosen terms, without the constant."""
    coordinates: Floats
    """The pool in that basis. It gives every candidate's gain without reading the rows."""

    @classmethod
    def of(cls, pool: Pool, candidates: Iterable[Candidate] = ()) -> "Selection":
        chosen = tuple(candidate for candidate in candidates if candidate in pool.spans)
        basis = orthonormal(pool.matrix[:, pool.positions(chosen)], _DEPENDENT)
        return cls(pool, chosen, basis, basis.T @ pool.matrix)

    def adding(self, candidate: Candidate) -> "Selection":
        new = self._directions(candidate)
        coordinates = np.vstack([self.coordinates, new.T @ self.pool.matrix])
        return Selection(
            self.pool, (*self.chosen, candidate), np.hstack([self.basis, new]), coordinates
        )

    def without(self, candidate: Candidate) -> "Selection":
        chosen = tuple(other for other in self.chosen if other != candidate)
        rotation = orthonormal(self.coordinates[:, self.pool.positions(chosen)], _DEPENDENT)
        return Selection(self.pool, chosen, self.basis @ rotation, rotation.T @ self.coordinates)

    @cached_property
    def residuals(self) -> Floats:
        target = self.pool.sample.target
        return target - self.basis @ (target @ self.basis)

    @cached_property
    def error(self) -> float:
        """The held-out squared error, as a share of the target's variation."""
        return float(self._row_errors.sum()) + _EXACT

    @cached_property
    def _row_errors(self) -> Floats:
        return self._errors_with(self.basis[:, :0])

    @cached_property
    def cost(self) -> float:
        """What the search lowers: rows · log(held-out error) + the features' prices."""
        prices = sum(self.pool.prices[candidate] for candidate in self.chosen)
        return self.pool.sample.effective_count * math.log(self.error) + prices

    def best_addition(self) -> Candidate | None:
        """The candidate that lowers the cost most, among the few that promise most."""
        pool, best, best_saving = self.pool, None, 0.0
        promise = self.promise()
        for tried, index in enumerate(np.argsort(-promise, kind="stable")[:_MOST_TRIALS]):
            if promise[index] <= 0 or (best and tried >= _FEWEST_TRIALS):
                break
            candidate = pool.candidates[index]
            new = self._directions(candidate)
            errors = self._errors_with(new)
            if candidate.is_rule and not _is_broad(self._row_errors - errors):
                continue
            ratio = self.error / (float(errors.sum()) + _EXACT)
            saving = pool.sample.effective_count * math.log(ratio) - pool.prices[candidate]
            if saving > best_saving and not self._cancels_with(candidate, new):
                best, best_saving = candidate, saving
        return best

    def promise(self) -> Floats:
        """Each candidate's saving, judged by the training error."""
        pool, sample = self.pool, self.pool.sample
        along = pool.with_target - (sample.target @ self.basis) @ self.coordinates
        gains = np.zeros(len(pool.candidates))
        for members, positions in pool.by_width:
            coordinates, toward = self.coordinates.T[positions], along[positions][..., None]
            left = np.eye(positions.shape[1]) * (1 + _DEPENDENT**2) - coordinates @ coordinates.mT
            gains[members] = (toward * np.linalg.solve(left, toward)).sum(axis=(1, 2))
        # Below a billionth, what remains is lost in the rounding of this shortcut.
        remaining = np.maximum(1 - gains / (self.residuals @ self.residuals + _EXACT), 1e-9)
        promise: Floats = -sample.effective_count * np.log(remaining) - pool.hurdles
        promise[pool.widths + self.basis.shape[1] > sample.most_terms] = -np.inf
        for candidate in self.chosen:
            if candidate.shape_of:  # One shape for each column keeps a model readable.
                promise[pool.shapes[candidate.shape_of]] = -np.inf
        return promise

    def _cancels_with(self, candidate: Candidate, new: Floats) -> bool:
        """Whether invented terms would be huge and cancel, as a / b and a / b² can."""
        pool, chosen = self.pool, (*self.chosen, candidate)
        if len(chosen) == 1 or all(other.factors == 1 for other in chosen):
            return False
        own = new.T @ pool.matrix[:, pool.spans[candidate]]
        known = self.coordinates[:, pool.positions(chosen)]
        added = np.pad(own, [(0, 0), (known.shape[1] - own.shape[1], 0)])
        along = np.append(pool.sample.target @ self.basis, pool.sample.target @ new)
        coefficients = np.linalg.lstsq(np.vstack([known, added]), along, _DEPENDENT)[0]
        widths = [pool.spans[other].stop - pool.spans[other].start for other in chosen]
        parts = np.add.reduceat(np.square(coefficients), np.cumsum(widths) - widths)
        return bool(parts.max() > _LARGEST_PART**2)

    def _directions(self, candidate: Candidate) -> Floats:
        span = self.pool.spans[candidate]
        new = self.pool.matrix[:, span] - self.basis @ self.coordinates[:, span]
        new -= self.basis @ (self.basis.T @ new)
        return orthonormal(new, _DEPENDENT)

    @cached_property
    def _leverages(self) -> Floats:
        return _squares(self.basis) + _squares(self.pool.sample.constant)

    def _errors_with(self, new: Floats) -> Floats:
        sample = self.pool.sample
        if sample.folds:
            return _fold_errors(sample, np.hstack([sample.constant, self.basis, new]))
        leverages = np.minimum(self._leverages + _squares(new), _MOST_LEVERAGE)
        residuals = self.residuals - new @ (self.residuals @ new)
        # Leave-one-out, but bounded: one far row's luck must not settle the choice.
        errors: Floats = np.square(residuals / (1 - leverages))
        return errors


def _is_broad(gains: Floats) -> bool:
    """Whether many rows share a gain. Some box can always be drawn round a few large errors."""
    return bool(gains.sum() > _CLEAR * np.linalg.norm(gains))


def _squares(matrix: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", matrix, matrix)
    return squares


def _fold_errors(sample: Subsample, basis: Floats) -> Floats:
    errors = np.zeros(sample.count)
    along, gram = sample.target @ basis, np.eye(basis.shape[1]) * (1 + 1e-12)
    for rows in reversed(sample.folds):
        part, target = basis[rows], sample.target[rows]
        other_gram, other_along = gram - part.T @ part, along - target @ part
        errors[rows] = part @ np.linalg.solve(other_gram, other_along) - target
        if sample.ordered:  # Earlier folds never train on this one.
            gram, along = other_gram, other_along
    return np.square(errors)


def grown(model: Selection, task: Task) -> Selection:
    while len(model.chosen) < MOST_FEATURES and (candidate := model.best_addition()):
        task.check()
        model = model.adding(candidate)
    return model


def improved(model: Selection, task: Task) -> Selection:
    """Grows the model, and gives each feature's place to a better candidate or to none."""
    model = grown(model, task)
    for _ in range(_SWEEPS):
        before = model
        for candidate in before.chosen:
            task.check()
            rival = model.without(candidate)
            if (other := rival.best_addition()) == candidate:
                continue
            rival = rival.adding(other) if other else rival
            if rival.cost < model.cost:
                model = rival
        if model is before:
            break
        model = grown(model, task)
    return model


def growth(model: Selection, task: Task) -> Iterator[Selection]:
    """The model built up one feature at a time, the most useful first."""
    pool = Pool(model.pool.sample, model.chosen, task)
    part, waiting = Selection.of(pool), list(range(len(pool.candidates)))
    while waiting:
        task.check()
        index = waiting.pop(int(part.promise()[waiting].argmax()))
        part = part.adding(pool.candidates[index])
        yield part


def variants(model: Selection, count: int) -> Iterator[Selection]:
    """The model without each feature, and with the next best that are no larger in its place."""
    pool = model.pool
    for candidate in model.chosen:
        rest, own = model.without(candidate), pool.candidates.index(candidate)
        yield rest
        promise = np.where(pool.widths <= pool.widths[own], rest.promise(), 0.0)
        promise[own] = 0.0
        for index in np.argsort(-promise, kind="stable")[:count]:
            if promise[index] > 0:
                yield rest.adding(pool.candidates[index])
