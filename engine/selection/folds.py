"""Validation errors from the per-fold summaries, at no cost per row."""

import functools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.analysis import Setup
from engine.arrays import Floats
from engine.fitting.problem import Problem
from engine.fitting.spectrum import Spectrum, surviving_shares
from engine.fitting.split import Scheme
from engine.fitting.summary import Factor, merge
from engine.task import Task, parallel_map

_COLUMNS_WORTH_THREADS = 40


@dataclass(frozen=True, eq=False)
class Trial:
    """A fit on some rows, ready to be scored on others at any λ."""

    sigma: Floats
    moves: Floats
    """What each direction, at full strength, adds to the scored rows' short residual vector."""
    target: Floats
    scored: Factor

    @classmethod
    def of(cls, spectrum: Spectrum, scored: Factor) -> "Trial":
        matrix = scored.matrix
        moves = (matrix[:, :-1] @ spectrum.to_curve * spectrum.goal).T
        return cls(spectrum.sigma, moves, matrix[:, -1] + scored.shift * matrix[:, 0], scored)

    def squared_errors(self, lams: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            residuals = surviving_shares(self.sigma, lams) @ self.moves - self.target
            errors: Floats = np.einsum("ij,ij->i", residuals, residuals)
        return errors


def training_factors(folds: Sequence[Factor], scheme: Scheme) -> Iterator[tuple[int, Factor]]:
    """Each scored fold's number, with the factor of the rows that train for it."""
    if scheme is not Scheme.ORDERED:
        yield from _complements(folds, 0, [])
        return
    past = folds[0]
    for number in range(1, len(folds)):
        yield number, past
        past = merge([past, folds[number]])


def _complements(
    folds: Sequence[Factor], first: int, outside: list[Factor]
) -> Iterator[tuple[int, Factor]]:
    """By halves, so that k folds cost k·log k merged folds instead of k²."""
    if len(folds) == 1:
        yield first, outside[0]
        return
    half = len(folds) // 2
    yield from _complements(folds[:half], first, [merge([*outside, *folds[half:]])])
    yield from _complements(folds[half:], first + half, [merge([*outside, *folds[:half]])])


def refitted(setup: Setup, factor: Factor, folds: Sequence[int]) -> Problem:
    """The model on `factor`, the rows of `folds`, with its scaling learned from them alone."""
    problem, by_fold = setup.problem, setup.fold_extents
    extents = functools.reduce(operator.or_, (by_fold[f] for f in folds)) if by_fold else None
    return Problem(problem.design, factor, problem.scaling, problem.penalties[1:], extents)


class FoldErrors:
    """Folds of any kind, or one validation set."""

    def __init__(self, setup: Setup, task: Task) -> None:
        summary, scheme = setup.summary, setup.design.specification.split.scheme
        folds = summary.folds
        if summary.validation:
            self.trials = [Trial.of(setup.problem.spectrum, summary.validation)]
            self.variation = summary.validation.variation
            return

        def trial(training: tuple[int, Factor]) -> Trial:
            number, factor = training
            task.report("Validating", number / len(folds))
            last = number if scheme is Scheme.ORDERED else len(folds)
            others = [fold for fold in range(last) if fold != number]
            return Trial.of(refitted(setup, factor, others).spectrum, folds[number])

        wide = setup.design.basis.size > _COLUMNS_WORTH_THREADS
        self.trials = parallel_map(trial, training_factors(folds, scheme), worthwhile=wide)
        self.variation = (
            merge(folds[1:]) if scheme is Scheme.ORDERED else summary.fitted
        ).variation

    @property
    def weight(self) -> float:
        return sum(trial.scored.weight for trial in self.trials)

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        """The mean squared error over all scored rows at each λ, and its standard error."""
        squared = np.array([trial.squared_errors(lams) for trial in self.trials])
        return pooled(squared, [trial.scored for trial in self.trials])


def pooled(squared: Floats, scored: Sequence[Factor]) -> tuple[Floats, Floats]:
    """From a row of squared errors for each fold."""
    weights = np.array([factor.weight for factor in scored])
    with np.errstate(all="ignore"):
        mean = squared.sum(axis=0) / weights.sum()
        if len(scored) == 1:  # One set has no spread between folds; this is for normal errors.
            return mean, mean * np.sqrt(2 / scored[0].count)
        deviations = np.nan_to_num(squared / weights[:, None] / mean - 1)
        return mean, mean * np.sqrt(weights @ deviations**2 / weights.sum() / (len(scored) - 1))
