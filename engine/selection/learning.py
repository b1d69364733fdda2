"""The learning curve: training and validation error as the training rows grow, fold by fold."""

import itertools
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.analysis import Setup
from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.design.summary import Factor, merge
from ridgelab.engine.solvers.ridge.folds import refitted
from ridgelab.engine.solvers.ridge.trials import Trial
from ridgelab.engine.task import Task

_MOST_SIZES = 10


@dataclass(frozen=True, eq=False)
class LearningCurve:
    rows: Floats
    trials: list[Trial]
    """For each round and size, the fit scored on its own rows and then on the held-out ones."""
    weights: Floats
    """The weight of the rows that each trial scores, by round, size and the two kinds."""

    def errors(self, lam: float) -> Floats:
        """The training and the validation MSE at each size, as two rows."""
        squared = np.array([trial.squared_errors(np.array([lam])) for trial in self.trials])
        errors: Floats = squared.reshape(self.weights.shape).sum(axis=0) / self.weights.sum(axis=0)
        return errors.T


def _rounds(setup: Setup) -> list[tuple[Factor, list[int]]]:
    """Rows to score on, each with the folds that may train for it, in the order they are added."""
    summary, count = setup.summary, len(setup.summary.folds)
    if summary.validation:
        return [(summary.validation, list(range(count)))]
    if setup.design.specification.split.scheme is Scheme.ORDERED:
        return [(summary.folds[-1], list(range(count - 2, -1, -1)))]
    most = 10 if setup.design.basis.size < 120 else 2
    return [
        (summary.folds[held], [(held + later) % count for later in range(1, count)])
        for held in range(min(count, most))
    ]


def learning_curve(setup: Setup, task: Task) -> LearningCurve | None:
    """None where there are too few folds for two sizes."""
    rounds, folds = _rounds(setup), setup.summary.folds
    available = len(rounds[0][1])
    if available < 2:
        return None
    sizes = np.unique(np.linspace(1, available, _MOST_SIZES).round().astype(int)).tolist()
    trials: list[Trial] = []
    scored: list[Factor] = []
    for held_out, order in rounds:
        so_far: list[Factor] = []
        for previous, size in itertools.pairwise([0, *sizes]):
            task.report("Refitting on fewer rows", len(trials) / (2 * len(rounds) * len(sizes)))
            so_far = [merge([*so_far, *(folds[fold] for fold in order[previous:size])])]
            spectrum = refitted(setup, so_far[0], order[:size]).spectrum
            scored += [so_far[0], held_out]
            trials += [Trial.of(spectrum, factor) for factor in scored[-2:]]
    counts, weights = np.transpose([(factor.count, factor.weight) for factor in scored])
    shape = (len(rounds), len(sizes), 2)
    return LearningCurve(counts.reshape(shape)[..., 0].mean(axis=0), trials, weights.reshape(shape))
