"""`ridgelab.fit` and `ridgelab.explore`: Python keywords, on their way to the engine."""

import copy
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ridgelab.blas import one_blas_thread
from ridgelab.engine.analysis import Analysis
from ridgelab.engine.document.configuring import open_experiment, open_for_window, path_of
from ridgelab.engine.document.experiment_file import FileVersion
from ridgelab.engine.document.settings import Settings
from ridgelab.engine.errors import InputError
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.options import check_keywords, chosen, options_of
from ridgelab.engine.results.requests import Requests
from ridgelab.engine.tables.frames import named_columns, unique_names, with_index
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from ridgelab.result import Result

_WEIGHTINGS = [weighting.value for weighting in Weighting]


def fit_table(table: Any, options: Mapping[str, Any]) -> Result:
    check_keywords(options, Settings, ReadOptions, Requests)
    table, options = _gathered(table, options)
    reading, settings = chosen(ReadOptions, options), chosen(Settings, options)
    requests, task = chosen(Requests, options), Task()
    asked = any(option.keyword in options for option in options_of(Requests))
    with one_blas_thread():
        fit = Analysis().fit(open_experiment(table, reading, settings, task), task)
        return Result(fit, table, requests if asked else None)


def explore_table(table: Any, options: Mapping[str, Any]) -> Result:
    check_keywords(options, Settings, ReadOptions)
    table, options = _gathered(table, options)
    reading, settings = chosen(ReadOptions, options), chosen(Settings, options)
    analysis, task, path = Analysis(), Task(), path_of(table)
    version = FileVersion.of(path) if path else None
    with one_blas_thread():
        experiment = open_for_window(table, reading, settings, task)
        analysis.solver(experiment, task)  # Bad input is for the caller, not the window.
        from ridgelab.gui.app import lend_window

        return Result(analysis.fit(lend_window(experiment, version), task), table)


def _gathered(table: Any, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The table also gets an index that the options name, and any weights given as numbers."""
    arrays = {key: options[key] for key in _WEIGHTINGS if np.ndim(options.get(key, "")) == 1}
    named = {key: value for key, value in options.items() if key not in arrays}
    if table is None or path_of(table):
        return table, dict(options)
    typed = " ".join(map(str, named.values()))
    index, alone = getattr(table, "index", None), getattr(table, "shape", ())[1:] in ((), (1,))
    table = with_index(
        _snapshot(table),
        lambda name: alone or bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", typed)),
    )
    for key, values in arrays.items():
        if hasattr(values, "iloc") and hasattr(index, "equals") and not values.index.equals(index):
            raise InputError(f"{key}: this Series has another index than the table.")
        columns = named_columns(table)
        named[key] = unique_names([*columns, key])[-1]
        table = columns | {named[key]: np.array(values)}
    return table, named


def _snapshot(table: Any) -> Any:
    """A result reads its rows later, by when the caller may have changed them in place."""
    if isinstance(table, Mapping):
        return {
            name: list(cells) if isinstance(cells, Iterator) else copy.copy(cells)
            for name, cells in table.items()
        }
    # pandas copies on write, so a shallow copy is enough, and costs nothing.
    return table.copy(deep=False) if hasattr(table, "iloc") else copy.copy(table)
