"""Answers the requests: predictions, solutions and files. The writers load only on use."""

import os
from pathlib import Path
from typing import Any

from ridgelab.engine.document.atomic import Protected, refuse_overwriting, source_files, writing
from ridgelab.engine.document.configuring import path_of, read_new_rows
from ridgelab.engine.document.experiment_file import write_experiment
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.export.formats import FORMATS
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Model
from ridgelab.engine.model.predictions import Predictions, predict_table
from ridgelab.engine.results.findings import add_findings
from ridgelab.engine.results.record import fit_record, predictions_record
from ridgelab.engine.results.requests import Requests
from ridgelab.engine.results.solving import add_solutions
from ridgelab.engine.selection.assessment import assess
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted

_SOLUTIONS = "solutions"
_MOST_PRINTED_TWICE = 1_000
"""More predictions than this are not printed if they also go to a file."""


def answer(fit: Fit, requests: Requests, task: Task, in_full: bool) -> dict[str, Any]:
    """Writes the files asked for, and gives the record.

    Unless `in_full`, the record lacks what is costly and a printout would not show.
    """
    exports = [(export_key(name, requests), path) for name, path in requests.export]
    _check_destinations(requests, fit)
    assessment = assess(fit, task)
    record = fit_record(fit, assessment)
    add_findings(record, fit, task, in_full, requests.drop_each)
    notes, predictions = record["notes"], None
    if requests.predict is not None:
        intervals = in_full or any(key == "predictions" for key, _ in exports)
        predictions = predict_source(fit.model, requests.predict, task, intervals)
    if fit.run.status is Status.DIVERGED:
        record["predictions"] = predictions and [None] * predictions.table.row_count
        if predictions or exports or requests.save or requests.solves:
            notes.append("Descent diverged, so nothing was predicted, solved, exported or saved.")
        return record
    solved = add_solutions(requests, fit, record, task)
    if predictions:
        files = [path for key, path in exports if key == "predictions"]
        _add_predictions(record, fit, predictions, files, in_full)
    _add_rows_without_target(record, fit, task, in_full, hint=not predictions)
    if requests.save:
        write_experiment(fit.experiment, requests.save, task)
    for key, path in exports:
        from ridgelab.engine.export.csv_file import write_csv
        from ridgelab.engine.export.exports import write_export

        if key == _SOLUTIONS and solved:
            with writing(path) as file:
                write_csv(solved.columns, file, task)
        elif note := write_export(key, path, fit, task, assessment, predictions):
            notes.append(f"{path.name}: {note}")
    return record


def predict_source(model: Model, source: object, task: Task, intervals: bool) -> Predictions:
    """For a path, a data frame or a dict of columns."""
    table = read_new_rows(source, model.schema.table, model.schema.inputs, task)
    return predict_table(model, table, task, intervals)


def export_key(name: str, requests: Requests) -> str:
    key, has_readings = name.lower(), requests.solve_file is not None
    if key == "csv":
        if requests.predict is not None:
            return "predictions"
        return _SOLUTIONS if has_readings else "coefficients"
    if key not in (known := [*FORMATS, _SOLUTIONS, "csv"]):
        raise InputError(f"There is no format “{name}”. {suggestion(name, known)}")
    if key == _SOLUTIONS and not has_readings:
        raise InputError("The table of solutions goes with --solve-file.")
    return key


def _add_predictions(
    record: dict[str, Any], fit: Fit, predictions: Predictions, files: list[Path], in_full: bool
) -> None:
    notes, count = record["notes"], predictions.table.row_count
    notes += predictions.notes
    if files and not in_full and count > _MOST_PRINTED_TWICE:
        notes.append(f"The {count:,} predictions are in {files[0]}.")
        return
    record |= predictions_record(predictions, in_full)
    if predictions.units and not in_full:
        notes.append(
            f"The predictions are of {fit.experiment.target}. --json and --export csv=PATH "
            f"also give {predictions.units.column} itself."
        )


def _add_rows_without_target(
    record: dict[str, Any], fit: Fit, task: Task, in_full: bool, hint: bool
) -> None:
    rows = fit.design.rows_without_target()
    if len(rows) and in_full:
        own = predict_table(fit.model, fit.design.table.part(rows), task)
        places = {"rows": (rows + 1).tolist()}
        record["rows_without_target"] = places | predictions_record(own, in_full)
    elif len(rows) and hint:
        record["notes"].append(
            f"--export predictions=PATH also predicts the {counted(len(rows), 'row')} "
            "with inputs but no target."
        )


def _check_destinations(requests: Requests, fit: Fit) -> None:
    """All of them, before any is written."""
    protected: list[Protected] = [*source_files(fit.experiment)]
    protected += filter(None, map(path_of, (requests.predict, requests.solve_file)))
    paths: list[Path] = [path for _, path in requests.export]
    for path in paths:
        from ridgelab.engine.export.exports import check_destination

        check_destination(path, protected)
    if requests.save:
        refuse_overwriting(requests.save, protected)
        paths.append(requests.save)
    places = [*map(os.path.realpath, paths)]
    for path, place in zip(paths, places, strict=True):
        if not os.path.isdir(os.path.dirname(place)):
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if places.count(place) > 1 and (os.path.isfile(path) or not os.path.exists(path)):
            raise InputError(f"Two results would be written to {path}. Give each its own name.")
