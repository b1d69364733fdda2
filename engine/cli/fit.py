"""`ridgelab fit`."""

import json
import sys
from collections.abc import Sequence

from engine.analysis import Analysis
from engine.cli.loading import load_experiment, with_chosen_lambda
from engine.cli.options import parse_fit_options
from engine.cli.outputs import write_outputs
from engine.cli.printout import printout
from engine.cli.record import fit_record
from engine.cli.solving import add_solutions
from engine.fitting.descent import Status
from engine.output.experiment_file import is_experiment_file
from engine.selection.assessment import assess
from engine.task import Task

DIVERGED = 3


def run_fit(arguments: Sequence[str]) -> int:
    options, task, analysis = parse_fit_options(arguments), Task(), Analysis()
    if options.lam is None and not is_experiment_file(options.file):
        options.lam = 0.0  # Only the window takes the λ that comes with automatic terms.
    experiment, validation = with_chosen_lambda(
        load_experiment(options, task), options.lam, analysis, task
    )
    fit = analysis.fit(experiment, task)
    assessment = assess(fit, task, validation)
    record = fit_record(fit, assessment)
    add_solutions(options, fit, record)
    write_outputs(options, fit, assessment, record, task)
    print(
        json.dumps(record, allow_nan=False) if options.json else printout(record, fit.run.message)
    )
    if fit.run.status is Status.DIVERGED:
        print(f"ridgelab: {fit.run.message}", file=sys.stderr)
        return DIVERGED
    return 0
