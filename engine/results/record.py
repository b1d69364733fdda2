"""A fit as the JSON object that `ridgelab fit --json` prints."""

import math
from typing import Any

from ridgelab.engine.arrays import Floats
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Estimates
from ridgelab.engine.model.predictions import Predictions
from ridgelab.engine.selection.assessment import OPTIMISTIC, Assessment
from ridgelab.engine.solvers.descent import Status


def numbers(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def strict(value: Any) -> Any:
    """`value` with None for each number that JSON cannot hold."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def fit_record(fit: Fit, assessment: Assessment) -> dict[str, Any]:
    record: dict[str, Any] = strict(_record(fit, assessment))
    return record


def predictions_record(predictions: Predictions, in_full: bool) -> dict[str, Any]:
    modelled, units = predictions.modelled, predictions.units
    if not in_full:
        return {"predictions": numbers(modelled.values)}
    combinations, which = predictions.flags_by_row()
    return _estimates_record(modelled) | {
        "prediction_flags": [combinations[index] for index in which.tolist()],
        "original_units": units
        and {"column": units.column} | _estimates_record(modelled.undone(units)),
    }


def _estimates_record(estimates: Estimates) -> dict[str, Any]:
    record: dict[str, Any] = {"predictions": numbers(estimates.values)}
    for name in ("prediction", "confidence"):
        ends = estimates.intervals.get(name)
        record[f"{name}_interval"] = ends and {"low": numbers(ends[0]), "high": numbers(ends[1])}
    return record


def _validation_record(assessment: Assessment) -> dict[str, Any] | None:
    validation = assessment.validation
    if not validation or not assessment.score:
        return None
    return assessment.score.figures | {
        "method": validation.description,
        "best_lambda": validation.best_lambda,
        "one_se_lambda": validation.one_se_lambda,
        "optimistic": assessment.optimistic,
    }


def _record(fit: Fit, assessment: Assessment) -> dict[str, Any]:
    design, run, partition = fit.design, fit.run, fit.design.partition
    short_of_minimum = [] if run.status is Status.CONVERGED else [run.message, fit.caveat]
    uncertainty = fit.model.uncertainty
    errors = uncertainty.standard_errors().tolist() if uncertainty else [None] * len(fit.theta)
    coefficients, thetas = fit.coefficients.tolist(), fit.theta.tolist()
    terms = zip(design.terms, coefficients, thetas[1:], errors[1:], strict=True)
    caution = [OPTIMISTIC] if assessment.optimistic and assessment.score else []
    return {
        "rows": {
            "read": design.table.rows_read,
            "used": partition.count + len(partition.validation) + len(partition.test),
            "train": partition.count,
            "validation": partition.validated,
            "test": len(partition.test),
        },
        "target": fit.experiment.target,
        "features": [feature.text for feature in fit.experiment.features if feature.enabled],
        "lambda": fit.lam,
        "loss": design.loss.name,
        "l1": fit.experiment.l1,
        "penalties": {
            term.name: weight
            for term, weight in zip(
                design.terms, fit.solver.penalty.weights[1:].tolist(), strict=True
            )
            if weight != 1
        },
        "intercept": fit.intercept,
        "intercept_standard_error": errors[0] if design.intercept else None,
        "theta0": thetas[0],
        "terms": [
            {"name": term.name, "coefficient": coefficient, "theta": theta, "standard_error": error}
            for term, coefficient, theta, error in terms
        ],
        "cost": {"fit": fit.fit_cost, "penalty": fit.penalty_cost, "total": fit.cost},
        "descent": {
            "status": str(run.status),
            "steps": run.step,
            "alpha": run.alpha,
            "method": str(run.method),
            "stable_limit": run.stable_limit,
            "condition": run.condition,
        },
        "train": fit.train.figures,
        "validation": _validation_record(assessment),
        "test": fit.test and fit.test.figures,
        "degrees_of_freedom": fit.degrees_of_freedom,
        "verdict": assessment.verdict,
        "predictions": None,
        "notes": [*fit.notes, *short_of_minimum, *caution],
    }
