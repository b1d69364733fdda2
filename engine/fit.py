"""An experiment's result: the model at descent's θ, with its costs and scores."""

import functools
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.model.model import Model
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.descent import Run, Status
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.wording import listed


@dataclass(frozen=True, eq=False)
class Fit:
    """Immutable, so any thread may read it."""

    experiment: Experiment
    solver: Solver
    lam: float
    """The experiment's own, or the one that its rule chose."""
    validation: Validation | None
    """Known here only if it was needed to choose λ."""
    run: Run
    intercept: float
    coefficients: Floats
    """In the data's units, one for each term."""
    fit_cost: float
    penalty_cost: float
    train: Score
    test: Score | None

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        solver: Solver,
        lam: float,
        validation: Validation | None,
        run: Run,
    ) -> "Fit":
        point, summary = run.point, solver.summary
        with np.errstate(all="ignore"):
            in_units = solver.scales.in_data_units(point.theta)
            if not np.isfinite(in_units).all():
                raise InputError(
                    "A coefficient is too large to represent. Change the terms' units."
                )
            return cls(
                experiment,
                solver,
                lam,
                validation,
                run,
                float(in_units[0]),
                in_units[1:],
                float(solver.fit_cost(point, lam)),
                float(solver.penalty_cost(point, lam)),
                solver.score(point.curve, summary.fitted),
                solver.score(point.curve, summary.test) if summary.test else None,
            )

    @functools.cached_property
    def model(self) -> Model:
        """A design's first model reads the rows, so ask on a worker thread first."""
        return self.solver.model(self.run.point, self.lam, self.converged)

    @property
    def design(self) -> Design:
        return self.solver.design

    @property
    def theta(self) -> Floats:
        return self.run.point.theta

    @property
    def cost(self) -> float:
        return self.fit_cost + self.penalty_cost

    @property
    def converged(self) -> bool:
        return self.run.status is Status.CONVERGED

    @property
    def degrees_of_freedom(self) -> float:
        return self.solver.degrees_of_freedom(self.run.minimum, self.lam)

    @property
    def caveat(self) -> str:
        """Which θ the figures describe, if it is not the minimum."""
        if self.converged:
            return ""
        return f"These figures describe θ at step {self.run.step:,}, not the minimum."

    @property
    def notes(self) -> list[str]:
        notes, terms = self.design.notes, self.design.terms
        constant = np.flatnonzero(~self.solver.scales.terms.varies)
        if names := [terms[index].label for index in constant if terms[index].standardised]:
            notes.append(f"Constant on the fitted rows, so given coefficient 0: {listed(names)}.")
        estimates = self.design.constants.fitted.estimates if self.design.constants else ()
        if vague := [f"?{constant.name}" for constant in estimates if not constant.determined]:
            notes.append(
                f"The rows cannot determine {listed(vague)}: quite other values fit about as well."
            )
        if isinstance(self.experiment.lam, LambdaRule) and not self.validation:
            notes.append("There are too few rows to choose λ by validation, so it is 0.")
        return notes + self.solver.notes(self.lam)
