"""The rows that a robust loss has down-weighted."""

from typing import NamedTuple

import numpy as np

from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.cloud import Cloud


class RobustMarks(NamedTuple):
    lighter: Cloud
    far: Cloud
    """Those that keep under half their weight."""


def is_robust(fit: Fit) -> bool:
    return fit.design.loss.robust_weights(np.zeros(1), np.zeros(1), 1.0) is not None


def robust_marks(fit: Fit, fitted: Cloud, task: Task) -> RobustMarks:
    """A sixth of plain noise is made lighter, so a dense cloud marks only the far rows."""
    rows = fitted.rows_at(np.arange(len(fitted.x)))
    weights = fit.solver.robust_weights(fit.model.curve, fit.lam, rows)
    assert weights is not None
    task.check()
    far = weights < 0.5
    lighter = rows[:0] if fitted.dense else rows[(weights < 1) & ~far]
    return RobustMarks(fitted.only(lighter), fitted.only(rows[far]))
