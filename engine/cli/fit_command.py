"""`ridgelab fit`."""

import json
import sys
from collections.abc import Sequence

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.cli.arguments import fit_arguments
from ridgelab.engine.cli.terminal import terminal_task
from ridgelab.engine.document.configuring import open_experiment
from ridgelab.engine.document.settings import Settings
from ridgelab.engine.options import chosen
from ridgelab.engine.results.outputs import answer, export_key
from ridgelab.engine.results.printout import as_text, summary_of
from ridgelab.engine.results.requests import Requests
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.tables.read_options import ReadOptions

DIVERGED = 3


def run_fit(arguments: Sequence[str]) -> int:
    given = fit_arguments(arguments, Settings, ReadOptions, Requests)
    settings = chosen(Settings, given, flags=True)
    reading = chosen(ReadOptions, given, flags=True)
    requests = chosen(Requests, given, flags=True)
    for name, _ in requests.export:  # A misspelt format should not wait for a long fit.
        export_key(name, requests)
    with terminal_task() as task:
        fit = Analysis().fit(open_experiment(given["file"], reading, settings, task), task)
        record = answer(fit, requests, task, in_full=given["json"])
    print(
        json.dumps(record, allow_nan=False) if given["json"] else as_text(summary_of(fit, record))
    )
    if fit.run.status is Status.DIVERGED:
        print(f"ridgelab: {fit.run.message}", file=sys.stderr)
        return DIVERGED
    return 0
