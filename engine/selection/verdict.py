"""Underfit, about right or overfit, in one sentence with the figures behind it."""

from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, features_from
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.lambda_path import Validation, validate
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.wording import short

_FEWEST_ROWS = 10
_PROBE_ROWS = 5_000
_PROBE_CELLS = 40_000_000
_PROBE_INPUTS = 12


def gain_from_more_terms(experiment: Experiment, validation: Validation, task: Task) -> float:
    """The share of the validation error that more powers and products clearly remove, else 0.

    λ alone cannot show that a straight line is the wrong shape; only a richer model can.
    """
    design = validation.solver.design
    inputs = [quoted(name) for name in design.inputs if name not in design.categories]
    highest = max((len(atom.nodes) for atom in design.basis.atoms), default=1)
    too_costly = design.basis.size**2 * min(design.partition.count, _PROBE_ROWS) > _PROBE_CELLS
    if not 0 < len(inputs) <= _PROBE_INPUTS or highest > 15 or too_costly:
        return 0.0
    extra = [f"poly({name}, {highest + (4 if len(inputs) < 3 else 1)})" for name in inputs]
    extra += [f"poly({', '.join(inputs)}, 2)"] * (len(inputs) > 1)
    try:
        own: Validation | None = validation
        if design.table.row_count > 2 * _PROBE_ROWS:
            rows = np.arange(design.table.row_count)[design.partition.fitted]
            sample = design.table.part(rows[:: (len(rows) // _PROBE_ROWS) | 1])
            split = replace(experiment.split, test_fraction=0.0)
            experiment = replace(experiment, table=sample, split=split)
            own = validate(Analysis().solver(experiment, task), task)
        more = replace(experiment, features=(*experiment.features, *features_from(*extra)))
        richer = validate(Analysis().solver(more, task), task)
    except InputError:  # The probe's own terms can pass a limit that the user's do not.
        return 0.0
    if not own or not richer or _is_exact(own.solver, own.errors.min()):
        return 0.0
    gain = float(1 - richer.errors.min() / own.errors.min())
    clear = richer.errors.min() + 2 * richer.standard_error[richer.best] < own.errors.min()
    return gain if clear and gain > 0.05 else 0.0


def _is_exact(solver: Solver, mse: float) -> bool:
    factor = solver.summary.fitted
    return mse <= 1e-20 * factor.variance + (1e-14 * factor.target_mean) ** 2


@dataclass(frozen=True, eq=False)
class Judge:
    """Gives a verdict at any λ at once."""

    validation: Validation | None
    gain: float = 0.0

    def verdict(self, lam: float, train: float, score: Score | None) -> str:
        """From the training MSE and the validation score at `lam`."""
        validation = self.validation
        if validation is None or score is None:
            return "Too few rows to tell: there are not enough to validate on."
        solver, best = validation.solver, float(validation.errors.min())
        rows = solver.design.partition.count
        error = f"validation error {short(score.mse, 3)}"
        if rows < _FEWEST_ROWS:
            return f"Too few rows to tell: {error} rests on only {rows} rows."
        if _is_exact(solver, score.mse):
            return "About right: the model reproduces even held-out rows exactly."
        margin = max(float(validation.standard_error[validation.best]), 0.03 * best)
        if score.mse > best + margin:
            towards = f"{short(best, 3)} at λ {short(validation.best_lambda, 3)}"
            if lam < validation.best_lambda:
                return (
                    f"Overfit: {error} against training {short(train, 3)}; it falls to {towards}."
                )
            return f"Underfit: λ is too large; {error} falls to {towards}."
        if self.gain:
            return f"Underfit: {error} falls by {self.gain:.0%} with more powers or products."
        if score.r2 is not None and score.r2 < 0.02 and score.mse < 1.5 * train:
            return f"Underfit, or only noise: {error} is hardly better than guessing the mean."
        if score.mse > 1.5 * train:
            return (
                f"More data would help, or fewer terms: even near the best λ, {error} is well "
                f"above training {short(train, 3)}."
            )
        if score.mse > 1.1 * best:
            lowest = short(best, 3)
            return f"About right: {error} is within one standard error of its lowest, {lowest}."
        return f"About right: {error} is near its lowest, and near training {short(train, 3)}."
