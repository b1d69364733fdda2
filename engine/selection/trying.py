"""Tries other features on some of an experiment's rows, by its own validation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import columns_of, evaluate
from ridgelab.engine.lambda_path import Validation, validate
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task

_NONE = np.empty(0, np.intp)
_SIDE = "(side of the split)"


def fitted_rows(design: Design) -> Indices:
    return np.arange(design.table.row_count)[design.partition.fitted]


def sampled(rows: Indices, most: int) -> Indices:
    """At most `most` rows, in order. Random, since a fixed step could match a cycle in the data."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def weighted_target(design: Design, rows: Indices) -> tuple[Floats, Floats]:
    """The target, and the row weights with a mean of 1."""
    inputs = design.table.inputs(columns_of(design.target), rows)
    weights = np.ones(len(rows)) if design.weights is None else design.weights[rows]
    return evaluate(design.target, inputs, len(rows)), weights / weights.mean()


def restricted(
    experiment: Experiment, fitted: Indices, validation: Indices = _NONE, test: Indices = _NONE
) -> Experiment:
    """On just these rows, each on its own side."""
    table, sides = experiment.table, (fitted, validation, test)
    rows = np.concatenate(sides)
    order = np.argsort(rows)
    codes = np.repeat([1.0, 2.0, 0.0], [len(side) for side in sides])[order]
    marks = Column(_SIDE, codes, Kind.TEXT, ("test", "train", "validation"))
    part = table.part(rows[order])
    part = replace(part, columns=(*(c for c in part.columns if c.name != _SIDE), marks))
    split = replace(experiment.split, test_fraction=0.0, split_by=_SIDE)
    ignore = (*experiment.ignore, *experiment.split.columns)
    return replace(experiment, table=part, split=split, ignore=ignore)


def tried(experiment: Experiment, features: Sequence[Feature], task: Task) -> Validation | None:
    """None if these features cannot be fitted or validated, as when they pass a limit."""
    try:
        other = replace(experiment, features=tuple(features))
        return validate(Analysis().solver(other, task), task)
    except InputError:
        return None


def lowest_error(validation: Validation) -> float:
    return float(validation.errors[validation.best])
