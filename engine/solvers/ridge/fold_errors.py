"""Validation errors from the per-fold summaries, at no cost per row."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.summary import Factor, Summary
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.folds import (
    SquaredScores,
    check_affordable,
    is_ordered,
    pooled,
    rounds,
)
from ridgelab.engine.solvers.ridge import gram_trials, nearby_trials
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.trials import Trial
from ridgelab.engine.task import Task, parallel_map

_COLUMNS_WORTH_THREADS = 64
_FOLDS_A_BATCH = 50


@dataclass
class _Trials:
    trials: list[Trial] = field(default_factory=list)
    scored: list[Factor] = field(default_factory=list)
    least_exact: float = 0.0
    """Below this λ the errors are only near."""

    def errors(self, lams: Floats) -> tuple[Floats, Floats]:
        squared = np.vstack([trial.squared_errors(lams) for trial in self.trials])
        with np.errstate(all="ignore"):
            return pooled(squared / [[factor.weight] for factor in self.scored], self.scored)


class FoldErrors(SquaredScores):
    """Folds of any kind, or one validation set.

    The far, overfit end of a wide model's curve may be only near. A λ that is chosen or scored
    there gets exact trials, which cost several times as much.
    """

    def __init__(self, summary: Summary, problem: Problem, task: Task) -> None:
        super().__init__(summary)
        check_affordable(summary)
        self._summary, self._problem = summary, problem
        self._wide = summary.design.basis.size > _COLUMNS_WORTH_THREADS
        self._trials = self._all_trials(gram_trials.applies(problem), task)
        self._first_least_exact = self._trials.least_exact

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        trials = self._trials
        mean, standard_error = trials.errors(lams)
        least = trials.least_exact
        if not least or lams[np.nan_to_num(mean, nan=np.inf).argmin()] >= least:
            return mean, standard_error
        self._trials = self._all_trials(False, task)
        return self._trials.errors(lams)

    def score(self, lam: float, error: float, task: Task | None) -> Score:
        if task and lam < self._first_least_exact:
            error = float(self.errors(np.array([lam]), task)[0][0])
        return super().score(lam, error, task)

    def _all_trials(self, by_gram: bool, task: Task) -> _Trials:
        """Each fold by the quickest way that can be trusted with it."""
        summary, problem, found, done = self._summary, self._problem, _Trials(), []
        if not (summary.validation or is_ordered(summary)):
            if by_gram:
                done = self._add_by_gram(found, task)
            elif nearby_trials.applies(problem):
                done = self._add_nearby(found, task)
        found.scored += [summary.folds[number] for number in done]

        def refit(numbered: tuple[int, tuple[Factor, Factor]]) -> tuple[Trial, Factor]:
            number, (training, scored) = numbered
            task.report("Validating", number / len(summary.folds))
            fitted = problem if training is problem.factor else problem.refitted(training)
            return Trial.of(fitted.spectrum, scored), scored

        left = enumerate(rounds(summary, done), len(done))
        for trial, scored in parallel_map(refit, left, worthwhile=self._wide):
            found.trials.append(trial)
            found.scored.append(scored)
        return found

    def _add_by_gram(self, found: _Trials, task: Task) -> list[int]:
        """Gives the numbers of the folds that it could do."""
        numbers, done = range(len(self._summary.folds)), []
        folds = gram_trials.GramFolds(self._problem, self._summary.folds)

        def attempt(number: int) -> tuple[Trial, float] | None:
            task.report("Validating", number / len(numbers))
            with np.errstate(all="ignore"):
                return folds.trial(number)

        for number, result in enumerate(parallel_map(attempt, numbers)):
            if result:
                done.append(number)
                found.trials.append(result[0])
                found.least_exact = max(found.least_exact, result[1])
        return done

    def _add_nearby(self, found: _Trials, task: Task) -> list[int]:
        """Gives the numbers of the folds that follow from the full fit."""
        problem, folds = self._problem, self._summary.folds
        terms = problem.term_coordinates

        def attempt(batch: range) -> tuple[list[int], Trial | None]:
            task.report("Validating", batch[0] / len(folds))
            try:
                with np.errstate(all="ignore"):
                    trial, trusted = nearby_trials.nearby_trials(problem, folds, terms, batch)
            except np.linalg.LinAlgError:
                return [], None
            kept = Trial(trial.sigma[trusted], trial.moves[trusted], trial.target[trusted])
            return list(itertools.compress(batch, trusted)), kept

        size, numbers = 1 if self._wide else _FOLDS_A_BATCH, range(len(folds))
        batches = [numbers[start : start + size] for start in numbers[::size]]
        done = []
        for trusted, trial in parallel_map(attempt, batches, worthwhile=self._wide):
            if trial and trusted:
                found.trials.append(trial)
                done += trusted
        return done
