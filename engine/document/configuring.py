"""The one way to open an experiment and apply settings to it."""

import os
from collections.abc import Collection
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ridgelab.engine.design.construction import build_design
from ridgelab.engine.design.split import ROW_ORDER, Scheme, Split
from ridgelab.engine.document.experiment_file import is_experiment_file, read_experiment
from ridgelab.engine.document.settings import AUTO, NamedNumbers, Settings
from ridgelab.engine.errors import FormulaError, InputError, suggestion
from ridgelab.engine.experiment import Experiment, LambdaRule, sample_experiment, typed_features
from ridgelab.engine.features.binding import Feature, bind_features
from ridgelab.engine.features.expression import SEASON, SMOOTH, calls_of, columns_of, constants_of
from ridgelab.engine.features.grammar import parse
from ridgelab.engine.features.printing import source as source_text
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.search.first_model import first_model, plausible_target
from ridgelab.engine.search.suggesting import automatic_model
from ridgelab.engine.tables.frames import rows_for
from ridgelab.engine.tables.read_options import Pasted, ReadOptions
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task


def path_of(source: object) -> Path | None:
    """The file that a source names, if it names one."""
    return Path(source).expanduser() if isinstance(source, str | os.PathLike) else None


def read_source(source: object, reading: ReadOptions, task: Task) -> Table:
    """From a path, pasted cells, a data frame or a dict of columns."""
    text = source if isinstance(source, Pasted) else path_of(source)
    if text is None:
        from ridgelab.engine.importing.in_memory import read_frame

        return read_frame(source, reading, task)
    from ridgelab.engine.importing.reader import read_table  # pandas is slow to import.

    return read_table(text, reading, task)


def read_new_rows(source: object, fitted: Table, inputs: Collection[str], task: Task) -> Table:
    """Rows for a model, from a path or from memory, read as its own table was."""
    if path := path_of(source):
        from ridgelab.engine.importing.reader import read_like

        return read_like(path, fitted, inputs, task)
    from ridgelab.engine.importing.in_memory import read_frame

    return read_frame(rows_for(inputs, source), ReadOptions(), task, fitted)


def open_experiment(
    source: object, reading: ReadOptions, settings: Settings, task: Task
) -> Experiment:
    """`source` is a saved experiment's path, or anything that `read_source` takes."""
    path = path_of(source)
    if path is None or not is_experiment_file(path):
        return new_experiment(read_source(source, reading, task), settings, task)
    if reading != ReadOptions():
        raise InputError(
            f"{path.name} holds its table as it was read. "
            "To read it another way, give these options with the table's own file."
        )
    return configured(read_experiment(path, task), settings, task)


def open_for_window(
    source: object, reading: ReadOptions, settings: Settings, task: Task
) -> Experiment:
    """As `open_experiment`, but None is a sample, and with no settings a table's λ is automatic.

    Raises `AmbiguousColumn` for a column that the first model would use, were it not in doubt.
    """
    if source is None:
        return configured(sample_experiment("houses"), settings, task)
    if (path := path_of(source)) and is_experiment_file(path):
        return open_experiment(path, reading, settings, task)
    table = read_source(source, reading, task)
    if settings.features is None:
        _check_first_columns(table, settings, task)
    return (
        first_experiment(table, task)
        if settings == Settings()
        else new_experiment(table, settings, task)
    )


def first_experiment(table: Table, task: Task) -> Experiment:
    """What the window shows for a table about which nothing was asked."""
    return new_experiment(table, Settings(lam=LambdaRule.AUTO), task)


def new_experiment(table: Table, settings: Settings, task: Task) -> Experiment:
    blank = Experiment(table, settings.target or _default_target(table, settings))
    return configured(blank, settings, task, needs_features=True)


def configured(
    before: Experiment, settings: Settings, task: Task, needs_features: bool = False
) -> Experiment:
    """`needs_features` chooses a first model if the settings name no features."""
    experiment = _with_settings(before, settings)
    if settings.features == AUTO:
        experiment = automatic_model(experiment, task)
    elif settings.features is None and needs_features:
        experiment = first_model(experiment, task)
    experiment = replace(experiment, lam=_lambda(before, experiment, settings))
    return _with_penalties(experiment, settings.penalty, task) if settings.penalty else experiment


def _check_first_columns(table: Table, settings: Settings, task: Task) -> None:
    if not any(column.doubt for column in table.columns):
        return
    trusted = tuple(replace(column, doubt="", readings=()) for column in table.columns)
    experiment = new_experiment(replace(table, columns=trusted), settings, task)
    design = build_design(experiment.specification, task)
    for name in (*columns_of(design.target), *design.inputs):
        table.by_name[name].check_settled()


def _typed(table: Table, settings: Settings) -> tuple[Feature, ...] | None:
    asked = settings.features
    if asked is None or asked == AUTO:
        return None
    texts = (asked,) if isinstance(asked, str) else asked
    return tuple(feature for text in texts for feature in typed_features(text, table))


def _default_target(table: Table, settings: Settings) -> str:
    # `all` stands for whatever the target leaves.
    named = [feature for feature in _typed(table, settings) or () if feature.text != "all"]
    inputs = columns_of(*bind_features(named, table).values())
    weights = [text for text in (settings.weights, settings.sigma, settings.counts) if text]
    roles = [*weights, *settings.ignore, settings.folds_by, settings.split_by]
    taken = {*inputs, *(column.name for name in roles if name and (column := table.find(name)))}
    others = tuple(column for column in table.columns if column.name not in taken)
    if not others:
        raise InputError("The options use every column. Give a --target.")
    return plausible_target(replace(table, columns=others))


def _given(settings: Settings, holder: type) -> dict[str, Any]:
    """The settings that have the name of one of the holder's fields. Empty text clears one."""
    values = {field.name: getattr(settings, field.name, None) for field in fields(holder)}
    return {
        name: None if value == "" else value
        for name, value in values.items()
        if value is not None and value != ()
    }


def _with_settings(experiment: Experiment, settings: Settings) -> Experiment:
    table, changes = experiment.table, _given(settings, Experiment)
    changes |= {
        "target": settings.target or experiment.target,
        "features": experiment.features,
        "split": _split(experiment.split, table, settings),
        "ignore": tuple(table.column(name).name for name in settings.ignore) or experiment.ignore,
    }
    if (features := _typed(table, settings)) is not None:
        changes |= {"features": features, "penalties": (), "starts": (), "held": ()}
    if settings.no_intercept:
        changes["intercept"] = False
    for weighting in Weighting:
        if (text := getattr(settings, weighting.value)) is not None:
            changes |= {"weights": text or None, "weighting": weighting}
    if (rate := settings.learning_rate) is not None:
        changes["alpha"] = None if rate == AUTO else rate
    for name, asked in (("starts", settings.start), ("held", settings.fix)):
        if asked:
            changes[name] = _constants(asked, changes["features"], table)
    return replace(experiment, **changes)


def _constants(asked: NamedNumbers, features: tuple[Feature, ...], table: Table) -> NamedNumbers:
    known = constants_of(*bind_features(features, table).values())
    values = {text.removeprefix("?"): value for text, value in asked}
    for name in values:
        if name not in known:
            hint = suggestion(name, known) if known else "A term names one as in exp(-t / ?tau)."
            raise InputError(f"The features have no constant ?{name}. {hint}")
    return tuple(values.items())


def _split(split: Split, table: Table, settings: Settings) -> Split:
    changes = _given(settings, Split)
    if settings.test is not None or settings.split_by:
        changes |= {"test_fraction": settings.test or 0.0, "split_by": settings.split_by}
        changes |= {"true_trains": False, "separate_copies": False}
    if settings.order_by == "row" and not table.find("row"):
        changes["order_by"] = ROW_ORDER
    if settings.folds == "loo":
        changes |= {"scheme": Scheme.LEAVE_ONE_OUT, "folds": split.folds}
    elif settings.folds_by:
        changes |= {"scheme": Scheme.GROUPS, "folds": settings.folds}
    elif settings.ordered or settings.order_by:
        changes["scheme"] = Scheme.ORDERED
    elif settings.folds is not None and split.scheme is not Scheme.ORDERED:
        # A saved time series stays in order, or the future would move into training.
        changes["scheme"] = Scheme.SHUFFLED
    return replace(split, **changes)


def _lambda(before: Experiment, after: Experiment, settings: Settings) -> float | LambdaRule:
    """A search's own λ is dropped. A smooth that the settings bring would be all wiggles at 0."""
    if settings.lam is not None:
        return settings.lam
    if after.features != before.features and _has_smooth(after) and not _has_smooth(before):
        return LambdaRule.AUTO
    return before.lam


def _has_smooth(experiment: Experiment) -> bool:
    try:
        typed = bind_features(experiment.features, experiment.table).values()
    except InputError:  # If these are the features to fit, fitting reports it.
        return False
    return any(calls_of(name, *typed) for name in (SMOOTH, SEASON))


def _spelling(text: str) -> str:
    """The same for every way of typing one term."""
    try:
        return source_text(parse(text)).casefold()
    except FormulaError:
        return text.replace("`", "").casefold()


def _with_penalties(experiment: Experiment, asked: NamedNumbers, task: Task) -> Experiment:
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
