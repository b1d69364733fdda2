"""The learning curve: training and validation error as the training rows grow, fold by fold."""

import itertools
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.summary import Factor, Summary, merge
from ridgelab.engine.solvers.folds import is_ordered
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task

_MOST_SIZES = 10


@dataclass(frozen=True, eq=False)
class LearningCurve:
    rows: Floats
    rounds: list[tuple[list[Solver], Factor]]
    """For each round, a solver on each size of training set, and the held-out rows."""

    def errors(self, lam: float, task: Task) -> Floats:
        """The training and the validation error at each size, as two rows."""
        sums, weights = np.zeros((2, 2, len(self.rows)))
        for solvers, held_out in self.rounds:
            for size, solver in enumerate(solvers):
                curve = solver.minimum(lam, task).curve
                for kind, rows in enumerate((solver.summary.fitted, held_out)):
                    with np.errstate(all="ignore"):
                        sums[kind, size] += rows.weight * solver.errors(curve, rows)
                    weights[kind, size] += rows.weight
        errors: Floats = sums / weights
        return errors


def _rounds(summary: Summary) -> list[tuple[Factor, list[Factor]]]:
    """Rows to score on, each with the folds that may train for it, in the order they are added."""
    folds = list(summary.folds)
    if summary.validation:
        return [(summary.validation, folds)]
    if is_ordered(summary):
        return [(folds[-1], folds[-2::-1])]
    most = 10 if summary.design.basis.size < 120 else 2
    return [(held, folds[at + 1 :] + folds[:at]) for at, held in enumerate(folds[:most])]


def learning_curve(solver: Solver, task: Task) -> LearningCurve | None:
    """None where there are too few folds for two sizes."""
    plan = _rounds(solver.summary)
    available = len(plan[0][1])
    if available < 2:
        return None
    sizes = np.unique(np.linspace(1, available, _MOST_SIZES).round().astype(int)).tolist()
    rounds = []
    for number, (held_out, folds) in enumerate(plan):
        so_far: list[Factor] = []
        solvers = []
        for previous, size in itertools.pairwise([0, *sizes]):
            task.report("Refitting on fewer rows", (number + previous / available) / len(plan))
            so_far = [merge([*so_far, *folds[previous:size]])]
            solvers.append(solver.refitted(so_far[0]))
        rounds.append((solvers, held_out))
    counts = [[part.summary.fitted.count for part in solvers] for solvers, _ in rounds]
    return LearningCurve(np.mean(counts, axis=0), rounds)
