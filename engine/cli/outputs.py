"""The options that take the result away."""

import argparse
from pathlib import Path
from typing import Any

from engine.analysis import Fit
from engine.cli.record import numbers
from engine.fitting.prediction import match_rows, predict_rows
from engine.selection.assessment import Assessment
from engine.tables.options import ReadOptions
from engine.task import Task
from engine.wording import counted


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("results").add_argument
    add("--predict", type=Path, metavar="FILE", help="predict each row of this table")
    add("--json", action="store_true", help="print one JSON object, at full precision")


def write_outputs(
    options: argparse.Namespace,
    fit: Fit,
    assessment: Assessment,
    record: dict[str, Any],
    task: Task,
) -> None:
    """Writes the files asked for, and adds predictions and notes to `record`."""
    if options.predict:
        from engine.tables.reader import read_table

        rows = match_rows(fit.design, read_table(options.predict, ReadOptions(), task))
        record["predictions"] = numbers(predict_rows(fit.design, fit.run.point.curve, rows))
        for reason, flagged in rows.flags:
            record["notes"].append(f"In {counted(flagged.sum(), 'row')} to predict, {reason}.")
