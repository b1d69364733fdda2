"""Validation error for every degree of one poly and every λ."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features import building
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.lambda_path import can_validate
from ridgelab.engine.limits import MAX_DEGREE
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task

_USUAL_TOP_DEGREE = 12
_MOST_POLY_TERMS = 170
_LAMBDA_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class DegreeMap:
    features: tuple[Feature, ...]
    position: int
    """Which of the features is the poly."""
    lams: Floats
    errors: Floats
    """By degree from 1, then by λ. Infinite where it is undefined, or not yet known."""
    final: bool = False

    @property
    def best(self) -> tuple[int, int]:
        row, column = np.unravel_index(self.errors.argmin(), self.errors.shape)
        return int(row), int(column)

    def features_at(self, degree: int, searched: bool = False) -> tuple[Feature, ...]:
        poly = replace(
            building.with_degree(self.features[self.position], degree), searched=searched
        )
        return building.changed(self.features, self.position, poly)

    def column_of(self, lam: float) -> float:
        """Where any λ falls among the columns."""
        if not lam:
            return 0.0
        return float(np.interp(math.log(lam), np.log(self.lams[1:]), np.arange(1, len(self.lams))))


def _with_poly(experiment: Experiment, design: Design) -> tuple[tuple[Feature, ...], int]:
    position = building.first_poly(experiment.features)
    if position is not None:
        return experiment.features, position
    numeric = [name for name in design.inputs if name not in design.categories]
    if not numeric:
        raise InputError("Add a numeric term to compare degrees.")
    return building.built(experiment.features, "poly", numeric[0], "")


def _top_degree(poly: Feature, design: Design, position: int) -> int:
    degree = building.degree_of(poly) or 1
    linear = sum(term.feature == position and term.degree == 1 for term in design.terms) or 1
    wanted = range(degree, min(max(_USUAL_TOP_DEGREE, degree), MAX_DEGREE) + 1)
    return max(d for d in wanted if d == degree or math.comb(linear + d, d) <= _MOST_POLY_TERMS)


def degree_maps(experiment: Experiment, solver: Solver, task: Task) -> Iterator[DegreeMap]:
    """The map as it fills, lowest degree first. `solver` is the experiment's own."""
    features, position = _with_poly(experiment, solver.design)
    top = _top_degree(features[position], solver.design, position)
    blank = DegreeMap(features, position, np.empty(0), np.empty(0))
    if not can_validate(solver):
        raise InputError("There are too few rows to validate.")

    def at_degree(degree: int) -> Solver:
        other = replace(experiment, features=blank.features_at(degree))
        return solver if other.features == experiment.features else Analysis().solver(other, task)

    large = len(solver.design.terms) > _MOST_POLY_TERMS
    whole = solver if large else at_degree(top)
    spaced = np.logspace(*whole.lambda_decades, _LAMBDA_COLUMNS)
    lams = np.array([0.0, *(float(f"{lam:.2g}") for lam in spaced)])
    errors = np.full((top, len(lams)), np.inf)
    for degree in range(1, top + 1):
        if large:  # The low degrees are far quicker alone.
            own = at_degree(degree)
        else:  # One pass over the rows serves every degree.
            terms = enumerate(whole.design.terms)
            kept = [at for at, term in terms if term.feature != position or term.degree <= degree]
            own = whole.keeping(kept)
        errors[degree - 1] = own.held_out_errors(task).errors(lams, task)[0]
        known = np.nan_to_num(errors, nan=np.inf, posinf=np.inf)
        yield replace(blank, lams=lams, errors=known, final=degree == top)
