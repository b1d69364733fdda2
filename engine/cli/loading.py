"""Turns parsed options into an experiment."""

import argparse
from dataclasses import replace
from typing import Any

from ridgelab.engine.cli.import_flags import read_options
from ridgelab.engine.cli.options import AUTO
from ridgelab.engine.design.design import build_design
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.document.experiment_file import is_experiment_file, read_experiment
from ridgelab.engine.errors import FormulaError, InputError, suggestion
from ridgelab.engine.experiment import Experiment, LambdaRule, sample_experiment, typed_features
from ridgelab.engine.features.binding import bind_features
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.features.grammar import parse
from ridgelab.engine.features.printing import source
from ridgelab.engine.search.first_model import first_model, plausible_target
from ridgelab.engine.search.suggesting import automatic_model
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import Kind, Table
from ridgelab.engine.task import Task


def open_experiment(options: argparse.Namespace, task: Task) -> Experiment:
    if options.file is None:
        experiment = _with_options(sample_experiment("houses"), options)
    elif is_experiment_file(options.file):
        if read_options(options) != ReadOptions():
            raise InputError(
                f"{options.file.name} holds its table as it was read. "
                "To read it another way, give these options with the table's own file."
            )
        experiment = _with_options(read_experiment(options.file, task), options)
    else:
        from ridgelab.engine.importing.reader import read_table  # pandas is slow to import.

        table = read_table(options.file, read_options(options), task)
        target = options.target or _default_target(table, options)
        experiment = _with_options(Experiment(table, target), options)
        if options.features is None:
            experiment = first_model(experiment, task)
    if options.features == AUTO:
        experiment = automatic_model(experiment, task)
    if options.lam is not None:
        lam = LambdaRule(options.lam) if isinstance(options.lam, str) else options.lam
        experiment = replace(experiment, lam=lam)
    return _with_penalties(experiment, options.penalty, task) if options.penalty else experiment


def _default_target(table: Table, options: argparse.Namespace) -> str:
    if options.features in (None, AUTO):
        return plausible_target(table)
    inputs = columns_of(*bind_features(typed_features(options.features, table), table).values())
    others = tuple(c for c in table.columns if c.name not in inputs and c.kind is Kind.NUMBER)
    if not others:
        raise InputError("The features use every column of numbers. Give a --target.")
    return plausible_target(replace(table, columns=others))


def _given(changes: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in changes.items() if value is not None}


def _with_options(experiment: Experiment, options: argparse.Namespace) -> Experiment:
    changes = {
        "target": options.target,
        "scaling": options.scaling and Scaling(options.scaling),
        "intercept": False if options.no_intercept else None,
        "weights": options.weights and experiment.table.column(options.weights).name,
        "method": options.method and Method(options.method),
        "alpha": options.alpha,
        "steps": options.steps,
        "split": _split(experiment.split, options),
    }
    if options.features not in (None, AUTO):
        changes["features"] = typed_features(options.features, experiment.table)
        changes["penalties"] = ()
    automatic: dict[str, Any] = {"alpha": None} if options.alpha == AUTO else {}
    return replace(experiment, **_given(changes) | automatic)


def _split(split: Split, options: argparse.Namespace) -> Split:
    one_out = options.folds == Scheme.LEAVE_ONE_OUT
    if options.folds_by and (options.folds or options.ordered):
        raise InputError("--folds-by makes its own folds: leave out --folds and --ordered.")
    if one_out and options.ordered:
        raise InputError("--ordered needs a number of folds, not loo.")
    schemes = {
        Scheme.LEAVE_ONE_OUT: one_out,
        Scheme.GROUPS: options.folds_by,
        Scheme.ORDERED: options.ordered,
        # A saved time series stays in order, or the future would move into training.
        Scheme.SHUFFLED: options.folds is not None and split.scheme is not Scheme.ORDERED,
    }
    if options.test is not None or options.split_by:
        split = replace(split, test_fraction=options.test or 0.0, split_by=options.split_by)
    changes = {
        "scheme": next((scheme for scheme, asked in schemes.items() if asked), None),
        "folds": None if one_out else options.folds,
        "folds_by": options.folds_by,
        "seed": options.seed,
    }
    return replace(split, **_given(changes))


def _spelling(text: str) -> str:
    """The same for every way of typing one term."""
    try:
        return source(parse(text)).casefold()
    except FormulaError:
        return text.replace("`", "").casefold()


def _with_penalties(
    experiment: Experiment, asked: list[tuple[str, float]], task: Task
) -> Experiment:
    """A weight can name one term, or a whole entry such as poly(x, 3)."""
    terms = build_design(experiment.specification, task).terms
    weights = dict(experiment.penalties)
    for text, weight in asked:
        names = {t.key: (t.key, t.name, experiment.features[t.feature].text) for t in terms}
        keys = [key for key in names if text in names[key]] or [
            key for key in names if _spelling(text) in map(_spelling, names[key])
        ]
        if not keys:
            raise InputError(f"--penalty names no term “{text}”. {suggestion(text, names)}")
        weights |= dict.fromkeys(keys, weight)
    return replace(experiment, penalties=tuple(weights.items()))
