"""Very many folds of a wide model. Like leave-one-out, they keep the scaling of all the rows."""

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.summary import Factor, Summary
from ridgelab.engine.solvers.folds import SquaredScores, is_ordered, pooled
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.task import Task

_FEWEST_FOLDS, _LEAST_WORK = 30, 5e10
_NO_SLACK = 1e-10


def applies(summary: Summary) -> bool:
    """Only where refitting each fold would take long, and this way would not."""
    size, folds = summary.design.basis.size, summary.folds
    if summary.validation or is_ordered(summary) or len(folds) <= _FEWEST_FOLDS:
        return False
    return len(folds) * size**3 > _LEAST_WORK and max(fold.count for fold in folds) < size / 8


class SmallFolds(SquaredScores):
    """A fold's held-out residuals are (I − H)⁻¹ times its fitted ones, H being its hat matrix."""

    def __init__(self, summary: Summary, problem: Problem) -> None:
        super().__init__(summary)
        self._problem, self._folds = problem, summary.folds
        rows = np.vstack([fold.matrix[:, :-1] for fold in self._folds]) @ problem.spectrum.to_curve
        ends = np.cumsum([len(fold.matrix) for fold in self._folds[:-1]])
        self._parts = [*map(self._turned, self._folds, np.split(rows, ends))]

    def _turned(self, fold: Factor, directions: Floats) -> tuple[Floats, Floats, Floats]:
        """In axes where I − H is diagonal at λ 0, so that its exact zeros can be kept exact."""
        slack, axes = np.linalg.eigh(np.eye(len(directions)) - directions @ directions.T)
        residuals = (fold.target - directions @ self._problem.spectrum.projections) @ axes
        real = slack > _NO_SLACK
        return axes.T @ directions, np.where(real, slack, 1e-300), residuals * real

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        lost = self._problem.lost_shares(lams)
        errors: list[Floats] = []
        pulled = lost * self._problem.spectrum.projections
        for fold, (directions, slack, residuals) in zip(self._folds, self._parts, strict=True):
            task.report("Validating", len(errors) / len(self._folds))
            hats = np.stack([lost @ (directions * row).T for row in directions], axis=1)
            fitted = residuals + pulled @ directions.T
            with np.errstate(all="ignore"):
                held_out = np.linalg.solve(hats + np.diag(slack), fitted[..., None])
                errors.append(np.square(held_out).sum(axis=(1, 2)) / fold.weight)
        return pooled(np.array(errors), self._folds)
