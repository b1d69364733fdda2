"""Validation error for every degree of one poly and every λ, from a single summary."""

import math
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
    mse: Floats
    """By degree from 1, then by λ."""

    @property
    def best(self) -> tuple[int, int]:
        row, column = np.unravel_index(self.mse.argmin(), self.mse.shape)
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


def degree_map(experiment: Experiment, design: Design, task: Task) -> DegreeMap:
    features, position = _with_poly(experiment, design)
    top = _top_degree(features[position], design, position)
    blank = DegreeMap(features, position, np.empty(0), np.empty(0))
    whole = Analysis().solver(replace(experiment, features=blank.features_at(top)), task)
    if not can_validate(whole):
        raise InputError("There are too few rows to validate.")
    spaced = np.logspace(*whole.lambda_decades, _LAMBDA_COLUMNS)
    lams = np.array([0.0, *(float(f"{lam:.2g}") for lam in spaced)])
    rows = []
    for degree in range(1, top + 1):
        terms = enumerate(whole.design.terms)
        kept = [at for at, term in terms if term.feature != position or term.degree <= degree]
        source = whole.keeping(kept).held_out_errors(task)
        rows.append(source.errors(lams, task)[0])
    return replace(blank, lams=lams, mse=np.nan_to_num(np.array(rows), nan=np.inf, posinf=np.inf))
