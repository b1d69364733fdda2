"""Adds, swaps and drops candidates while that lowers a least-squares model's held-out error."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.search.candidates import Candidate
from ridgelab.engine.search.pool import Pool, Sample, orthonormal
from ridgelab.engine.task import Task

MOST_FEATURES = 110
_DEPENDENT = 1e-6
_EXACT = 1e-18
_LEAST_SLACK = 0.3
_FEWEST_TRIALS, _MOST_TRIALS = 4, 16
_SWEEPS = 2


@dataclass(frozen=True, eq=False)
class Model:
    pool: Pool
    chosen: tuple[Candidate, ...]
    basis: Floats
    """Orthonormal columns that span the chosen terms, without the constant."""
    shadows: Floats
    """The pool in that basis. It gives every candidate's gain without reading the rows."""

    @classmethod
    def of(cls, pool: Pool, candidates: Iterable[Candidate] = ()) -> "Model":
        chosen = tuple(candidate for candidate in candidates if candidate in pool.spans)
        basis = orthonormal(pool.matrix[:, pool.positions(chosen)], _DEPENDENT)
        return cls(pool, chosen, basis, basis.T @ pool.matrix)

    def adding(self, candidate: Candidate) -> "Model":
        new = self._directions(candidate)
        shadows = np.vstack([self.shadows, new.T @ self.pool.matrix])
        return Model(self.pool, (*self.chosen, candidate), np.hstack([self.basis, new]), shadows)

    def without(self, candidate: Candidate) -> "Model":
        chosen = tuple(other for other in self.chosen if other != candidate)
        turn = orthonormal(self.shadows[:, self.pool.positions(chosen)], _DEPENDENT)
        return Model(self.pool, chosen, self.basis @ turn, turn.T @ self.shadows)

    @cached_property
    def residuals(self) -> Floats:
        target = self.pool.sample.target
        return target - self.basis @ (target @ self.basis)

    @cached_property
    def error(self) -> float:
        """The held-out squared error, as a share of the target's variation."""
        return self._error_with(self.basis[:, :0])

    @cached_property
    def cost(self) -> float:
        """What the search lowers: rows · log(held-out error) + the features' prices."""
        prices = sum(self.pool.prices[candidate] for candidate in self.chosen)
        return self.pool.sample.effective_count * math.log(self.error) + prices

    def best_addition(self, allowed: Mask | None = None) -> Candidate | None:
        """The candidate that lowers the cost most, among the few that promise most."""
        pool, best, best_saving = self.pool, None, 0.0
        promise = self.promise() if allowed is None else np.where(allowed, self.promise(), 0.0)
        for tried, index in enumerate(np.argsort(-promise, kind="stable")[:_MOST_TRIALS]):
            if promise[index] <= 0 or (best and tried >= _FEWEST_TRIALS):
                break
            candidate = pool.candidates[index]
            ratio = self.error / self._error_with(self._directions(candidate))
            saving = pool.sample.effective_count * math.log(ratio) - pool.prices[candidate]
            if saving > best_saving:
                best, best_saving = candidate, saving
        return best

    def promise(self) -> Floats:
        """Each candidate's saving, judged by the training error."""
        pool, sample = self.pool, self.pool.sample
        along = pool.with_target - (sample.target @ self.basis) @ self.shadows
        gains = np.zeros(len(pool.candidates))
        for members, positions in pool.by_width:
            shadows, toward = self.shadows.T[positions], along[positions][..., None]
            left = np.eye(positions.shape[1]) * (1 + _DEPENDENT**2) - shadows @ shadows.mT
            gains[members] = (toward * np.linalg.solve(left, toward)).sum(axis=(1, 2))
        # Below a billionth, what remains is lost in the rounding of this shortcut.
        remaining = np.maximum(1 - gains / (self.residuals @ self.residuals + _EXACT), 1e-9)
        promise: Floats = -sample.effective_count * np.log(remaining) - pool.hurdles
        promise[pool.widths + self.basis.shape[1] > sample.most_terms] = -np.inf
        for candidate in self.chosen:
            if candidate.factors == 1:  # One shape for each column keeps a model readable.
                promise[pool.shapes[candidate.columns[0]]] = -np.inf
        return promise

    def _directions(self, candidate: Candidate) -> Floats:
        span = self.pool.spans[candidate]
        new = self.pool.matrix[:, span] - self.basis @ self.shadows[:, span]
        new -= self.basis @ (self.basis.T @ new)
        return orthonormal(new, _DEPENDENT)

    @cached_property
    def _slack(self) -> Floats:
        """One minus each row's leverage."""
        return 1 - _squares(self.basis) - _squares(self.pool.sample.constant)

    def _error_with(self, new: Floats) -> float:
        sample = self.pool.sample
        if sample.folds:
            return _fold_error(sample, np.hstack([sample.constant, self.basis, new])) + _EXACT
        slack = self._slack - _squares(new)
        residuals = self.residuals - new @ (self.residuals @ new)
        # Leave-one-out, but bounded: one far row's luck must not settle the choice.
        errors = residuals / np.maximum(slack, _LEAST_SLACK)
        return float(errors @ errors) + _EXACT


def _squares(matrix: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", matrix, matrix)
    return squares


def _fold_error(sample: Sample, basis: Floats) -> float:
    total = 0.0
    along, gram = sample.target @ basis, np.eye(basis.shape[1]) * (1 + 1e-12)
    for rows in reversed(sample.folds):
        part, target = basis[rows], sample.target[rows]
        other_gram, other_along = gram - part.T @ part, along - target @ part
        errors = part @ np.linalg.solve(other_gram, other_along) - target
        total += float(errors @ errors)
        if sample.ordered:  # Earlier folds never train on this one.
            gram, along = other_gram, other_along
    return total


def grown(model: Model, task: Task, allowed: Mask | None = None) -> Model:
    while len(model.chosen) < MOST_FEATURES and (candidate := model.best_addition(allowed)):
        task.check()
        model = model.adding(candidate)
    return model


def improved(model: Model, task: Task) -> Model:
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


def growth(model: Model, task: Task) -> Iterator[Model]:
    """The model built up one feature at a time, the most useful first."""
    pool = Pool(model.pool.sample, model.chosen, task)
    part, waiting = Model.of(pool), list(range(len(pool.candidates)))
    while waiting:
        task.check()
        index = waiting.pop(int(part.promise()[waiting].argmax()))
        part = part.adding(pool.candidates[index])
        yield part


def variants(model: Model, count: int) -> Iterator[Model]:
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
