"""Turns parsed options into an experiment."""

import argparse
from dataclasses import replace
from typing import Any

from engine.cli.reading import read_options
from engine.experiment import Experiment, features_from, sample_experiment
from engine.features.grammar import split_terms
from engine.fitting.methods import Method
from engine.fitting.scaling import Scaling
from engine.selection.first_model import first_line, plausible_target
from engine.task import Task


def load_experiment(options: argparse.Namespace, task: Task) -> Experiment:
    if options.file is None:
        return apply_options(sample_experiment("houses"), options)
    from engine.tables.reader import read_table  # pandas is slow to import.

    table = read_table(options.file, read_options(options), task)
    if options.features is None:
        return apply_options(first_line(table, options.target), options)
    return apply_options(Experiment(table, options.target or plausible_target(table)), options)


def apply_options(experiment: Experiment, options: argparse.Namespace) -> Experiment:
    changes: dict[str, Any] = {
        "target": options.target,
        "lam": options.lam,
        "scaling": options.scaling and Scaling(options.scaling),
        "intercept": False if options.no_intercept else None,
        "method": options.method and Method(options.method),
        "alpha": options.alpha,
        "steps": options.steps,
    }
    if options.features is not None:
        whole = experiment.table.find(options.features)
        texts = [options.features] if whole else split_terms(options.features)
        changes["features"] = features_from(*texts)
    return replace(
        experiment, **{key: value for key, value in changes.items() if value is not None}
    )
