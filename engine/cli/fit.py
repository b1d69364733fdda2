"""`ridgelab fit`."""

import json
import sys
from collections.abc import Sequence

from engine.analysis import Analysis
from engine.cli.loading import load_experiment
from engine.cli.options import parse_fit_options
from engine.cli.printout import printout
from engine.cli.record import fit_record, numbers, strict
from engine.fitting.descent import Status
from engine.fitting.prediction import match_rows, predict_rows
from engine.tables.options import ReadOptions
from engine.tables.reader import read_table
from engine.task import Task
from engine.wording import counted

DIVERGED = 3


def run_fit(arguments: Sequence[str]) -> int:
    options, task = parse_fit_options(arguments), Task()
    fit = Analysis().fit(load_experiment(options, task), task)
    record = strict(fit_record(fit))
    if options.predict:
        rows = match_rows(fit.design, read_table(options.predict, ReadOptions(), task))
        record["predictions"] = numbers(predict_rows(fit.design, fit.run.point.curve, rows))
        for reason, flagged in rows.flags:
            record["notes"].append(f"In {counted(flagged.sum(), 'row')} to predict, {reason}.")
    print(
        json.dumps(record, allow_nan=False) if options.json else printout(record, fit.run.message)
    )
    if fit.run.status is Status.DIVERGED:
        print(f"ridgelab: {fit.run.message}", file=sys.stderr)
        return DIVERGED
    return 0
