"""Validation errors from the per-fold summaries, at no cost per row."""

import itertools

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.summary import Factor, Summary
from ridgelab.engine.solvers.folds import SquaredScores, is_ordered, pooled, rounds
from ridgelab.engine.solvers.ridge import nearby_trials
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.solvers.ridge.trials import Trial
from ridgelab.engine.task import Task, parallel_map

_COLUMNS_WORTH_THREADS = 64
_FOLDS_A_BATCH = 50


class FoldErrors(SquaredScores):
    """Folds of any kind, or one validation set."""

    def __init__(self, summary: Summary, problem: Problem, task: Task) -> None:
        super().__init__(summary)
        self._wide = summary.design.basis.size > _COLUMNS_WORTH_THREADS
        self._trials: list[Trial] = []
        self._scored: list[Factor] = []
        done = []
        if not (summary.validation or is_ordered(summary)) and nearby_trials.applies(problem):
            done = self._add_nearby(summary, problem, task)

        def refit(numbered: tuple[int, tuple[Factor, Factor]]) -> tuple[Trial, Factor]:
            number, (training, scored) = numbered
            task.report("Validating", number / len(summary.folds))
            fitted = problem if training is problem.factor else problem.refitted(training)
            return Trial.of(fitted.spectrum, scored), scored

        left = enumerate(rounds(summary, done), len(done))
        for trial, scored in parallel_map(refit, left, worthwhile=self._wide):
            self._trials.append(trial)
            self._scored.append(scored)

    def _add_nearby(self, summary: Summary, problem: Problem, task: Task) -> list[int]:
        """Adds the trials that follow from the full fit, and gives their folds' numbers."""
        folds, terms = summary.folds, problem.term_coordinates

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
                self._trials.append(trial)
                done += trusted
        self._scored += [folds[number] for number in done]
        return done

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        squared = np.vstack([trial.squared_errors(lams) for trial in self._trials])
        with np.errstate(all="ignore"):
            return pooled(squared / [[factor.weight] for factor in self._scored], self._scored)
