"""`ridgelab.fit` and `ridgelab.explore`: Python keywords, on their way to the engine."""

import copy
from collections.abc import Mapping
from typing import Any

from ridgelab.blas import one_blas_thread
from ridgelab.engine.analysis import Analysis
from ridgelab.engine.document.configuring import open_experiment, open_for_window, path_of
from ridgelab.engine.document.experiment_file import FileVersion
from ridgelab.engine.document.settings import Settings
from ridgelab.engine.options import check_keywords, chosen, options_of
from ridgelab.engine.results.requests import Requests
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from ridgelab.result import Result


def fit_table(table: Any, options: Mapping[str, Any]) -> Result:
    check_keywords(options, Settings, ReadOptions, Requests)
    reading, settings = chosen(ReadOptions, options), chosen(Settings, options)
    requests, task = chosen(Requests, options), Task()
    table = _snapshot(table)
    asked = any(option.keyword in options for option in options_of(Requests))
    with one_blas_thread():
        fit = Analysis().fit(open_experiment(table, reading, settings, task), task)
        return Result(fit, table, requests if asked else None)


def explore_table(table: Any, options: Mapping[str, Any]) -> Result:
    check_keywords(options, Settings, ReadOptions)
    reading, settings = chosen(ReadOptions, options), chosen(Settings, options)
    analysis, task, path = Analysis(), Task(), path_of(table)
    version = FileVersion.of(path) if path else None
    table = _snapshot(table)
    with one_blas_thread():
        experiment = open_for_window(table, reading, settings, task)
        analysis.solver(experiment, task)  # Bad input is for the caller, not the window.
        from ridgelab.gui.app import lend_window

        return Result(analysis.fit(lend_window(experiment, version), task), table)


def _snapshot(table: Any) -> Any:
    """A result reads its rows later, by when the caller may have changed them in place."""
    if isinstance(table, Mapping):
        return {name: copy.copy(cells) for name, cells in table.items()}
    # pandas copies on write, so a shallow copy is enough, and costs nothing.
    return table.copy(deep=False) if hasattr(table, "iloc") else copy.copy(table)
