"""The columns of each exported table: coefficients, predictions, residuals and the λ path."""

from dataclasses import fields, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.conclusions.significance import CoefficientTest, coefficient_tests
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import Validation, lambda_grid
from ridgelab.engine.model.model import Estimates
from ridgelab.engine.model.predictions import Predictions
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task
from ridgelab.engine.views.residuals import row_residuals

INTERCEPT = "(intercept)"
_SETS = ("train", "validation", "test")


def coefficient_columns(fit: Fit) -> dict[str, Floats]:
    """For the intercept, then each term. Tests and odds ratios come only where there are any."""
    uncertainty, coefficients = fit.model.uncertainty, np.append(fit.intercept, fit.coefficients)
    nothing = np.full(len(coefficients), np.nan)
    numbers = {
        "coefficient": coefficients,
        "standard_error": uncertainty.standard_errors() if uncertainty else nothing,
        "theta": fit.theta,
        "penalty_weight": fit.solver.penalty.weights,
    }
    if any(tests := coefficient_tests(fit)):
        for field in fields(CoefficientTest):
            numbers[field.name] = np.array([getattr(test, field.name, np.nan) for test in tests])
    if (odds_ratios := fit.design.loss.odds_ratios(fit.coefficients)) is not None:
        numbers["odds_ratio"] = np.append(np.nan, odds_ratios)
    return numbers


def coefficient_sheet(fit: Fit) -> list[Column]:
    """Fitted constants follow the terms, each as ?name."""
    numbers, constants = coefficient_columns(fit), fit.model.constants
    own = {
        "coefficient": [constant.value for constant in constants],
        "standard_error": [constant.standard_error for constant in constants],
    }
    for key, values in numbers.items():
        numbers[key] = np.append(values, np.array(own.get(key, [None] * len(constants)), float))
    names = (
        INTERCEPT,
        *(term.name for term in fit.design.terms),
        *(f"?{c.name}" for c in constants),
    )
    columns = [Column("term", np.arange(len(names), dtype=float), Kind.TEXT, names)]
    first = 0 if fit.design.intercept else 1
    return [replace(c, values=c.values[first:]) for c in columns + _results(numbers)]


def prediction_sheet(predictions: Predictions) -> list[Column]:
    table, units = predictions.table, predictions.units
    numbers = _estimate_columns(predictions.modelled, "")
    if units:
        numbers |= _estimate_columns(predictions.modelled.undone(units), f"{units.column}_")
    combinations, which = predictions.flags_by_row()
    flags = Column("flags", which.astype(float), Kind.TEXT, tuple(map("; ".join, combinations)))
    given = [*filter(_read_faithfully, table.columns)]
    return _beside(np.arange(table.row_count), given, [*_results(numbers), flags])


def _read_faithfully(column: Column) -> bool:
    """One of two readings, or a long id rounded to a double, must not pass for the file's cells."""
    sizes = np.abs(column.values)
    return not column.doubt and not ((sizes >= 2.0**53) & (sizes < 1e20)).any()


def _estimate_columns(estimates: Estimates, prefix: str) -> dict[str, Floats]:
    numbers = {f"{prefix}prediction": estimates.values}
    for name, (low, high) in estimates.intervals.items():
        numbers |= {f"{prefix}{name}_low": low, f"{prefix}{name}_high": high}
    return numbers


def residual_sheet(fit: Fit, task: Task) -> list[Column]:
    design, table, parts = fit.design, fit.design.table, fit.design.partition
    rows = np.flatnonzero(design.usable.mask)
    actual, fitted, residuals = row_residuals(fit, rows, task)
    sets = np.zeros(table.row_count)
    sets[parts.validation], sets[parts.test] = 1, 2
    inputs = [table.by_name[name] for name in fit.design.inputs]
    numbers = {"actual": actual, "fitted": fitted, "residual": residuals}
    if (shares := fit.solver.robust_weights(fit.run.point.curve, fit.lam, rows)) is not None:
        numbers["robust_weight"] = np.where(sets[rows] == 0, shares, np.nan)
    results = _results(numbers)
    return _beside(
        rows,
        [replace(column, values=column.values[rows]) for column in inputs],
        [Column("set", sets[rows], Kind.TEXT, _SETS), *results],
    )


def path_sheet(fit: Fit, validation: Validation | None, task: Task) -> list[Column]:
    """The minimum of J at each λ."""
    solver, error = fit.solver, _error_name(fit)
    lams = validation.lams if validation else lambda_grid(solver)
    with np.errstate(all="ignore"):
        points = solver.path(lams, task)
        coefficients = solver.scales.in_data_units(points.theta)
        freedom = [solver.degrees_of_freedom(points[at], lam) for at, lam in enumerate(lams)]
        numbers = {
            "lambda": lams,
            "degrees_of_freedom": np.array(freedom),
            f"train_{error}": solver.errors(points.curve, solver.summary.fitted),
        }
    if validation:
        numbers[f"validation_{error}"] = validation.errors
        numbers["validation_standard_error"] = validation.standard_error
    names = [INTERCEPT, *(term.name for term in fit.design.terms)]
    paths = [_finite(name, values) for name, values in zip(names, coefficients.T, strict=True)]
    return _named_apart(_results(numbers), paths) + paths[0 if fit.design.intercept else 1 :]


def _error_name(fit: Fit) -> str:
    """Of `Score.error`: the loss's chief score, or its square."""
    chief = next(iter(fit.design.loss.score_names))
    return "mse" if chief == "rmse" else chief


def _finite(name: str, values: Floats) -> Column:
    return Column(name, np.where(np.isfinite(values), values, np.nan))


def _results(numbers: dict[str, Floats]) -> list[Column]:
    return [_finite(name, values) for name, values in numbers.items()]


def _beside(rows: Indices, given: list[Column], results: list[Column]) -> list[Column]:
    number, *results = _named_apart([Column("row", rows.astype(float) + 1), *results], given)
    return [number, *given, *results]


def _named_apart(ours: list[Column], theirs: list[Column]) -> list[Column]:
    """The user's columns keep their names; one of ours that would clash gains an underscore."""
    taken, renamed = {column.name for column in theirs}, []
    for column in ours:
        name = column.name
        while name in taken:
            name += "_"
        taken.add(name)
        renamed.append(replace(column, name=name))
    return renamed
