"""Held-out errors for any solver, by fitting each round outright."""

import dataclasses

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.design.summary import Summary, factorise_rows
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.folds import SquaredScores, leaving_together, pooled
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task, parallel_map

MOST_ROUNDS = 10_000
_MOST_CELLS = 20_000_000
_COLUMNS_WORTH_THREADS = 200


class RefitErrors(SquaredScores):
    def __init__(self, solver: Solver, task: Task) -> None:
        super().__init__(solver.summary)
        summary = with_every_fold(solver.summary, task)
        self._wide = min(summary.design.basis.size, summary.fitted.count) > _COLUMNS_WORTH_THREADS
        self.rounds = list(solver.fold_fits(summary, task))
        """Each round's solver, and the rows that it is scored on."""

    def errors(self, lams: Floats, task: Task) -> tuple[Floats, Floats]:
        def scored_path(number: int) -> Floats:
            task.report("Validating", number / len(self.rounds))
            solver, rows = self.rounds[number]
            with np.errstate(all="ignore"):
                return solver.errors(solver.path(lams, task).curve, rows)

        errors = parallel_map(scored_path, range(len(self.rounds)), worthwhile=self._wide)
        return pooled(np.array(errors), [rows for _, rows in self.rounds])


def with_every_fold(summary: Summary, task: Task, most: int = MOST_ROUNDS) -> Summary:
    """For leave-one-out, a fold for each row."""
    design = summary.design
    if design.specification.split.scheme is not Scheme.LEAVE_ONE_OUT or summary.validation:
        return summary
    size, count = design.basis.size, summary.fitted.count
    most = min(most, _MOST_CELLS // (size * min(size, count)))
    if count > most:
        raise InputError(
            f"Leave-one-out refits this kind of model for each row, so with these terms it takes "
            f"at most {most:,} rows. Use ten folds."
        )
    rows = np.concatenate(summary.fitted.rows)
    folds = tuple(factorise_rows(design, leaving_together(rows, design.partition.copies), task))
    single = dataclasses.replace(
        summary, folds=folds, fitted=dataclasses.replace(summary.fitted, extents=None)
    )
    return single.with_extents(task) if summary.fitted.extents else single
