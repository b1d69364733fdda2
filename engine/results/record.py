"""A fit as the JSON object that `ridgelab fit --json` prints."""

import math
from dataclasses import asdict
from typing import Any

from ridgelab.engine.arrays import Floats
from ridgelab.engine.conclusions.significance import coefficient_tests
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Estimates
from ridgelab.engine.model.predictions import Predictions
from ridgelab.engine.selection.assessment import OPTIMISTIC, Assessment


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
    short_of_minimum = [] if fit.converged else [run.message, fit.caveat]
    caution = [OPTIMISTIC] if assessment.optimistic and assessment.score else []
    classes, remedy = design.loss.classes, assessment.judgement.remedy
    penalty_weights = zip(design.terms, fit.solver.penalty.weights[1:].tolist(), strict=True)
    return {
        "rows": {
            "read": design.table.rows_read,
            "used": partition.used,
        },
        "target": fit.experiment.target,
        "features": fit.experiment.feature_texts,
        "lambda": fit.lam,
        "loss": design.loss.name,
        "positive": classes and classes[1],
        "l1": fit.experiment.l1,
        "penalties": {term.name: weight for term, weight in penalty_weights if weight != 1},
        **_coefficients_record(fit),
        "smooths": _smooths_record(fit),
        "constants": [asdict(constant) for constant in fit.model.constants],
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
        "verdict_kind": str(assessment.judgement.kind),
        "remedy": remedy and remedy.label,
        "predictions": None,
        "notes": [*fit.notes, *short_of_minimum, *caution],
    }


def _coefficients_record(fit: Fit) -> dict[str, Any]:
    uncertainty, thetas = fit.model.uncertainty, fit.theta.tolist()
    errors = uncertainty.standard_errors().tolist() if uncertainty else [None] * len(thetas)
    tests = coefficient_tests(fit)
    tested: dict[str, list[Any]] = {
        "t": [test and test.t for test in tests],
        "p_value": [test and test.p_value for test in tests],
        "interval": [test and [test.low, test.high] for test in tests],
    }
    columns: dict[str, list[Any]] = {
        "name": [term.name for term in fit.design.terms],
        "coefficient": fit.coefficients.tolist(),
        "theta": thetas[1:],
        "standard_error": errors[1:],
        **{key: figures[1:] for key, figures in tested.items()},
    }
    if (odds_ratios := fit.design.loss.odds_ratios(fit.coefficients)) is not None:
        columns["odds_ratio"] = odds_ratios.tolist()
    rows = zip(*columns.values(), strict=True)
    return {
        "intercept": fit.intercept,
        "intercept_standard_error": errors[0] if fit.design.intercept else None,
        **{f"intercept_{key}": figures[0] for key, figures in tested.items()},
        "theta0": thetas[0],
        "terms": [dict(zip(columns, row, strict=True)) for row in rows],
    }


def _smooths_record(fit: Fit) -> list[dict[str, Any]]:
    terms = fit.design.terms
    entries = dict.fromkeys(term.feature for term in terms if not term.standardised)
    freedoms = fit.solver.term_freedoms(fit.run.minimum, fit.lam) if entries else None
    records = []
    for entry in entries:
        places = [place for place, term in enumerate(terms) if term.feature == entry]
        records.append(
            {
                "name": fit.experiment.features[entry].text,
                "terms": places,
                "degrees_of_freedom": None if freedoms is None else float(freedoms[places].sum()),
            }
        )
    return records
