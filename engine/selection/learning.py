"""The learning curve: training and validation error as the training rows grow, fold by fold."""

from dataclasses import dataclass

import numpy as np

from engine.analysis import Setup
from engine.arrays import Floats
from engine.fitting.split import Scheme
from engine.fitting.summary import Factor, merge
from engine.selection.folds import Trial, refitted
from engine.task import Task

_MOST_SIZES = 10


@dataclass(frozen=True, eq=False)
class LearningCurve:
    rows: Floats
    trials: list[list[tuple[Trial, Trial]]]
    """For each round and size, the fit scored on its own rows and on the held-out ones."""

    def errors(self, lam: float) -> Floats:
        """The training and the validation MSE at each size, as two rows."""
        lams = np.array([lam])
        sums = np.array(
            [
                [[(t.squared_errors(lams)[0], t.scored.weight) for t in pair] for pair in sizes]
                for sizes in self.trials
            ]
        ).sum(axis=0)
        errors: Floats = (sums[..., 0] / sums[..., 1]).T
        return errors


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
    trials: list[list[tuple[Trial, Trial]]] = []
    for scored, order in rounds:
        trials.append([])
        so_far: list[Factor] = []
        for previous, size in zip([0, *sizes], sizes, strict=False):
            task.report(
                "Drawing the learning curve", (len(trials) - 1 + size / available) / len(rounds)
            )
            so_far = [merge([*so_far, *(folds[fold] for fold in order[previous:size])])]
            spectrum = refitted(setup, so_far[0], order[:size]).spectrum
            trials[-1].append((Trial.of(spectrum, so_far[0]), Trial.of(spectrum, scored)))
    rows = np.mean([[own.scored.count for own, _ in sizes] for sizes in trials], axis=0)
    return LearningCurve(rows, trials)
