"""A yes-or-no model on some rows, ready for its confusion matrix, ROC curve and calibration."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import can_validate
from ridgelab.engine.selection import classification
from ridgelab.engine.selection.classification import Classification, Roc
from ridgelab.engine.selection.comparison import h_on_rows, held_out_values
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis


class RowSet(StrEnum):
    NEW = "on new rows"
    OWN = "on its own rows"
    TEST = "on the test rows"


@dataclass(frozen=True, eq=False)
class ClassFigures:
    rows: Classification
    roc: Roc | None
    auc: float | None
    calibration: classification.Reliability


def row_sets(fit: Fit) -> list[RowSet]:
    """Validation describes the minimum, so a descent that is short of it has no new rows."""
    available = {
        RowSet.NEW: can_validate(fit.solver) and fit.converged,
        RowSet.OWN: True,
        RowSet.TEST: len(fit.design.partition.test) > 0,
    }
    return [rows for rows, known in available.items() if known]


def class_figures(fit: Fit, which: RowSet, task: Task) -> ClassFigures:
    design, parts = fit.design, fit.design.partition
    if which is RowSet.NEW:
        values = held_out_values(fit, task)
    else:
        chosen = parts.test if which is RowSet.TEST else np.concatenate(parts.folds)
        values = h_on_rows(design, fit.model.curve, chosen)
    rows, h = values.rows, values.h
    task.check()
    actual = Axis(design.target).values(design.table, rows)
    weights = None if design.weights is None else design.weights[rows]
    ranked = Classification(design.loss.inverse_link(h), actual, weights)
    auc = design.loss.score(h, actual, weights).figures.get("auc")
    return ClassFigures(ranked, ranked.roc(), auc, ranked.calibration())
