"""Brings an experiment from an earlier version of the format up to date, with the same fit."""

import contextlib
from dataclasses import replace

from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.binding import bind_target
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.model.loss import SquaredError
from ridgelab.engine.model.weights import Weighting


def from_version_1(experiment: Experiment) -> Experiment:
    """Its weights were counts, its loss was always squared error, and its pins had no numbers."""
    table, split = experiment.table, experiment.split
    with contextlib.suppress(InputError):  # A model that cannot be fitted must still open.
        split = split.as_in_version_1(table, columns_of(bind_target(experiment.target, table)))
    pins = enumerate(map(from_version_1, experiment.pins), 1)
    return replace(
        experiment,
        loss=SquaredError.name,
        weighting=Weighting.COUNTS if experiment.weights else experiment.weighting,
        split=split,
        pins=tuple(replace(pin, pin_number=number) for number, pin in pins),
    )
