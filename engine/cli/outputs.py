"""The options that take the result away. Imported at launch, so the writers load only on use."""

import argparse
import os
from pathlib import Path
from typing import Any

from ridgelab.engine.cli.record import numbers
from ridgelab.engine.document.atomic import refuse_overwriting, source_files
from ridgelab.engine.document.experiment_file import is_experiment_file, write_experiment
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Estimates
from ridgelab.engine.model.predictions import (
    Predictions,
    predict_file,
    predict_table,
)
from ridgelab.engine.selection.assessment import Assessment
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted

_CSV = "csv"


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("results").add_argument
    add("--predict", type=Path, metavar="FILE", help="predict each row of this table")
    add(
        "--export",
        action="append",
        default=[],
        type=_export,
        metavar="FORMAT=PATH",
        help="repeatable. The equation: python, sklearn, excel, c or latex. A report: html. "
        "A table: coefficients, predictions, residuals or path; csv is the predictions with "
        "--predict, and the coefficients without",
    )
    add("--save", type=Path, metavar="PATH", help="save the data and settings as an experiment")
    add("--json", action="store_true", help="print one JSON object, at full precision")


def _export(text: str) -> tuple[str, Path]:
    from ridgelab.engine.export.exports import FORMATS

    name, _, path = text.partition("=")
    if not path:
        raise argparse.ArgumentTypeError(f"“{text}” is not of the form html=report.html")
    if name.lower() not in (known := [*FORMATS, _CSV]):
        hint = suggestion(name, known).rstrip(".")
        raise argparse.ArgumentTypeError(f"there is no format “{name}”. {hint}")
    # A shell leaves ~ alone after “=”.
    return name.lower(), Path(os.path.expanduser(path))


def write_outputs(
    options: argparse.Namespace,
    fit: Fit,
    assessment: Assessment,
    record: dict[str, Any],
    task: Task,
) -> None:
    """Writes the files asked for, and adds predictions and notes to `record`."""
    _check_destinations(options, fit)
    notes, table = record["notes"], "predictions" if options.predict else "coefficients"
    exports = [(table if key == _CSV else key, path) for key, path in options.export]
    predictions = None
    if options.predict:
        intervals = options.json or any(key == "predictions" for key, _ in exports)
        predictions = predict_file(fit.model, options.predict, task, intervals)
    if fit.run.status is Status.DIVERGED:
        record["predictions"] = predictions and [None] * predictions.table.row_count
        if predictions or exports or options.save:
            notes.append("Descent diverged, so nothing was predicted, exported or saved.")
        return
    if predictions:
        record |= _predictions_record(predictions, options.json)
        notes += predictions.notes
        if predictions.units and not options.json:
            notes.append(
                f"The predictions are of {fit.experiment.target}. --json and --export csv=PATH "
                f"also give {predictions.units.column} itself."
            )
    if len(rows := fit.design.rows_without_target()):
        if options.json:
            own = _predictions_record(
                predict_table(fit.model, fit.design.table.part(rows), task), True
            )
            record["rows_without_target"] = {"rows": (rows + 1).tolist()} | own
        elif not options.predict:
            notes.append(
                f"--export predictions=PATH also predicts the {counted(len(rows), 'row')} "
                "with inputs but no target."
            )
    if options.save:
        write_experiment(fit.experiment, options.save, task)
    for key, path in exports:
        from ridgelab.engine.export.exports import write_export

        if note := write_export(key, path, fit, task, assessment, predictions):
            notes.append(f"{path.name}: {note}")


def _check_destinations(options: argparse.Namespace, fit: Fit) -> None:
    """All of them, before any is written."""
    protected = [*source_files(fit.experiment), *filter(None, [options.predict])]
    if not is_experiment_file(options.file):
        protected.append(options.file)
    paths = [path for _, path in options.export]
    for path in paths:
        from ridgelab.engine.export.exports import check_destination

        check_destination(path, protected)
    if options.save:
        refuse_overwriting(options.save, protected)
        paths.append(options.save)
    places = [*map(os.path.realpath, paths)]
    for path, place in zip(paths, places, strict=True):
        if not os.path.isdir(os.path.dirname(place)):
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if places.count(place) > 1 and (os.path.isfile(path) or not os.path.exists(path)):
            raise InputError(f"Two results would be written to {path}. Give each its own name.")


def _predictions_record(predictions: Predictions, in_full: bool) -> dict[str, Any]:
    modelled, units = predictions.modelled, predictions.units
    if not in_full:
        return {"predictions": numbers(modelled.values)}
    combinations, which = predictions.flags_by_row()
    return _estimates_record(modelled) | {
        "prediction_flags": [combinations[index] for index in which.tolist()],
        "original_units": units
        and {"column": units.column} | _estimates_record(modelled.undone(units)),
    }


def _estimates_record(estimates: Estimates) -> dict[str, Any]:
    record: dict[str, Any] = {"predictions": numbers(estimates.values)}
    for name in ("prediction", "confidence"):
        ends = estimates.intervals.get(name)
        record[f"{name}_interval"] = ends and {"low": numbers(ends[0]), "high": numbers(ends[1])}
    return record
