"""Does this entry belong? The validation error without it, on the same rows and at the same λ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.errors import InputError
from ridgelab.engine.features import building
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import can_validate
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task


@dataclass(frozen=True)
class Dropped:
    entry: int
    """Its position in the feature list."""
    error: float
    """The loss's chief score, such as RMSE, without the entry."""
    change: float
    """Above 0 where the entry helps."""


def without_each_entry(fit: Fit, task: Task) -> Iterator[Dropped]:
    """One at a time, as each costs a validation. An entry that the model cannot lack is skipped."""
    if not can_validate(fit.solver):
        return

    def error(solver: Solver) -> float:
        errors, _ = solver.held_out_errors(task).errors(np.array([fit.lam]), task)
        return float(solver.loss.shown_error(errors)[0])

    # Both sides of the comparison keep the surfaces as they were shaped on all the rows.
    everything = range(len(fit.design.terms))
    base = error(fit.solver.keeping(everything) if fit.design.reshaped else fit.solver)
    for entry in dict.fromkeys(term.feature for term in fit.design.terms):
        try:
            without = error(_without(fit, entry, task))
        except InputError:
            continue
        if np.isfinite(without - base):
            yield Dropped(entry, without, without - base)


def _without(fit: Fit, entry: int, task: Task) -> Solver:
    kept = [at for at, term in enumerate(fit.design.terms) if term.feature != entry]
    if not kept and not fit.design.intercept:
        raise InputError("With no intercept, the model needs at least one term.")
    if not fit.design.fits_constants:
        return fit.solver.keeping(kept)
    # The other terms' constants must be free to make up for it.
    features, table = fit.experiment.features, fit.design.table
    experiment = replace(
        fit.experiment,
        features=building.changed(features, entry, replace(features[entry], enabled=False)),
        table=replace(table, excluded=~fit.design.usable.mask),
    )
    return Analysis().solver(experiment, task)
