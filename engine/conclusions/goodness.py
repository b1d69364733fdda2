"""The short table of how well a fit does, with each figure only where it has a meaning."""

import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.design.design import Design
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import can_validate
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.selection.comparison import RowValues, h_on_rows, held_out_values
from ridgelab.engine.task import Task


@dataclass(frozen=True)
class Statistic:
    key: str
    """Its name in the JSON record."""
    title: str
    value: float
    meaning: str


def goodness_of_fit(fit: Fit) -> list[Statistic]:
    """Instant. Above λ 0, the effective degrees of freedom stand for the number of terms."""
    design, rows, score = fit.design, fit.solver.summary.fitted, fit.train
    kind = design.row_weights and design.row_weights.kind
    count = rows.weight if kind is Weighting.COUNTS else rows.count
    used = fit.degrees_of_freedom + (len(design.constants.fitted.moving) if design.constants else 0)
    left, squares, names = count - used, score.mse * rows.weight, design.loss.score_names
    found = []

    def add(key: str, title: str, value: float | None, meaning: str) -> None:
        if value is not None and math.isfinite(value):
            found.append(Statistic(key, title, value, meaning))

    if "rmse" in names:
        add("rmse", "RMSE", score.rmse, "The typical error on the fitted rows.")
    if "r2" in names and design.intercept:
        add("r2", "R²", score.r2, "The share of the target's variation that the model explains.")
        if score.r2 is not None and left >= 0.5:
            adjusted = 1 - (1 - score.r2) * (count - 1) / left
            add(
                "adjusted_r2",
                "Adjusted R²",
                adjusted,
                "R², less what that many terms gain by luck.",
            )
    elif "r2" in names:
        add(
            "r2",
            "R² about the mean",
            score.r2,
            "Against guessing the mean, as everywhere else here.",
        )
        if total := float(rows.target @ rows.target):
            meaning = "Against guessing 0, as R and statsmodels give it through the origin."
            add("uncentred_r2", "R² about 0", 1 - squares / total, meaning)
            if left >= 0.5:
                adjusted = 1 - squares / total * count / left
                add("adjusted_r2", "Adjusted R² about 0", adjusted, meaning)
    if fit.converged:
        likelihood = _log_likelihood(fit, count)
        aic = None if likelihood is None else 2 * used - 2 * likelihood
        add("aic", "AIC", aic, "Lower is better, among models of the same rows and target.")
    if kind is Weighting.SIGMA and "rmse" in names:
        add("chi_squared", "χ²", squares, "The sum of (residual / σ)².")
        if left >= 0.5:
            meaning = "Near 1 if the model and the σ are right."
            add("reduced_chi_squared", "χ² per degree of freedom", squares / left, meaning)
    return found


def _log_likelihood(fit: Fit, count: float) -> float | None:
    design, weight, error = fit.design, fit.solver.summary.fitted.weight, fit.train.error
    weights, given = design.fitted.weights, design.row_weights
    if weights is None or given is None or given.kind is Weighting.COUNTS or design.loss.classes:
        return design.loss.log_likelihood(error, weight)
    # Each row's own precision is part of its density.
    precisions = float(np.log(weights).sum()) / 2
    estimated = design.loss.log_likelihood(error * weight / count, count)
    if estimated is None:
        return None
    known = -(error * weight + count * math.log(2 * math.pi)) / 2
    return precisions + (known if given.kind is Weighting.SIGMA else estimated)


def original_rmse(fit: Fit, task: Task) -> dict[str, float | None]:
    """Of `train`, `validation` and `test` after transforming back. Empty for a plain target."""
    design, partition = fit.design, fit.design.partition
    if design.schema.original_units is None:
        return {}
    curve, errors = fit.run.point.curve, {}
    errors["train"] = _rmse(design, h_on_rows(design, curve, np.concatenate(partition.folds)))
    if can_validate(fit.solver):
        errors["validation"] = _rmse(design, held_out_values(fit, task))
    if len(partition.test):
        errors["test"] = _rmse(design, h_on_rows(design, curve, partition.test))
    return errors


def _rmse(design: Design, values: RowValues) -> float | None:
    units = design.schema.original_units
    assert units is not None
    actual = design.table.by_name[units.column].values[values.rows]
    weights = None if design.weights is None else design.weights[values.rows]
    with np.errstate(all="ignore"):
        rmse = math.sqrt(np.average((units.values(values.h) - actual) ** 2, weights=weights))
    return rmse if math.isfinite(rmse) else None
