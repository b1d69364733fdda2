"""Validation errors from the per-fold summaries, at no cost per row."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ridgelab.engine.analysis import Setup
from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.scaling import Extents
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.design.summary import Factor, merge
from ridgelab.engine.solvers.ridge import nearby_trials
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.trials import Trial
from ridgelab.engine.task import Task, parallel_map

_COLUMNS_WORTH_THREADS = 64
_FOLDS_A_BATCH = 50


def _pasts(folds: Sequence[Factor]) -> Iterator[tuple[int, Factor]]:
    """Each fold's number but the first, with the factor of the folds before it."""
    past = folds[0]
    for number in range(1, len(folds)):
        yield number, past
        past = merge([past, folds[number]])


def _complements(
    folds: Sequence[Factor], wanted: Sequence[int], outside: list[Factor]
) -> Iterator[tuple[int, Factor]]:
    """Each wanted number, with `outside` merged with the other wanted folds.

    By halves, so that k folds cost k·log k merged folds instead of k².
    """
    if len(wanted) == 1:
        yield wanted[0], merge(outside)
        return
    halves = wanted[: len(wanted) // 2], wanted[len(wanted) // 2 :]
    for half, other in (halves, halves[::-1]):
        yield from _complements(folds, half, [merge([*outside, *(folds[n] for n in other)])])


def _extents(setup: Setup, folds: Iterable[int]) -> Extents | None:
    by_fold = setup.fold_extents
    return functools.reduce(operator.or_, (by_fold[f] for f in folds)) if by_fold else None


def refitted(setup: Setup, factor: Factor, folds: Iterable[int]) -> Problem:
    """The model on `factor`, the rows of `folds`, with its scaling learned from them alone."""
    problem = setup.problem
    extents = _extents(setup, folds)
    return Problem(problem.design, factor, problem.scaling, problem.penalties[1:], extents)


class FoldErrors:
    """Folds of any kind, or one validation set."""

    def __init__(self, setup: Setup, task: Task) -> None:
        self._setup, self._task = setup, task
        self._wide = setup.design.basis.size > _COLUMNS_WORTH_THREADS
        summary, folds = setup.summary, setup.summary.folds
        self._trials: list[Trial] = []
        self._scored: list[Factor] = []
        self.variation = summary.fitted.variation
        if summary.validation:
            self._trials = [Trial.of(setup.problem.spectrum, summary.validation)]
            self._scored, self.variation = [summary.validation], summary.validation.variation
        elif setup.design.specification.split.scheme is Scheme.ORDERED:
            self._add_refits(_pasts(folds), range)
            self.variation = merge(folds[1:]).variation
        elif left := self._add_nearby():
            done = [fold for number, fold in enumerate(folds) if number not in left]
            self._add_refits(_complements(folds, left, done), self._others)
        self._weights = np.array([factor.weight for factor in self._scored])
        self.weight = float(self._weights.sum())

    def _others(self, number: int) -> Iterable[int]:
        return (other for other in range(len(self._setup.summary.folds)) if other != number)

    def _add_nearby(self) -> list[int]:
        """Add the trials that follow from the full fit, and give the numbers of those left."""
        setup, folds = self._setup, self._setup.summary.folds
        numbers = list(range(len(folds)))
        if not nearby_trials.applies(setup.problem):
            return numbers
        terms = nearby_trials.term_coordinates(setup.problem)

        def attempt(batch: list[int]) -> tuple[list[int], Trial | None]:
            self._task.report("Validating", batch[0] / len(folds))
            each = list(filter(None, (_extents(setup, self._others(number)) for number in batch)))
            try:
                with np.errstate(all="ignore"):
                    trial, trusted = nearby_trials.nearby_trials(
                        setup, terms, batch, Extents.stack(each)
                    )
            except np.linalg.LinAlgError:
                return [], None
            kept = Trial(trial.sigma[trusted], trial.moves[trusted], trial.target[trusted])
            return list(itertools.compress(batch, trusted)), kept

        size = 1 if self._wide else _FOLDS_A_BATCH
        batches = [numbers[start : start + size] for start in numbers[::size]]
        for done, trial in parallel_map(attempt, batches, worthwhile=self._wide):
            if trial and done:
                self._trials.append(trial)
                self._scored += [folds[number] for number in done]
                numbers = [number for number in numbers if number not in done]
        return numbers

    def _add_refits(
        self, trainings: Iterable[tuple[int, Factor]], trained_on: Callable[[int], Iterable[int]]
    ) -> None:
        folds = self._setup.summary.folds

        def refit(training: tuple[int, Factor]) -> tuple[Trial, Factor]:
            number, factor = training
            self._task.report("Validating", number / len(folds))
            spectrum = refitted(self._setup, factor, trained_on(number)).spectrum
            return Trial.of(spectrum, folds[number]), folds[number]

        for trial, scored in parallel_map(refit, trainings, worthwhile=self._wide):
            self._trials.append(trial)
            self._scored.append(scored)

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        """The mean squared error over all scored rows at each λ, and its standard error."""
        squared = np.vstack([trial.squared_errors(lams) for trial in self._trials])
        weights, count = self._weights, len(self._scored)
        with np.errstate(all="ignore"):
            mean = squared.sum(axis=0) / self.weight
            if count == 1:  # One set has no spread between folds; this is for normal errors.
                return mean, mean * np.sqrt(2 / self._scored[0].count)
            deviations = squared / weights[:, None] / mean - 1
            return mean, mean * np.sqrt(weights @ deviations**2 / self.weight / (count - 1))
