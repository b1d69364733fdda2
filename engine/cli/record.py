"""A fit as the JSON object that `ridgelab fit --json` prints."""

import math
from dataclasses import asdict
from typing import Any

from engine.analysis import Fit
from engine.arrays import Floats
from engine.fitting.descent import Status


def numbers(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def strict(value: Any) -> Any:
    """`value` with None for each number that JSON cannot hold."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def fit_record(fit: Fit) -> dict[str, Any]:
    design, run, dealt = fit.design, fit.run, fit.design.partition
    short_of_minimum = [] if run.status is Status.CONVERGED else [run.message, fit.caveat]
    terms = zip(design.terms, fit.coefficients.tolist(), fit.theta[1:].tolist(), strict=True)
    return {
        "rows": {
            "read": design.table.row_count,
            "used": dealt.count + len(dealt.validation) + len(dealt.test),
        },
        "target": fit.experiment.target,
        "features": [feature.text for feature in fit.experiment.features if feature.enabled],
        "lambda": fit.experiment.lam,
        "intercept": fit.intercept,
        "theta0": float(fit.theta[0]),
        "terms": [
            {"name": term.name, "coefficient": coefficient, "theta": theta}
            for term, coefficient, theta in terms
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
        "train": asdict(fit.train),
        "validation": None,
        "test": fit.test and asdict(fit.test),
        "predictions": None,
        "notes": [*fit.notes, *short_of_minimum],
    }
