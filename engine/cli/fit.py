"""`ridgelab fit`."""

import json
import sys
from collections.abc import Sequence

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.cli.loading import open_experiment
from ridgelab.engine.cli.options import parse_fit_options
from ridgelab.engine.cli.outputs import write_outputs
from ridgelab.engine.cli.printout import printout
from ridgelab.engine.cli.record import fit_record
from ridgelab.engine.cli.solve_options import add_solutions
from ridgelab.engine.document.experiment_file import is_experiment_file
from ridgelab.engine.selection.assessment import assess
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task

DIVERGED = 3


def run_fit(arguments: Sequence[str]) -> int:
    options, task, analysis = parse_fit_options(arguments), Task(), Analysis()
    if options.lam is None and not is_experiment_file(options.file):
        options.lam = 0.0  # Only the window takes the λ that comes with automatic terms.
    fit = analysis.fit(open_experiment(options, task), task)
    assessment = assess(fit, task)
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
