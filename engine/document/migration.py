"""Brings an experiment from an earlier version of the format up to date, with the same fit."""

import contextlib
from dataclasses import replace

from ridgelab.engine.design.construction import build_design
from ridgelab.engine.design.target import bind_subject
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import POLY, calls_of, columns_of
from ridgelab.engine.features.grammar import parse
from ridgelab.engine.model.loss import SquaredError
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Task


def from_version_1(experiment: Experiment) -> Experiment:
    """Its weights were counts, its loss was always squared error, and its pins had no numbers."""
    table, split = experiment.table, experiment.split
    with contextlib.suppress(InputError):  # A model that cannot be fitted must still open.
        split = split.as_in_version_1(table, columns_of(bind_subject(experiment.target, table)))
    pins = enumerate(map(from_version_1, experiment.pins), 1)
    migrated = replace(
        experiment,
        features=tuple(map(_off_if_constant, experiment.features)),
        loss=SquaredError.name,
        weighting=Weighting.COUNTS if experiment.weights else experiment.weighting,
        split=split,
        pins=tuple(replace(pin, pin_number=number) for number, pin in pins),
    )
    return _with_fitting_pause(migrated)


def _off_if_constant(feature: Feature) -> Feature:
    """poly(2010, 2) was a constant, with no part in the fit. It now reads a column named 2010."""
    with contextlib.suppress(InputError):
        parsed = parse(feature.text)
        if calls_of(POLY, parsed) and not columns_of(parsed):
            return replace(feature, enabled=False)
    return feature


def _with_fitting_pause(pin: Experiment) -> Experiment:
    """A category may have gained a term, for which the pause has no θ. Descent then runs as far."""
    with contextlib.suppress(InputError):
        pause = pin.pause
        if pause and len(pause.theta) != len(build_design(pin.specification, Task()).terms) + 1:
            return replace(pin, pause=None, steps=pause.step)
    return pin
