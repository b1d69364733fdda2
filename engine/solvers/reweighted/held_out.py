"""Validation: each round is fitted outright, or on many rows one Newton step from the full fit."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.design.summary import Factor, Summary
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.folds import is_ordered, pooled
from ridgelab.engine.solvers.reweighted.held_rows import FEW_ROWS, BasisRows
from ridgelab.engine.solvers.reweighted.minima import CLOSE, Minima, nearest
from ridgelab.engine.solvers.reweighted.objective import Objective
from ridgelab.engine.solvers.reweighted.one_step import one_step_folds
from ridgelab.engine.task import Task, parallel_map

_SAMPLE_ROWS = 2_000
_CELLS_WORTH_THREADS = 100_000
_FAR = 3.0
"""Beyond this many times the loss's usual reach, a row adds no more to the standard error."""


@dataclass(frozen=True, eq=False)
class _Round:
    objective: Objective
    scored: Factor
    rows: BasisRows


class ReweightedErrors:
    def __init__(
        self, summary: Summary, minima: Minima, rounds: Sequence[tuple[Objective, Factor]]
    ) -> None:
        design, ordered = summary.design, is_ordered(summary)
        self._minima, self._loss = minima, design.loss
        if design.loss.classes:
            # Rows of one class teach nothing. The first rows in time may be such, and are skipped.
            mixed = [
                (objective, scored) for objective, scored in rounds if objective.factor.variance
            ]
            rounds = mixed if ordered or len(mixed) == len(rounds) else []
        self._rounds = [
            _Round(objective, scored, BasisRows(objective.store, scored.rows))
            for objective, scored in rounds
        ]
        self._one_basis = not design.learns_terms
        complements = not summary.validation and not ordered
        self._by_one_step = summary.fitted.count > FEW_ROWS and complements and self._one_basis
        self._curves: dict[float, Floats] = {}
        """By λ, a curve for each round. Those that learn their own terms are padded alike."""
        self._size = max((each.rows.size for each in self._rounds), default=0)

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        """Infinite where J has no minimum, and so there is no model to score."""
        errors, standard_error = np.full(len(lams), np.inf), np.zeros(len(lams))
        # On many rows it is the walk that brings the full fit near enough to be checked quickly.
        wanted = np.full(len(lams), True) if self._by_one_step else self._has_minimum(lams, task)
        if self._rounds and wanted.any():
            errors[wanted], standard_error[wanted] = self._errors(lams[wanted], task)
        return np.where(self._has_minimum(lams, task), errors, np.inf), standard_error

    def _has_minimum(self, lams: Floats, task: Task) -> Mask:
        minima, has = self._minima, np.full(len(lams), True)
        if self._loss.classes:
            some_free = not minima.objective.penalty.weights[1:].all()
            if some_free and not minima.solution(float(lams[-1]), task).reached:
                has[:] = False
            elif not lams[0] and not minima.solution(0.0, task).reached:
                has[0] = False
        return has

    def _errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        curves = np.zeros((len(self._rounds), len(lams), self._size))
        errors, left = np.full(curves.shape[:2], np.nan), np.full(len(lams), True)
        if self._by_one_step:
            folds = [(each.objective, each.rows.weight) for each in self._rounds]
            curves, errors, trusted = one_step_folds(self._minima, folds, lams, task)
            left = ~trusted
        if left.any():
            for number, found in enumerate(self._outright(lams[left], task)):
                curves[number, left, : found.shape[1]], errors[number, left] = found, np.nan
        self._curves = self._curves | dict(zip(lams.tolist(), curves.swapaxes(0, 1), strict=True))
        bounded = errors.copy()
        if (unscored := np.isnan(errors).any(axis=0)).any():
            errors[:, unscored], bounded[:, unscored] = self._scored(curves[:, unscored], task)
        scored = [each.scored for each in self._rounds]
        return pooled(errors, scored)[0], pooled(bounded, scored)[1]

    def _outright(self, lams: Floats, task: Task) -> list[Floats]:
        minima, near = self._minima, None
        if minima.rows.few and self._one_basis and minima.objective.takes_any_start(minima.rows):
            near = minima.path(lams, task), minima.objective.scales

        def curves(number: int) -> Floats:
            task.report("Validating", number / len(self._rounds))
            part = Minima(self._rounds[number].objective)
            if minima.rows.few:
                return part.objective.solve_together(part.rows, lams, task, near).curve
            return part.path(lams, task, CLOSE).curve

        # On many rows each pass is itself shared among the cores.
        cells = len(minima.rows.y) * max(len(lams), self._size)
        worthwhile = minima.rows.few and cells > _CELLS_WORTH_THREADS
        return parallel_map(curves, range(len(self._rounds)), worthwhile=worthwhile)

    def _scored(self, curves: Floats, task: Task) -> Floats:
        """Each round's errors; and the same with far rows drawn in, for the standard error."""
        loss, sums = self._loss, np.zeros((2, *curves.shape[:2]))
        h = np.array([self._sample_h(each) for each in curves.swapaxes(0, 1)])
        scales = _FAR * loss.scale(h, self._sample.y)
        with np.errstate(all="ignore"):
            for number, each in enumerate(self._rounds):
                rows = each.rows
                for place, h in rows.in_cache(curves[number, :, : rows.size], task):
                    errors = loss.row_errors(h, rows.y[place])
                    shares = loss.robust_weights(h, rows.y[place], scales)
                    sums[0, number] += rows.total(errors, place)
                    bounded = errors if shares is None else errors * shares
                    sums[1, number] += rows.total(bounded, place)
                sums[:, number] /= rows.weight
        return sums

    @functools.cached_property
    def _sample(self) -> "_Sample":
        count = sum(each.scored.count for each in self._rounds)
        step = (count // _SAMPLE_ROWS) | 1
        thin = [
            BasisRows(each.objective.store, [each.rows.numbers[::step]]) if step > 1 else each.rows
            for each in self._rounds
        ]
        weights = [rows.weights for rows in thin if rows.weights is not None]
        blocks = [block.T for rows in thin for _, block in rows.blocks(Task())]
        return _Sample(
            np.vstack([np.pad(each, [(0, 0), (0, self._size - each.shape[1])]) for each in blocks]),
            np.repeat(np.arange(len(thin)), [len(rows.y) for rows in thin]),
            np.concatenate([rows.y for rows in thin]),
            np.concatenate(weights) if weights else None,
            count,
        )

    def _sample_h(self, curves: Floats) -> Floats:
        h: Floats = np.einsum("ij,ij->i", self._sample.basis, curves[self._sample.rounds])
        return h

    def _predictions(self, lam: float, task: Task) -> tuple[Indices, Floats]:
        """The scored rows' places in the table, and h from the round that held each out."""
        if lam not in self._curves:
            self._errors(np.array([lam]), task)
        pairs = zip(self._rounds, self._curves[lam], strict=True)
        h = np.concatenate([each.rows.at(curve[: each.rows.size], task) for each, curve in pairs])
        return np.concatenate([each.rows.numbers for each in self._rounds]), h

    def score(self, lam: float, error: float, task: Task | None) -> Score:
        sample, known = self._sample, self._curves
        if task is None:
            h = self._sample_h(known[nearest(known, lam)])
            return self._loss.score(h, sample.y, sample.weights).restated(sample.count, error)
        numbers, h = self._predictions(lam, task)
        weights = self._minima.objective.design.weights
        y = np.concatenate([each.rows.y for each in self._rounds])
        return self._loss.score(h, y, None if weights is None else weights[numbers])


@dataclass(frozen=True, eq=False)
class _Sample:
    """Some of the scored rows, for figures that are wanted at once."""

    basis: Floats
    rounds: Indices
    y: Floats
    weights: Floats | None
    count: int
    """Of all the scored rows."""
